package scaffold

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"toolkit/discover"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/testing/testenv/property"
	"toolkit/validate"
)

func TestTheExampleIsWhatNewWrites(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "weather")
	created, err := New(Options{Folder: folder, Description: "Current weather for any city.", NoGit: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range created.Files {
		fresh, _ := os.ReadFile(filepath.Join(folder, name))
		kept, _ := os.ReadFile(filepath.Join("../examples/weather", name))
		if !bytes.Equal(fresh, kept) && !strings.HasPrefix(name, ".github/") {
			t.Errorf("examples/weather/%s differs from its template", name)
		}
	}
}

func TestAReleaseStampsItsSourceIntoScaffolds(t *testing.T) {
	defer func(before string) { buildinfo.Source = before }(buildinfo.Source)
	buildinfo.Source = "https://forge.test/toolkit"
	folder := filepath.Join(t.TempDir(), "kit")
	if _, err := New(Options{Folder: folder, NoGit: true}); err != nil {
		t.Fatal(err)
	}
	workflow, _ := os.ReadFile(filepath.Join(folder, ".github/workflows/toolkit.yml"))
	if !bytes.Contains(workflow, []byte("TOOLKIT_SOURCE: https://forge.test/toolkit\n")) {
		t.Errorf("got\n%s", workflow)
	}
	manifest, _ := os.ReadFile(filepath.Join(folder, "toolkit.yaml"))
	if !bytes.HasPrefix(manifest, []byte("# yaml-language-server: $schema=https://forge.test/toolkit/releases/download/v"+
		buildinfo.Version+"/toolkit.schema.json\nformat: 1\n")) {
		t.Errorf("got\n%s", manifest)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	base := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		description, value := property.Text().Draw(t, "description"), property.Text().Draw(t, "default")
		folder := filepath.Join(base, "kit")
		defer os.RemoveAll(folder)
		if _, err := New(Options{Folder: folder, Description: description, Framework: rapid.SampledFrom(Frameworks()).Draw(t,
			"framework"), Empty: true, NoGit: true}); err != nil {
			t.Fatal(err)
		}
		if _, err := Add(folder, "echo", []string{"text:str=>" + value}); err != nil {
			t.Fatal(err)
		}
		tree, err := discover.Load(os.DirFS(folder))
		if err != nil || len(tree.Tools) != 1 || len(tree.Code.Problems()) > 0 {
			t.Fatalf("%v", err)
		}
		if got := tree.Manifest.Description; got != strings.TrimSpace(description) {
			t.Errorf("description %q", got)
		}
		if got := tree.Tools[0].Params[0].Schema.Text("default"); got != ">"+value {
			t.Errorf("default %q", got)
		}
	})
}

func lintsClean(t rapid.TB, folder, framework string) {
	if _, err := New(Options{Folder: folder, Framework: framework, NoGit: true}); err != nil {
		t.Fatal(err)
	}
	tree, err := discover.Load(os.DirFS(folder))
	if err != nil {
		t.Fatal(err)
	}
	report, _ := validate.Lint(tree, validate.Options{})
	// Whether SuperAGI can load a repository of this name is advice, since the folder's name may not be the repository's.
	report.Findings = slices.DeleteFunc(report.Findings, func(f validate.Finding) bool {
		return f.Rule == "superagi-module-name" && f.Severity == validate.Info
	})
	if len(tree.Tools) != 1 || tree.Tools[0].Framework != framework ||
		len(report.Findings)+len(tree.Code.Tools[0].Remarks) > 0 {
		t.Errorf("%s, %q: %d tools, %+v", framework, filepath.Base(folder), len(tree.Tools), report.Findings)
	}
}

func TestEveryScaffoldLintsCleanWhateverItsName(t *testing.T) {
	awkward := []string{"weather", "My Tools", "天气", "2fast", "json", "class", "base", "crewai", "a.b", "x_", "tool",
		"test", "tests", "node-modules", "dist", "build", "venv", "src", "none"}
	for _, framework := range Frameworks() {
		for _, name := range awkward {
			lintsClean(t, filepath.Join(t.TempDir(), name), framework)
		}
	}
	base := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		name := property.Text().Draw(t, "before") + rapid.SampledFrom(awkward).Draw(t,
			"word") + property.Text().Draw(t, "after")
		// A name with a control character is refused.
		folder := filepath.Join(base,
			strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || unicode.IsControl(r) }), ""))
		if os.Mkdir(folder, 0o700) != nil {
			t.Skip("this system has no such folder")
		}
		defer os.RemoveAll(folder)
		lintsClean(t, folder, rapid.SampledFrom(Frameworks()).Draw(t, "framework"))
	})
}
