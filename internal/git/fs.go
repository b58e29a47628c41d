package git

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// MaxFileSize is GitHub's limit too.
	MaxFileSize = 100 << 20
	maxLinks    = 40
)

// FS is a commit's files as an fs.FS, with no checkout. It follows links only within the commit, and is safe to share.
type FS struct {
	*commit
	// base is the commit's folder that this FS starts at, and place is where that folder would be on disk.
	base, place string
}

// commit is what all the FS values of one commit share. The mutex guards store and folders.
type commit struct {
	mutex   sync.Mutex
	store   objectStore
	top     treeEntry
	folders map[string][]treeEntry
}

func newFS(store objectStore, hash string) *FS {
	top := treeEntry{".", hash, fs.ModeDir}
	return &FS{commit: &commit{store: store, top: top, folders: map[string][]treeEntry{}}, base: "."}
}

// In gives a subfolder, as if it were at a place on disk. Python code may import itself by that place's name.
func (f *FS) In(folder, place string) *FS {
	return &FS{f.commit, path.Join(f.base, folder), place}
}

// Place is the one given to In.
func (f *FS) Place() string { return f.place }

// Whole gives all of the commit, and the path in it of this folder.
func (f *FS) Whole() (fs.FS, string) { return &FS{commit: f.commit, base: "."}, f.base }

// isSafeName refuses the names that Git itself never writes, and that could lead out of a folder on some system.
func isSafeName(name string) bool {
	return strings.Trim(name, ". ") != "" && !strings.ContainsAny(name, "/\\\x00") &&
		!strings.EqualFold(strings.TrimRight(name, ". "), ".git")
}

func (c *commit) list(folder treeEntry) ([]treeEntry, error) {
	entries, isKnown := c.folders[folder.Hash]
	if isKnown {
		return entries, nil
	}
	entries, err := c.store.entries(folder.Hash)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b treeEntry) int { return strings.Compare(a.Name, b.Name) })
	for i, entry := range entries {
		if !isSafeName(entry.Name) || i > 0 && entries[i-1].Name == entry.Name {
			return nil, fmt.Errorf("the repository has a file named %q, which is not safe to write", entry.Name)
		}
	}
	c.folders[folder.Hash] = entries
	return entries, nil
}

// route is where a path leads.
type route struct {
	treeEntry
	// real is the path in the commit with no link in it, and fileTargets the text of each link that its last part
	// goes through.
	real        string
	fileTargets []string
}

// find looks a path up, following links. A link that is absolute, leaves the commit or loops does not exist.
func (f *FS) find(name string) (found route, err error) {
	if !fs.ValidPath(name) {
		return route{}, fs.ErrInvalid
	}
	trail, steps := []treeEntry{f.top}, strings.Split(path.Join(f.base, name), "/")
	for links := 0; len(steps) > 0; {
		step, here := steps[0], trail[len(trail)-1]
		steps = steps[1:]
		switch {
		case !here.Mode.IsDir() || step == ".." && len(trail) == 1:
			return route{}, fs.ErrNotExist
		case step == "..":
			trail = trail[:len(trail)-1]
			continue
		case step == "." || step == "":
			continue
		}
		entries, err := f.list(here)
		if err != nil {
			return route{}, err
		}
		i, isThere := slices.BinarySearchFunc(entries, step,
			func(e treeEntry, name string) int { return strings.Compare(e.Name, name) })
		if !isThere {
			return route{}, fs.ErrNotExist
		}
		if entries[i].Mode&fs.ModeSymlink == 0 {
			trail = append(trail, entries[i])
			continue
		}
		target, err := f.read(entries[i])
		links++
		if err != nil || links > maxLinks || bytes.HasPrefix(target, []byte("/")) {
			return route{}, fs.ErrNotExist
		}
		if len(steps) == 0 {
			found.fileTargets = append(found.fileTargets, string(target))
		}
		steps = append(strings.Split(string(target), "/"), steps...)
	}
	for _, entry := range trail {
		found.real = path.Join(found.real, entry.Name)
	}
	found.treeEntry = trail[len(trail)-1]
	found.Name = path.Base(name)
	if found.Mode&fs.ModeIrregular != 0 {
		return route{}, fs.ErrNotExist
	}
	return found, nil
}

func (c *commit) read(file treeEntry) ([]byte, error) {
	size, err := c.store.size(file.Hash)
	if err != nil {
		return nil, err
	}
	if size > MaxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxFileSize>>20)
	}
	return c.store.blob(file.Hash)
}

// withEntry looks a path up under the lock, and wraps any error in an fs.PathError.
func withEntry[T any](f *FS, operation, name string, do func(treeEntry) (T, error)) (result T, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	found, err := f.find(name)
	if err == nil {
		result, err = do(found.treeEntry)
	}
	if err != nil {
		err = &fs.PathError{Op: operation, Path: name, Err: err}
	}
	return result, err
}

// Stat follows links. The result's Sys is the object's hash.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	return withEntry(f, "stat", name, func(entry treeEntry) (fs.FileInfo, error) { return fileInfo{entry, f.commit}, nil })
}

// ReadFile follows links.
func (f *FS) ReadFile(name string) ([]byte, error) {
	return withEntry(f, "read", name, func(entry treeEntry) ([]byte, error) {
		if entry.Mode.IsDir() {
			return nil, errors.New("it is a folder")
		}
		return f.read(entry)
	})
}

// ReadDir lists links and submodules as such.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	return withEntry(f, "list", name, func(folder treeEntry) (listed []fs.DirEntry, err error) {
		if !folder.Mode.IsDir() {
			return nil, errors.New("it is not a folder")
		}
		entries, err := f.list(folder)
		for _, entry := range entries {
			listed = append(listed, fs.FileInfoToDirEntry(fileInfo{entry, f.commit}))
		}
		return listed, err
	})
}

// Open reads a whole file. A folder is listed with ReadDir.
func (f *FS) Open(name string) (fs.File, error) {
	var content []byte
	found, err := f.Stat(name)
	if err == nil && !found.IsDir() {
		content, err = f.ReadFile(name)
	}
	if err != nil {
		return nil, err
	}
	return openFile{bytes.NewReader(content), found}, nil
}

type fileInfo struct {
	entry  treeEntry
	commit *commit
}

func (i fileInfo) Name() string       { return i.entry.Name }
func (i fileInfo) Mode() fs.FileMode  { return i.entry.Mode }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.entry.Mode.IsDir() }
func (i fileInfo) Sys() any           { return i.entry.Hash }

// Size is 0 if the object cannot be read; ReadFile reports why.
func (i fileInfo) Size() (size int64) {
	if i.entry.Mode.IsRegular() {
		i.commit.mutex.Lock()
		defer i.commit.mutex.Unlock()
		size, _ = i.commit.store.size(i.entry.Hash)
	}
	return size
}

type openFile struct {
	io.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openFile) Close() error                 { return nil }
