package yamledit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"toolkit/internal/base/home"
	"toolkit/internal/base/textfile"
)

// maxFile is the size of the largest file that can be read back.
const maxFile = 16 << 20

// Folder edits the list files of a toolkit, under a lock that keeps other processes from doing so.
type Folder struct {
	root  string
	lock  *flock.Flock
	lists map[string]*List
}

// OpenFolder waits for the lock. The caller must Close it.
func OpenFolder(root string) (*Folder, error) {
	locks, err := home.Cache("locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(locks, fmt.Sprintf("%.8x", sha256.Sum256([]byte(root)))))
	return &Folder{root, lock, map[string]*List{}}, lock.Lock()
}

// Close releases the lock.
func (f *Folder) Close() { _ = f.lock.Close() }

// List opens a file, which need not exist yet.
func (f *Folder) List(file string) (*List, error) {
	if f.lists[file] == nil {
		data, err := os.ReadFile(filepath.Join(f.root, file))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		list, err := OpenList(data)
		if err != nil {
			return nil, fmt.Errorf("%s was not changed: %w", file, err)
		}
		f.lists[file] = list
	}
	return f.lists[file], nil
}

// Save replaces each edited file atomically.
func (f *Folder) Save() (err error) {
	for _, file := range slices.Sorted(maps.Keys(f.lists)) {
		if list := f.lists[file]; len(list.edits) > 0 {
			if failure := f.write(file, list); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s was not changed: %w", file, failure))
			}
		}
	}
	return err
}

func (f *Folder) write(file string, list *List) error {
	data, err := list.Bytes()
	if err != nil {
		return fmt.Errorf("%w; move its entries to a file that is a plain list, with one - for each", err)
	}
	if len(data) > maxFile {
		return fmt.Errorf("it would pass the limit of %d MB; move some of its entries to another file", maxFile>>20)
	}
	path := filepath.Join(f.root, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return textfile.Write(path, data)
}
