package textfile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/home"
)

// Lock waits until no other command is editing the folders. Take it before reading what is to be edited.
func Lock(folders ...string) (unlock func(), err error) {
	var paths []string
	for _, folder := range folders {
		path, err := filepath.Abs(folder)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Close()
		}
	}
	// All take their locks in one order, so that no two wait for each other.
	slices.Sort(paths)
	for _, path := range slices.CompactFunc(paths, isSameFile) {
		lock, err := lockFolder(path)
		if err != nil {
			unlock()
			return nil, err
		}
		held = append(held, lock)
	}
	return unlock, nil
}

// lockFolder locks the folder itself, which leaves no file and holds among users and containers. Windows and NFS
// cannot, so there a file in the cache stands for it.
func lockFolder(path string) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if lock.Lock() == nil {
		return lock, nil
	}
	locks, err := home.Cache("locks")
	if err != nil {
		return nil, err
	}
	lock = flock.New(filepath.Join(locks, fmt.Sprintf("%.8x", sha256.Sum256([]byte(path)))))
	return lock, lock.Lock()
}

// Edit is a file's text as it was read, and as it should be. Before is nil for a new file.
type Edit struct {
	Path          string
	Before, After []byte
}

// Apply makes all of the edits or none. It refuses a file that has changed since it was read, as in an editor.
func Apply(edits ...Edit) error {
	for i, edit := range edits {
		if err := edit.check(); err != nil {
			return err
		}
		for _, earlier := range edits[:i] {
			// Only edits that start from the same text can be of one file.
			if edit.Before != nil && bytes.Equal(earlier.Before, edit.Before) && !bytes.Equal(earlier.After, edit.After) &&
				isSameFile(earlier.Path, edit.Path) {
				return fault.New(fault.Environment, "%s and %s are one file, and need different edits, so nothing was "+
					"written\nReplace the link with a copy, and run this again.", shown(earlier.Path), shown(edit.Path))
			}
		}
	}
	for i, edit := range edits {
		if err := Write(edit.Path, edit.After, 0o666); err != nil {
			for _, done := range slices.Backward(edits[:i]) {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && second != nil && os.SameFile(first, second)
}

func (e Edit) check() error {
	if err := CheckWritable(e.Path); err != nil {
		return err
	}
	now, err := os.ReadFile(e.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, e.Before) {
		return fault.New(fault.Environment,
			"%s was changed by another program meanwhile, so nothing was written\nRun this again.", shown(e.Path))
	}
	return nil
}

func (e Edit) undo() error {
	if e.Before == nil {
		return os.Remove(e.Path)
	}
	return Write(e.Path, e.Before, 0o666)
}
