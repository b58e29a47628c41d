// Package scratch keeps a copy of a toolkit that a tool may do with as it likes.
package scratch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/home"
	"toolkit/internal/base/secretfile"
)

const (
	maxSize  = 1 << 30
	maxFiles = 100_000
)

// ErrTooLarge means that the toolkit is past the limits.
var ErrTooLarge = fmt.Errorf("it has more than the limit of %d GB or %d files", maxSize>>30, maxFiles)

// IsLeftOut reports whether a file or folder is no part of a toolkit: history, environments and caches.
func IsLeftOut(path string, isFolder bool) bool {
	name := filepath.Base(path)
	if slices.Contains([]string{
		".git", ".hg", "node_modules", "__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".tox",
	}, name) {
		return true
	}
	// Our own folders are inside the toolkit if TMPDIR or TOOLKIT_HOME is.
	if isFolder && (strings.HasPrefix(name, "toolkit-run-") || strings.HasPrefix(name, "toolkit-test-")) &&
		filepath.Dir(path) == filepath.Clean(os.TempDir()) ||
		isFolder && home.IsCache(path) {
		return true
	}
	return isFolder && slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta"}, func(sign string) bool {
		_, err := os.Lstat(filepath.Join(path, sign))
		return err == nil
	})
}

// Copy is a toolkit as it was at one moment.
type Copy struct {
	// source is the toolkit's folder, and name what it is called there.
	source, folder, name string
	// items has each folder before what is in it.
	items []item
	// added are those that the toolkit itself lacks.
	added []item
	known map[string]item
}

type item struct {
	// path is relative to the toolkit, and source is where its contents were read.
	path, source string
	mode         fs.FileMode
	size         int64
	modified     time.Time
	// target is set for a link within the toolkit.
	target string
}

// Take copies a toolkit. A link that leads out of it is copied as what it leads to, so that nothing real is within
// reach.
func Take(root string) (*Copy, error) {
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	items, err := listItems(resolved)
	if err != nil {
		return nil, err
	}
	c := &Copy{source: resolved, name: filepath.Base(root), items: items, known: map[string]item{}}
	if c.folder, err = os.MkdirTemp("", "toolkit-test-"); err != nil {
		return nil, err
	}
	if err := os.Mkdir(c.original("."), 0o700); err != nil {
		return nil, errors.Join(err, c.Remove())
	}
	for _, it := range c.items {
		// What cannot be read here could not be read by the tool either.
		if err := it.write(it.source, c.original(it.path)); err == nil {
			c.known[it.path] = it
		} else if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, c.Remove())
		}
	}
	return c, nil
}

// Add gives the copy a file that the toolkit lacks, or another text for one that it has.
func (c *Copy) Add(path string, text []byte) error {
	path = filepath.FromSlash(path)
	if folder := filepath.Dir(path); folder != "." && !c.known[folder].mode.IsDir() {
		if err := os.Mkdir(c.original(folder), 0o755); err != nil {
			return err
		}
		c.put(item{path: folder, mode: fs.ModeDir})
	}
	if err := errors.Join(os.RemoveAll(c.original(path)), os.WriteFile(c.original(path), text, 0o644)); err != nil {
		return err
	}
	c.put(item{path: path, mode: 0o644, size: int64(len(text)), modified: time.Now().Truncate(time.Minute)})
	return nil
}

func (c *Copy) put(it item) {
	if _, isKnown := c.known[it.path]; !isKnown {
		c.added = append(c.added, it)
	}
	c.known[it.path] = it
}

