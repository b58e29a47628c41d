package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// enter writes the files in a new folder, and makes that the working directory.
func enter(t *testing.T, texts map[string]string) {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
}

func TestLocate(t *testing.T) {
	enter(t, map[string]string{
		"kit/toolkit.yaml": "", "kit/sub/a.py": "", "kit/sub/toolkit-baseline.json": "",
		"old/toolkit-baseline.json": "", "old/sub/a.py": "",
		"bare/pkg/__init__.py": "", "bare/pkg/a.py": "", "here/sub/a.py": "",
	})
	t.Chdir("here")
	for reference, want := range map[string][2]string{
		"../kit/sub/a.py:find": {"../kit", "sub/a.py:find"},
		"../kit/toolkit.yaml":  {"../kit", "."},
		"../old/sub":           {"../old", "sub"},
		"../bare/pkg":          {"../bare/pkg", "."},
		"../bare/pkg/a.py":     {"../bare", "pkg/a.py"},
		"sub/a.py":             {".", "sub/a.py"},
	} {
		w, err := Locate(reference)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{filepath.ToSlash(Relative(w.Root)), w.Reference()}; got != want {
			t.Errorf("%s: got %q, want %q", reference, got, want)
		}
	}
}

func TestFindTool(t *testing.T) {
	enter(t, map[string]string{
		"toolkit.yaml": "format: 1\nname: kit\ntools: [geo.py, broken.py]\n",
		"geo.py":       "def find_city(name: str): ...\ndef find_river(name: str): ...\n",
		"loose.py":     "def helper(): ...\n",
		"broken.py":    "def  find_lake (name:\n",
	})
	for name, want := range map[string]string{
		"find_city":         "tool find_city",
		"find-city":         "tool find_city",
		"geo.py:find_river": "tool find_river",
		"loose.py":          "tool helper",
		"geo.py":            "find_river",
		"find_lake":         "The file cannot be read",
		"broken.py":         "The file cannot be read",
		"other/tool":        `no toolkit named "other" is installed`,
	} {
		_, tool, err := FindTool(name)
		if found, isTool := strings.CutPrefix(want, "tool "); isTool {
			if err != nil || tool.Name != found {
				t.Errorf("%s: got %v, %v", name, tool, err)
			}
		} else if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
}

func TestPartsOfOneToolkitShareATree(t *testing.T) {
	enter(t, map[string]string{"a.py": "def one(): ...\n", "b.py": "def two(): ...\n"})
	parts, err := OpenAll([]string{"a.py", "b.py"})
	if err != nil {
		t.Fatal(err)
	}
	covered := parts[1].CoveredTools()
	if parts[0].Tree != parts[1].Tree || len(covered) != 1 || covered[0].Name != "two" {
		t.Errorf("b.py covers %v", covered)
	}
}
