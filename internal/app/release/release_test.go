package release

import (
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/app/contract"
)

func TestChooseVersion(t *testing.T) {
	for _, c := range []struct {
		asked, declared, last string
		bump                  contract.Level
		want                  string
	}{
		{"", "0.1.0", "", contract.None, "0.1.0"},
		{"", "1.2.3", "1.2.3", contract.Major, "2.0.0"},
		{"", "1.2.3", "1.2.3", contract.Minor, "1.3.0"},
		{"", "", "1.2.3", contract.Patch, "1.2.4"},
		{"", "0.2.3", "0.2.3", contract.Major, "0.3.0"},
		{"", "1.5.0", "1.2.3", contract.Minor, "1.5.0"},
		{"", "1.5.0", "1.2.3", contract.Major, "2.0.0"},
		{"", "2.0.0-rc.1", "1.2.3", contract.Major, "2.0.0-rc.1"},
		{"", "1.0.0-rc.1", "1.0.0-rc.1", contract.Major, "1.0.0"},
		{"patch", "1.0.0", "1.2.3", contract.None, "1.2.4"},
		{"minor", "1.5.0", "1.2.3", contract.None, "1.6.0"},
		{"v3.0.0", "1.5.0", "1.2.3", contract.None, "3.0.0"},
	} {
		declared, _ := semver.NewVersion(c.declared)
		last, _ := semver.NewVersion(c.last)
		if got, err := chooseVersion(c.asked, declared, last, c.bump); err != nil || got.String() != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestChangelogs(t *testing.T) {
	const added = "## 1.1.0 - 2026-03-01\n\n"
	for before, want := range map[string]string{
		"":                               "# Changelog\n\n" + added + "- new\n",
		"Notes":                          "Notes\n\n" + added + "- new\n",
		"## v1.0.0\nold":                 added + "- new\n\n## v1.0.0\nold",
		"# 1.0.0\n## 1.0 fixes\n":        added[1:] + "- new\n\n# 1.0.0\n## 1.0 fixes\n",
		"```\n## 0.0.0\n```\n## 1.0.0\n": "```\n## 0.0.0\n```\n\n" + added + "- new\n\n## 1.0.0\n",
		"\uFEFF# Log\r\n\r\n## 1.0.0\r\n": "\uFEFF# Log\r\n\r\n## 1.1.0 - 2026-03-01\r\n" +
			"\r\n- new\r\n\r\n## 1.0.0\r\n",
		"## [Unreleased]\n- mine\n## 1.0.0\n":     "## [Unreleased]\n\n" + added + "- mine\n\n- new\n\n## 1.0.0\n",
		"## Unreleased\n\n[a]: https://a.test\n":  "## Unreleased\n\n" + added + "- new\n\n[a]: https://a.test\n",
		"## [1.1.0]\n\n- mine\n\n## 11.1.0\n":     "## [1.1.0]\n\n- mine\n\n- new\n\n## 11.1.0\n",
		"<!--\n## Unreleased\n-->\n## 1.0.0\n":    "<!--\n## Unreleased\n-->\n\n" + added + "- new\n\n## 1.0.0\n",
		"Unreleased\n---\n- mine\n\n1.0.0\n---\n": "Unreleased\n---\n\n" + added + "- mine\n\n- new\n\n1.0.0\n---\n",
		"# Log\r## 1.0.0\r":                       "# Log\r\r## 1.1.0 - 2026-03-01\r\r- new\r\r## 1.0.0\r",
		"## 1.1.0-rc.1\n":                         added + "- new\n\n## 1.1.0-rc.1\n",
	} {
		got, _, err := addChangelogSection([]byte(before), "1.1.0", time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), "- new")
		if err != nil || string(got) != want {
			t.Errorf("%q:\ngot  %q, %v\nwant %q", before, got, err, want)
		}
	}
}

func TestProjectVersions(t *testing.T) {
	for before, want := range map[string]string{
		"[tool.x]\r\nversion = '1.0'\r\n[project]\r\n# version = \"1.0\"\r\nversion='1.0' # ours": "[tool.x]\r\n" +
			"version = '1.0'\r\n[project]\r\n# version = \"1.0\"\r\nversion='2.0.0' # ours",
		"\uFEFFproject.version = \"1\"\n[tool.poetry]\nversion = \"1\"\n": "\uFEFFproject.version " +
			"= \"2.0.0\"\n[tool.poetry]\nversion = \"2.0.0\"\n",
		"[project]\ndynamic = [\"version\"]\n": "[project]\ndynamic = [\"version\"]\n",
	} {
		if got, err := withProjectVersion([]byte(before), "2.0.0"); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestOnlyAnIgnoreThatNamesTheRuleAllowsASecret(t *testing.T) {
	for line, want := range map[string]bool{
		"# toolkit: ignore[code-secret-hardcoded]":              true,
		"# toolkit: ignore[code-secret-hardcoded, code-exit]":   true,
		"# toolkit: ignore[code-exit, code-secret-hardcoded]":   true,
		"# toolkit: ignore[code]":                               false,
		"# toolkit: ignore[code-exit] code-secret-hardcoded, x": false,
	} {
		if allowsSecret(line) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestLockedVersions(t *testing.T) {
	lock := func(version string) string {
		return "version = 1\n[[package]]\nname = \"a\"\nversion = \"0.1.0\"\nsource = { editable = \".\" }\n" +
			"dependencies = [{ name = \"b\", version = \"" + version + "\", source = { virtual = \"b+\" } }]\n" +
			"[[package]]\nname = \"b\"\nversion = \"" + version + "\"\nsource = { virtual = \"b+\" }\n"
	}
	asSaved := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for version, want := range map[string]string{
		"1.2.3": "1.2.3", "1.0.0-rc.1": "1.0.0rc1", "1.0.0-alpha": "1.0.0a0", "1.0.0-beta.2.dev3": "1.0.0b2.dev3",
		"1.0.0-4": "1.0.0.post4", "1.0.0+a-B": "1.0.0+a.b",
	} {
		got, err := withLockedVersion([]byte(asSaved(lock("0.1.0"))), "b+", version)
		if err != nil || string(got) != asSaved(lock(want)) {
			t.Errorf("%s: got %q, %v", version, got, err)
		}
	}
	for text, version := range map[string]string{
		lock("0.1.0"): "1.0.0-nightly", "<<<<<<< HEAD": "1.0.0", strings.ReplaceAll(lock("0.1.0"), `"`, "'"): "1.0.0",
	} {
		if got, err := withLockedVersion([]byte(text), "b+", version); err == nil {
			t.Errorf("%s: got %q", version, got)
		}
	}
}
