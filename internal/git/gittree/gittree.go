// Package gittree reads a commit's files as a folder, with no checkout. Links are followed only within the commit.
package gittree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// Store holds Git's objects. It is used by one goroutine at a time.
type Store interface {
	// Folder lists a tree, or the top one of a commit.
	Folder(hash string) ([]Entry, error)
	Size(hash string) (int64, error)
	Blob(hash string) ([]byte, error)
}

// Entry is one name in a tree. Its mode has ModeDir, ModeSymlink, or ModeIrregular for a submodule.
type Entry struct {
	Name, Hash string
	Mode       fs.FileMode
}

const (
	// MaxFileSize is GitHub's limit too.
	MaxFileSize = 100 << 20
	maxLinks    = 40
)

// Files is an fs.FS. It is safe to share.
type Files struct {
	*commit
	// base is the folder of the commit that is this one's top, and place is where that would be on disk.
	base, place string
}

type commit struct {
	mutex   sync.Mutex
	store   Store
	top     Entry
	folders map[string][]Entry
}

// Open reads nothing yet.
func Open(store Store, hash string) *Files {
	return &Files{
		commit: &commit{store: store, top: Entry{".", hash, fs.ModeDir}, folders: map[string][]Entry{}}, base: ".",
	}
}

// In gives a folder within, as if it were at a place on disk. Code may import itself by that place's name.
func (f *Files) In(folder, place string) *Files {
	return &Files{f.commit, path.Join(f.base, folder), place}
}

// Place is the one given to In.
func (f *Files) Place() string { return f.place }

// IsSafeName refuses the names that Git itself never writes, and that could lead out of a folder on some system.
func IsSafeName(name string) bool {
	return strings.Trim(name, ". ") != "" && !strings.ContainsAny(name, "/\\\x00") &&
		!strings.EqualFold(strings.TrimRight(name, ". "), ".git")
}

func (c *commit) list(folder Entry) ([]Entry, error) {
	entries, isKnown := c.folders[folder.Hash]
	if isKnown {
		return entries, nil
	}
	entries, err := c.store.Folder(folder.Hash)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	for i, entry := range entries {
		if !IsSafeName(entry.Name) || i > 0 && entries[i-1].Name == entry.Name {
			return nil, fmt.Errorf("the repository has a file named %q, which is not safe to write", entry.Name)
		}
	}
	c.folders[folder.Hash] = entries
	return entries, nil
}

// find follows links. One that is absolute, leaves the commit or loops leads to nothing.
func (f *Files) find(name string) (Entry, error) {
	if !fs.ValidPath(name) {
		return Entry{}, fs.ErrInvalid
	}
	trail, steps := []Entry{f.top}, strings.Split(path.Join(f.base, name), "/")
	for links := 0; len(steps) > 0; {
		step, here := steps[0], trail[len(trail)-1]
		steps = steps[1:]
		switch {
		case !here.Mode.IsDir() || step == ".." && len(trail) == 1:
			return Entry{}, fs.ErrNotExist
		case step == "..":
			trail = trail[:len(trail)-1]
			continue
		case step == "." || step == "":
			continue
		}
		entries, err := f.list(here)
		if err != nil {
			return Entry{}, err
		}
		i, isThere := slices.BinarySearchFunc(entries, step,
			func(e Entry, name string) int { return strings.Compare(e.Name, name) })
		if !isThere {
			return Entry{}, fs.ErrNotExist
		} else if entries[i].Mode&fs.ModeSymlink == 0 {
			trail = append(trail, entries[i])
			continue
		}
		target, err := f.read(entries[i])
		links++
		if err != nil || links > maxLinks || bytes.HasPrefix(target, []byte("/")) {
			return Entry{}, fs.ErrNotExist
		}
		steps = append(strings.Split(string(target), "/"), steps...)
	}
	found := trail[len(trail)-1]
	found.Name = path.Base(name)
	if found.Mode&fs.ModeIrregular != 0 {
		return Entry{}, fs.ErrNotExist
	}
	return found, nil
}

func (c *commit) read(file Entry) ([]byte, error) {
	if size, err := c.store.Size(file.Hash); err != nil {
		return nil, err
	} else if size > MaxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxFileSize>>20)
	}
	return c.store.Blob(file.Hash)
}

func within[T any](f *Files, operation, name string, do func(Entry) (T, error)) (result T, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	entry, err := f.find(name)
	if err == nil {
		result, err = do(entry)
	}
	if err != nil {
		err = &fs.PathError{Op: operation, Path: name, Err: err}
	}
	return result, err
}

// Stat follows links. Its Sys is the object's hash.
func (f *Files) Stat(name string) (fs.FileInfo, error) {
	return within(f, "stat", name, func(entry Entry) (fs.FileInfo, error) { return info{entry, f.commit}, nil })
}

// ReadFile follows links.
func (f *Files) ReadFile(name string) ([]byte, error) {
	return within(f, "read", name, func(entry Entry) ([]byte, error) {
		if entry.Mode.IsDir() {
			return nil, errors.New("it is a folder")
		}
		return f.read(entry)
	})
}

// ReadDir lists links and submodules as such.
func (f *Files) ReadDir(name string) ([]fs.DirEntry, error) {
	return within(f, "list", name, func(folder Entry) (listed []fs.DirEntry, err error) {
		if !folder.Mode.IsDir() {
			return nil, errors.New("it is not a folder")
		}
		entries, err := f.list(folder)
		for _, entry := range entries {
			listed = append(listed, fs.FileInfoToDirEntry(info{entry, f.commit}))
		}
		return listed, err
	})
}

// Open reads a whole file. A folder is listed with ReadDir.
func (f *Files) Open(name string) (fs.File, error) {
	var content []byte
	found, err := f.Stat(name)
	if err == nil && !found.IsDir() {
		content, err = f.ReadFile(name)
	}
	if err != nil {
		return nil, err
	}
	return file{bytes.NewReader(content), found}, nil
}
