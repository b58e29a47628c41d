package pyenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestDependencyLists(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"":   {"requirements.txt": "# none yet\r\n\r\n--no-index\n-c pins.txt", "pins.txt": "a==1"},
		"ab": {"requirements.txt": "\xff\xfea\x00b\x00\r\x00\n\x00"},
		"a>=1 b[c]": {
			"requirements.txt": "\uFEFFa>=1  # why\n-r more/base.txt", "more/base.txt": "b[c]\n-r ../requirements.txt",
		},
		"httpx>=0.27": {"requirements.txt": "", "pyproject.toml": "[project]\ndependencies = ['httpx>=0.27']"},
		"a>=1.2,<2.0.0 b>=0.2.3,<0.3.0 c[x,y]==1.0 d": {"pyproject.toml": `[tool.poetry.dependencies]
			python = "^3.10"
			a = "^1.2"
			b = "^0.2.3"
			c = {version = "1.0", extras = ["x", "y"]}
			d = "*"
			e = {version = "1", optional = true}`},
	} {
		needs, err := readDependencies(folderWith(t, files), Framework{})
		if got := strings.Join(texts(needs.Packages), " "); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestAFrameworkAddsAndSkipsPackages(t *testing.T) {
	root := folderWith(t, map[string]string{"requirements.txt": "Listed==1\ncapped\nimpostor"})
	framework := Framework{}
	framework.Packages = []string{"listed", "capped<2", "absent"}
	framework.Skipped = []string{"impostor"}
	needs, err := readDependencies(root, framework)
	if err != nil || needs.String() != "requirements.txt, capped<2, absent" {
		t.Fatalf("got %s, %v", needs, err)
	}
	rounds, err := writeLists(root, t.TempDir(), needs)
	if err != nil || len(rounds) != 2 {
		t.Fatalf("got %v, %v", rounds, err)
	}
	if listed, _ := os.ReadFile(rounds[0][1]); string(listed) != "Listed==1\ncapped" {
		t.Errorf("the installer is given %q", listed)
	}
}

func TestToolkitsShareAnEnvironmentUnlessTheyListFiles(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	folderFor := func(list string) string {
		root := folderWith(t, map[string]string{"requirements.txt": list})
		needs, _ := readDependencies(root, Framework{})
		folder, err := cacheFolder(root, needs)
		if err != nil {
			t.Fatal(err)
		}
		return folder
	}
	for lists, want := range map[[2]string]bool{
		{"a==1", "# why\na==1\n"}: true, {"a==1", "a==2"}: false, {"./a", "./a"}: false, {"a", "--pre\na"}: false,
	} {
		if shared := folderFor(lists[0]) == folderFor(lists[1]); shared != want {
			t.Errorf("%q: shared is %t", lists, shared)
		}
	}
}

func TestACopiedListStillFindsItsWheels(t *testing.T) {
	root := folderWith(t, map[string]string{
		"requirements.txt": "--find-links ./wheels\n-f https://wheels.test\n-r more/base.txt",
		"more/base.txt":    "--find-links='my wheels'", "wheels/a.whl": "", "more/my wheels/b.whl": "",
	})
	framework := Framework{}
	framework.Packages = []string{"a"}
	needs, _ := readDependencies(root, framework)
	rounds, err := writeLists(root, t.TempDir(), needs)
	if err != nil || len(rounds) != 1 {
		t.Fatalf("got %v, %v", rounds, err)
	}
	link := "--find-links file:///" + strings.TrimPrefix(filepath.ToSlash(root), "/")
	want := link + "/wheels\n-f https://wheels.test\n" + link + "/more/my%20wheels\na"
	if copied, _ := os.ReadFile(rounds[0][1]); string(copied) != want {
		t.Errorf("the installer is given %q", copied)
	}
}
