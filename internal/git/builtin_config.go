package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
)

func (b builtin) setting(section, key string) (value string) {
	for _, settings := range b.settings {
		value = cmp.Or(value, settings.Raw.Section(section).Option(key))
	}
	return value
}

// expandHome makes a path from Git's config absolute, taking it from the home folder.
func expandHome(path string) string {
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(path) {
		return filepath.Join(home, strings.TrimPrefix(path, "~/"))
	}
	return path
}

var signingKeys = [][2]string{{"commit", "gpgSign"}, {"tag", "gpgSign"}, {"tag", "forceSignAnnotated"}}

func (b builtin) CheckSigning() error {
	for _, key := range signingKeys {
		if slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(b.setting(key[0], key[1]))) {
			return fault.New(fault.Git, "%s.%s is set, and signing needs the git program\nPut git on PATH.", key[0], key[1])
		}
	}
	for i, settings := range b.settings {
		paths := settings.Raw.Section("include").Options.GetAll("path")
		for _, conditional := range settings.Raw.Section("includeIf").Subsections {
			paths = append(paths, conditional.Options.GetAll("path")...)
		}
		for _, path := range paths {
			if i == 0 && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
				path = filepath.Join(b.GitDir(), path)
			}
			if maySetIdentityOrSigning(expandHome(path)) {
				return fault.New(fault.Git, "Git's config includes %s, which sets an identity or signing, and only the "+
					"git program follows that\nPut git on PATH.", path)
			}
		}
	}
	return nil
}

// maySetIdentityOrSigning reads a config file. One that does not parse may set anything.
func maySetIdentityOrSigning(path string) bool {
	text, _ := os.ReadFile(path)
	settings := config.New()
	if config.NewDecoder(bytes.NewReader(text)).Decode(settings) != nil || settings.HasSection("user") {
		return true
	}
	return slices.ContainsFunc(signingKeys, func(key [2]string) bool { return settings.Section(key[0]).HasOption(key[1]) })
}

// excludes are the ignore rules that go-git does not read itself.
func (b builtin) excludes(commonDir string) (patterns []gitignore.Pattern) {
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), ".config"), "git", "ignore")
	global := expandHome(cmp.Or(b.setting("core", "excludesFile"), usual))
	for _, path := range []string{global, filepath.Join(commonDir, "info", "exclude")} {
		text, _ := os.ReadFile(path)
		for _, line := range textfile.Lines(string(text)) {
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, nil))
			}
		}
	}
	return patterns
}
