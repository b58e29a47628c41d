package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
)

func (l library) setting(section, key string) (value string) {
	for _, settings := range l.settings {
		value = cmp.Or(value, settings.Raw.Section(section).Option(key))
	}
	return value
}

// inHome takes a path as Git's config writes it.
func inHome(path string) string {
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(path) {
		return filepath.Join(home, strings.TrimPrefix(path, "~/"))
	}
	return path
}

func (l library) CanSign() error {
	for _, key := range [][2]string{{"commit", "gpgSign"}, {"tag", "gpgSign"}, {"tag", "forceSignAnnotated"}} {
		if slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(l.setting(key[0], key[1]))) {
			return fault.New(fault.Git, "%s.%s is set, and signing needs the git program\nPut git on PATH.", key[0], key[1])
		}
	}
	for i, settings := range l.settings {
		paths := settings.Raw.Section("include").Options.GetAll("path")
		for _, conditional := range settings.Raw.Section("includeIf").Subsections {
			paths = append(paths, conditional.Options.GetAll("path")...)
		}
		for _, path := range paths {
			if i == 0 && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
				path = filepath.Join(l.Private(), path)
			}
			text, _ := os.ReadFile(inHome(path))
			if words.AnyIn(strings.ToLower(string(text)), "[user]", "gpgsign", "forcesign") {
				return fault.New(fault.Git, "Git's config includes %s, which sets an identity or signing, and only the "+
					"git program follows that\nPut git on PATH.", path)
			}
		}
	}
	return nil
}

// excludes are the ignore rules that go-git does not read itself.
func (l library) excludes(common string) (patterns []gitignore.Pattern) {
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), ".config"), "git", "ignore")
	for _, path := range []string{
		inHome(cmp.Or(l.setting("core", "excludesFile"), usual)), filepath.Join(common, "info", "exclude"),
	} {
		text, _ := os.ReadFile(path)
		for _, line := range textfile.Lines(string(text)) {
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, nil))
			}
		}
	}
	return patterns
}
