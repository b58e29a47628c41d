package installed

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tree gives each file's text. One that starts with "->" is a link.
type tree map[string]string

func (files tree) writeTo(t *testing.T, folder string) {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(file), 0o777)
		if target, isLink := strings.CutPrefix(text, "->"); err == nil && isLink {
			err = os.Symlink(target, file)
		} else if err == nil {
			err = os.WriteFile(file, []byte(text), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func readTree(folder string) tree {
	files := tree{}
	for _, name := range filesIn(folder) {
		text, _ := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(text)
		if target, err := os.Readlink(filepath.Join(folder, name)); err == nil {
			files[name] = "->" + target
		}
	}
	return files
}

func TestRenewingChangesOnlyWhatWasShipped(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, live, want tree
		isRunning                 bool
	}{
		"rows that are only in the journal": {
			before: tree{"a.db": "1", "b.db": "1"}, after: tree{"a.db": "2"},
			live: tree{"a.db": "1", "a.db-wal": "rows", "b.db": "1", "b.db-journal": "rows"},
			want: tree{"a.db": "1", "a.db-wal": "rows", "b.db": "1", "b.db-journal": "rows"},
		},
		"a shipped journal beside a changed database": {
			before: tree{"a.db": "1"}, after: tree{"a.db": "2", "a.db-wal": "2"},
			live: tree{"a.db": "rows"}, want: tree{"a.db": "rows"},
		},
		"a database that was only read": {
			before: tree{"a.db": "1"}, after: tree{"a.db": "2"},
			live: tree{"a.db": "1", "a.db-wal": "", "a.db-shm": "x"}, want: tree{"a.db": "2", "a.db-wal": "", "a.db-shm": "x"},
		},
		"a database that is open": {
			before: tree{"a.db": "1"}, after: tree{"a.db": "2"}, isRunning: true,
			live: tree{"a.db": "1", "a.db-wal": ""}, want: tree{"a.db": "1", "a.db-wal": ""},
		},
		"links to elsewhere": {
			before: tree{"data/a": "1", "data/b": "1", "c": "1", "t.py": "1"},
			after:  tree{"data/a": "2", "data/new": "2", "c": "2", "t.py": "2"},
			live:   tree{"data": "->../outside", "c": "->../outside/a", "t.py": "->../outside/b", "lost": "->nowhere"},
			want: tree{
				"data": "->../outside", "c": "->../outside/a", "t.py": "2", "t.py.edited": "->../outside/b", "lost": "->nowhere",
			},
		},
		"files that become folders, and the reverse": {
			before: tree{"a": "1", "b/t.py": "1", "c/x": "1"}, after: tree{"a/x": "2", "b": "2", "c": "2", "d/t.py": "2"},
			live: tree{"a": "1", "b/t.py": "1", "b/__pycache__/t.pyc": "", "c/x": "1", "c/mine": "rows", "d": "rows"},
			want: tree{"a/x": "2", "b": "2", "c/mine": "rows", "d/t.py": "2", "d.edited": "rows"},
		},
		"one that was cut short": {
			before: tree{"a.py": "1", "b.py": "1", "gone": "1"}, after: tree{"a.py": "2", "b.py": "2", "c": "2"},
			live: tree{"a.py": "2", "b.py": "1", "mine": "rows"},
			want: tree{"a.py": "2", "b.py": "2", "c": "2", "mine": "rows"},
		},
		"a second edit": {
			before: tree{"t.py": "1"}, after: tree{"t.py": "2"}, live: tree{"t.py": "y", "t.py.edited": "x"},
			want: tree{"t.py": "2", "t.py.edited": "x", "t.py.edited2": "y"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, outside := store{t.TempDir(), "kit"}, tree{"a": "1", "b": "1"}
			outside.writeTo(t, filepath.Join(s.path, "outside"))
			c.before.writeTo(t, s.shipped("before"))
			c.after.writeTo(t, s.shipped("after"))
			c.live.writeTo(t, s.live())
			if c.isRunning {
				lock := share(s.path)
				defer func() { _ = lock.Close() }()
			}
			if _, err := s.renew("after"); err != nil {
				t.Fatal(err)
			}
			if got := readTree(s.live()); !maps.Equal(got, c.want) {
				t.Errorf("got %q", got)
			}
			if got := readTree(filepath.Join(s.path, "outside")); !maps.Equal(got, outside) {
				t.Errorf("beyond the links: %q", got)
			}
		})
	}
}

func TestWhichStepsCrossAMajorVersion(t *testing.T) {
	for step, want := range map[string]bool{
		"1.2.3 1.9.0": false, "1.9.0 2.0.0": true, "2.0.0 1.9.0": true, "0.1.0 0.1.5": false, "0.1.5 0.2.0": true,
		"0.0.1 0.0.2": true, "0.9.0 1.0.0": true, "2.0.0-rc.1 2.0.0": false, "1.0.0 1.0.0": true, " 1.0.0": true,
	} {
		from, to, _ := strings.Cut(step, " ")
		if crossesMajor(from, to) != want {
			t.Errorf("%q: want %t", step, want)
		}
	}
}
