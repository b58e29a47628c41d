//go:build linux || darwin

package textfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const nobody = 65534

// describe gives all that an edit must keep.
func describe(t *testing.T, path string) string {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	status := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(info.Mode(), status.Uid, status.Gid, status.Nlink, attributes(path))
}

// wantFiles checks the names and texts of all files in the working directory.
func wantFiles(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var got []string
	for _, entry := range entries {
		text, _ := os.ReadFile(entry.Name())
		got = append(got, entry.Name()+"="+string(text))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestWriteKeepsAllButTheText(t *testing.T) {
	for name, c := range map[string]struct {
		prepare       func() error
		written, want string
	}{
		"mode":      {func() error { return os.Chmod("a", 0o751|os.ModeSetuid) }, "a", "a=new"},
		"owner":     {func() error { return os.Chown("a", nobody, nobody) }, "a", "a=new"},
		"link":      {func() error { return os.Symlink("a", "b") }, "b", "a=new b=new"},
		"hard link": {func() error { return os.Link("a", "b") }, "b", "a=new b=new"},
		"attribute": {func() error { return unix.Setxattr("a", "user.note", []byte("kept"), 0) }, "a", "a=new"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.WriteFile("a", []byte("a longer text"), 0o640))
			if err := c.prepare(); err != nil {
				t.Skip(err)
			}
			before := describe(t, "a")
			must(t, Write(c.written, []byte("new"), 0o666))
			wantFiles(t, c.want)
			if after := describe(t, "a"); after != before {
				t.Errorf("was %s, is %s", before, after)
			}
		})
	}
}

func TestWriteKeepsTheOwnerOfSomeoneElsesFile(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can act as two users")
	}
	for _, folderMode := range []os.FileMode{0o777, 0o755} {
		folder := t.TempDir()
		t.Chdir(folder)
		must(t, os.WriteFile("a", []byte("old"), 0o600), os.WriteFile("b", []byte("old"), 0o644))
		must(t, os.Chmod("a", 0o666), os.Chmod(folder, folderMode))
		before := describe(t, "a")
		must(t, syscall.Seteuid(nobody))
		sharedErr, foreignErr := Write("a", []byte("new"), 0o666), Write("b", []byte("new"), 0o666)
		must(t, syscall.Seteuid(0), sharedErr)
		wantError(t, foreignErr, "b is read-only for you")
		wantFiles(t, "a=new b=old")
		if after := describe(t, "a"); after != before {
			t.Errorf("was %s, is %s", before, after)
		}
	}
}

func TestANewFileFollowsTheUmask(t *testing.T) {
	path := filepath.Join(t.TempDir(), "folder", "a")
	defer syscall.Umask(syscall.Umask(0o007))
	must(t, Write(path, nil, 0o666))
	if got := describe(t, path); !strings.HasPrefix(got, "-rw-rw----") {
		t.Errorf("got %s", got)
	}
}

func TestAWriteThatFailsLeavesTheOldText(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("old"), 0o600), os.Link("a", "b"))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := Apply(Edit{Path: "new", After: []byte("x")}, Edit{"a", []byte("old"), make([]byte, 2<<20)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	wantError(t, err, "cannot write a: file too large\nIt is unchanged.")
	wantFiles(t, "a=old b=old")
}

func TestApplyWritesNothingIfOneFileIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	old, edited := []byte("old"), []byte("new")
	must(t, os.WriteFile("a", old, 0o600), os.WriteFile("fixed", old, 0o444), os.WriteFile("saved", []byte("mine"), 0o600))
	must(t, os.Symlink("missing", "link"))
	for name, want := range map[string]string{
		"fixed": "fixed is read-only", "saved": "saved was changed by another program",
		"link": "link is not an ordinary file",
	} {
		wantError(t, Apply(Edit{"a", old, edited}, Edit{name, old, edited}), want)
		wantFiles(t, "a=old fixed=old link= saved=mine")
	}
}

func TestLockHoldsWhateverTheFolderIsCalled(t *testing.T) {
	folder, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	t.Chdir(folder)
	must(t, os.Symlink(folder, link))
	var editors sync.WaitGroup
	for i := range 21 {
		editors.Go(func() {
			unlock, err := Lock([][]string{{"."}, {link}, {folder, link}}[i%3]...)
			if err == nil {
				defer unlock()
				text, _ := os.ReadFile("a")
				err = Write("a", append(text, 'x'), 0o666)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	wantFiles(t, "a="+strings.Repeat("x", 21))
}

func TestDifferentEditsOfOneFileAreRefused(t *testing.T) {
	first, second := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	if err := errors.Join(os.WriteFile(first, []byte("old"), 0o600), os.Link(first, second)); err != nil {
		t.Fatal(err)
	}
	err := Apply(Edit{first, []byte("old"), []byte("one")}, Edit{second, []byte("old"), []byte("other")})
	if text, _ := os.ReadFile(first); err == nil || string(text) != "old" {
		t.Errorf("it gave %v, and the file has %q", err, text)
	}
}
