package export

import (
	"os"
	"path/filepath"
	"testing"

	"toolkit/discover"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func load(t *testing.T, root string) *discover.Tree {
	t.Helper()
	tree, err := discover.Load(os.DirFS(root))
	check(t, err)
	return tree
}

func prepare(t *testing.T, root, frameworkName string) *Export {
	t.Helper()
	e, err := Prepare(load(t, root), root, frameworkName, "")
	check(t, err)
	return e
}
