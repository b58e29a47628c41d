package yamledit

import (
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"
)

// overlay is a toolkit as it will be once the edited files are written.
type overlay struct {
	disk   fs.FS
	edited fstest.MapFS
}

// Overlay gives a toolkit with some files added or replaced.
func Overlay(disk fs.FS, edited fstest.MapFS) fs.FS { return overlay{disk, edited} }

func (o overlay) Open(name string) (fs.File, error) {
	if o.edited[name] != nil {
		return o.edited.Open(name)
	}
	return o.disk.Open(name)
}

// ReadDir takes a folder that cannot be listed for an empty one.
func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	old, _ := fs.ReadDir(o.disk, name)
	edited, _ := o.edited.ReadDir(name)
	entries := slices.Concat(old, edited)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
