package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// newRepo makes an empty repository, with an identity and none of the user's own config.
func newRepo(t *testing.T, withCLI bool, moreConfig string) Repo {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	config := filepath.Join(home, ".gitconfig")
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	must(t, os.WriteFile(config, []byte("[user]\nname = Test\nemail = test@example.test\n"+moreConfig), 0o600))
	if !withCLI {
		t.Setenv("PATH", "")
	}
	repo, err := Init(t.TempDir())
	must(t, err)
	return repo
}

func TestBothBackendsReadWhatTheyCommit(t *testing.T) {
	for name, withCLI := range map[string]bool{"cli": true, "builtin": false} {
		t.Run(name, func(t *testing.T) {
			repo := newRepo(t, withCLI, "")
			files := []string{"a.txt"}
			must(t, os.WriteFile(filepath.Join(repo.Root(), "a.txt"), []byte("one"), 0o600))
			links := map[string]string{"inside": "a.txt", "outside": "../a.txt", "absolute": "/a.txt", "loop": "loop"}
			for link, target := range links {
				if err := os.Symlink(target, filepath.Join(repo.Root(), link)); err != nil {
					t.Skip(err)
				}
				files = append(files, link)
			}
			must(t, repo.Commit("First", files))
			first := repo.Resolve("HEAD")
			must(t, repo.Tag("v1.0.0", first, "One"), os.WriteFile(filepath.Join(repo.Root(), "a.txt"), []byte("two"), 0o600))
			if changes, err := repo.Changes(); err != nil || !slices.Equal(changes, []string{"a.txt"}) {
				t.Errorf("changes: %q, %v", changes, err)
			}
			must(t, repo.Commit("Second", []string{"a.txt"}))
			second := repo.Resolve("main")

			if !repo.Contains(second, first) || repo.Contains(first, second) {
				t.Error("the first commit must be an ancestor of the second, and not the reverse")
			}
			commits, parents, err := repo.CommitsSince([]string{first, strings.Repeat("1", 40)}, second, 10)
			if !slices.Equal(commits, []Commit{{second, "Second\n"}}) || !slices.Equal(parents, []string{first}) {
				t.Errorf("since the first commit: %q, %q, %v", commits, parents, err)
			}
			refs, err := repo.Refs()
			if releases := refs.Releases("."); err != nil || len(releases) != 1 || releases[0].Commit != first {
				t.Errorf("releases: %v, %v", releases, err)
			}
			if text, err := repo.Files(first).ReadFile("inside"); string(text) != "one" {
				t.Errorf("a link within the commit: %q, %v", text, err)
			}
			for _, link := range []string{"outside", "absolute", "loop"} {
				if _, err := repo.Files(first).ReadFile(link); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("the link %s: %v", link, err)
				}
			}
		})
	}
}

func TestTheBuiltinBackendRefusesAnIncludedIdentityOrSigning(t *testing.T) {
	included := filepath.Join(t.TempDir(), "included")
	repo := newRepo(t, false, "[include]\npath = "+filepath.ToSlash(included)+"\n")
	for text, isRefused := range map[string]bool{
		"[User]\nname = Other\n":                    true,
		"[commit]\ngpgsign\n":                       true,
		"[tag]\nforceSignAnnotated = true\n":        true,
		"[broken\n":                                 true,
		"# no gpgsign here\n[core]\neditor = vim\n": false,
	} {
		must(t, os.WriteFile(included, []byte(text), 0o600))
		if err := repo.CheckSigning(); (err != nil) != isRefused {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestReleasesAreNewestFirstWithPrereleasesLast(t *testing.T) {
	refs := Refs{"refs/heads/v9.0.0": {}}
	for _, tag := range []string{"v1.9.0", "v2.0.0-rc.1", "v1.10.0", "v1.2", "3.0.0", "my-geo/v5.0.0"} {
		refs["refs/tags/"+tag] = Ref{}
	}
	for folder, want := range map[string][]string{".": {"v1.10.0", "v1.9.0", "v2.0.0-rc.1"}, "my geo": {"my-geo/v5.0.0"}} {
		var got []string
		for _, release := range refs.Releases(folder) {
			got = append(got, release.Tag)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", folder, got)
		}
	}
}