// ChangedSince lists the files of the toolkit itself that are no longer as they were taken.
func (c *Copy) ChangedSince() (paths []string) {
	now, _ := listItems(c.source) // Past the limits, the rest shows as changed.
	counts := map[item]int{}
	for _, it := range slices.Concat(c.items, now) {
		counts[it]++
	}
	for it, count := range counts {
		if count == 1 && it.mode.IsRegular() {
			paths = append(paths, filepath.ToSlash(it.path))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (c *Copy) original(path string) string { return filepath.Join(c.folder, "original", path) }

// listItems gives a secrets file no size, so its copy is empty: real secrets do not belong in a temporary folder.
func listItems(root string) ([]item, error) {
	s := survey{root: root}
	err := s.list(root, ".", []string{root})
	paths := make([]string, len(s.items))
	for i, it := range s.items {
		paths[i] = filepath.Join(root, it.path)
	}
	secrets := secretfile.Among(paths)
	for i, path := range paths {
		if secrets[path] {
			s.items[i].size = 0
		}
	}
	return s.items, err
}

type survey struct {
	root  string
	items []item
	size  int64
}

func (s *survey) list(folder, relative string, within []string) error {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		it := item{path: filepath.Join(relative, entry.Name()), source: filepath.Join(folder, entry.Name())}
		info, err := os.Stat(it.source)
		if err != nil || IsLeftOut(it.source, info.IsDir()) || !info.IsDir() && !info.Mode().IsRegular() {
			continue
		}
		it.mode, it.modified = info.Mode(), info.ModTime()
		if entry.Type()&fs.ModeSymlink != 0 {
			it.source, _ = filepath.EvalSymlinks(it.source)
			if inside, err := filepath.Rel(s.root, it.source); err == nil && filepath.IsLocal(inside) {
				it.mode = fs.ModeSymlink
				it.target, _ = filepath.Rel(relative, inside)
			} else if slices.ContainsFunc(within, func(above string) bool {
				return strings.HasPrefix(above+string(filepath.Separator), it.source+string(filepath.Separator))
			}) {
				continue // It leads to a folder that holds it.
			}
		}
		if it.mode.IsRegular() {
			it.size = info.Size()
		}
		s.items, s.size = append(s.items, it), s.size+it.size
		if s.size > maxSize || len(s.items) > maxFiles {
			return ErrTooLarge
		}
		if it.mode.IsDir() {
			if err := s.list(it.source, it.path, append(within, it.source)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (it item) write(from, to string) error {
	switch {
	case it.target != "":
		return os.Symlink(it.target, to)
	case it.mode.IsDir():
		return os.Mkdir(to, 0o755)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, io.LimitReader(source, it.size))
	return errors.Join(err, copied.Close(), os.Chmod(to, it.mode.Perm()), os.Chtimes(to, it.modified, it.modified))
}

func (it item) isStill(info fs.FileInfo, path string) bool {
	if it.target != "" {
		target, _ := os.Readlink(path)
		return target == it.target
	}
	return it.mode.IsDir() && info.IsDir() ||
		info.Mode() == it.mode && info.Size() == it.size && info.ModTime().Equal(it.modified)
}

// Fresh returns a folder that holds the toolkit as it was taken, undoing whatever was done there since.
func (c *Copy) Fresh() (string, error) {
	root := filepath.Join(c.folder, "work", c.name)
	return root, c.Restore(root)
}

// Restore makes a folder hold what was taken, and nothing else.
func (c *Copy) Restore(root string) error {
	if err := os.MkdirAll(root, 0o755); err != nil {
		return err
	}
	intact := map[string]bool{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, _ := filepath.Rel(root, path)
		info, err := entry.Info()
		if it, isKnown := c.known[relative]; err == nil && (relative == "." || isKnown && it.isStill(info, path)) {
			intact[relative] = true
			if info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
				return os.Chmod(path, 0o755)
			}
			return nil
		}
		if err := remove(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	for _, listed := range slices.Concat(c.items, c.added) {
		if it, isKnown := c.known[listed.path]; isKnown && !intact[it.path] && err == nil {
			err = it.write(c.original(it.path), filepath.Join(root, it.path))
		}
	}
	return err
}

// Folder is the temporary one that holds the copy.
func (c *Copy) Folder() string { return c.folder }

// Remove deletes the copy.
func (c *Copy) Remove() error { return remove(c.folder) }

// remove also gets into folders that a tool has locked.
func remove(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(inner, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
