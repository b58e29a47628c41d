package pyenv

import (
	"os"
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
		root, tree := t.TempDir(), fstest.MapFS{}
		for name, text := range files {
			tree[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if err := os.CopyFS(root, tree); err != nil {
			t.Fatal(err)
		}
		if needs, err := readDependencies(root); err != nil || strings.Join(needs.packages, " ") != want {
			t.Errorf("got %q, %v; want %q", needs.packages, err, want)
		}
	}
}

func TestRequiresPython(t *testing.T) {
	for wanted, fits := range map[string]bool{
		"": true, ">=3.12": false, ">=3.10, <3.12": true, "~=3.10": true, "==3.11.*": true, "^3.13": false,
	} {
		if got := accepts(wanted, "3.11.7"); got != fits {
			t.Errorf("%q: got %t", wanted, got)
		}
	}
}
