package yamledit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"toolkit/internal/base/textfile"
	"toolkit/spec"
)

// Folder edits the list files of a toolkit, under a lock that keeps other processes from doing so.
type Folder struct {
	root   string
	unlock func()
	lists  map[string]*List
	// read has each file as it was opened.
	read map[string][]byte
	// whole has the files that are written anew.
	whole []textfile.Edit
}

// OpenFolder waits for the lock. The caller must Close it.
func OpenFolder(root string) (*Folder, error) {
	unlock, err := textfile.Lock(root)
	return &Folder{root, unlock, map[string]*List{}, map[string][]byte{}, nil}, err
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

// WriteRecording has Save write the whole of a case's recording.
func (f *Folder) WriteRecording(file string, text []byte) error {
	if _, err := spec.ReadRecording(fstest.MapFS{file: {Data: text}}, file); err != nil {
		return fmt.Errorf("nothing was changed, since it could not be read back: %w", err)
	}
	path := filepath.Join(f.root, file)
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Contains(before, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	f.whole = append(f.whole, textfile.Edit{Path: path, Before: before, After: text})
	return nil
}

// Save writes all of the edited files or none. It writes none that could not be read back.
func (f *Folder) Save() error {
	edits := f.whole
	after := overlay{os.DirFS(f.root), fstest.MapFS{}}
	for _, file := range slices.Sorted(maps.Keys(f.lists)) {
		if len(f.lists[file].edits) == 0 {
			continue
		}
		data, err := f.lists[file].Bytes()
		if errors.Is(err, ErrLayout) {
			err = fmt.Errorf("%w; move its entries to a file that is a plain list, with one - for each", err)
		}
		if err != nil {
			return fmt.Errorf("%s was not changed: %w", file, err)
		}
		edits = append(edits, textfile.Edit{Path: filepath.Join(f.root, file), Before: f.read[file], After: data})
		after.edited[file] = &fstest.MapFile{Data: data}
	}
	clear(f.lists) // This frees their nodes.
	if err := checkReadable(after); err != nil {
		return fmt.Errorf("nothing was changed, since it could not be read back: %w", err)
	}
	return textfile.Apply(edits...)
}

// checkReadable reads each edited folder whole, since some limits are on all of its files together.
func checkReadable(after overlay) (err error) {
	if _, missing := after.edited.Stat("mocks"); missing == nil {
		_, err = spec.ReadMocks(after)
	}
	if _, missing := after.edited.Stat("tests"); missing == nil && err == nil {
		_, err = spec.ReadCases(after)
	}
	return err
}
