package watch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestOnlySourceSettingsAndMocksAreWatched(t *testing.T) {
	root := t.TempDir()
	withMocks, withoutMocks := New(root, true), New(root, false, filepath.Join(root, "args.json"))
	files := fstest.MapFS{}
	for _, name := range []string{"a.py", "args.json", "mocks/a.yaml", "requirements.txt", ".venv/b.py", "notes.db"} {
		files[name] = &fstest.MapFile{Data: []byte("x")}
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	for watcher, want := range map[*Watcher][]string{
		withMocks:    {"a.py", "mocks/a.yaml", "requirements.txt"},
		withoutMocks: {"a.py", "args.json", "requirements.txt"},
	} {
		for i, name := range want {
			want[i] = filepath.Join(root, name)
		}
		if got := watcher.Wait(t.Context()); !slices.Equal(got, want) || !HasDependencies(got) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
