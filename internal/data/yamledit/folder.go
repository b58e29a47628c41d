package yamledit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"toolkit/internal/base/textfile"
)

// maxFile is the size of the largest file that can be read back.
const maxFile = 16 << 20

// Folder edits the list files of a toolkit, under a lock that keeps other processes from doing so.
type Folder struct {
	root   string
	unlock func()
	lists  map[string]*List
	// read has each file as it was opened.
	read map[string][]byte
}

// OpenFolder waits for the lock. The caller must Close it.
func OpenFolder(root string) (*Folder, error) {
	unlock, err := textfile.Lock(root)
	return &Folder{root, unlock, map[string]*List{}, map[string][]byte{}}, err
}

// Close releases the lock.
func (f *Folder) Close() { f.unlock() }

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
		f.lists[file], f.read[file] = list, data
	}
	return f.lists[file], nil
}

// Save writes all of the edited files or none.
func (f *Folder) Save() error {
	var edits []textfile.Edit
	for _, file := range slices.Sorted(maps.Keys(f.lists)) {
		if len(f.lists[file].edits) == 0 {
			continue
		}
		data, err := f.edited(file)
		if err != nil {
			return fmt.Errorf("%s was not changed: %w", file, err)
		}
		edits = append(edits, textfile.Edit{Path: filepath.Join(f.root, file), Before: f.read[file], After: data})
	}
	return textfile.Apply(edits...)
}

func (f *Folder) edited(file string) ([]byte, error) {
	data, err := f.lists[file].Bytes()
	if err != nil {
		return nil, fmt.Errorf("%w; move its entries to a file that is a plain list, with one - for each", err)
	}
	if len(data) > maxFile {
		return nil, fmt.Errorf("it would pass the limit of %d MB; move some of its entries to another file", maxFile>>20)
	}
	return data, nil
}
