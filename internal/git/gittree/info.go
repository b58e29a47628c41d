package gittree

import (
	"io"
	"io/fs"
	"time"
)

type info struct {
	entry  Entry
	commit *commit
}

func (i info) Name() string       { return i.entry.Name }
func (i info) Mode() fs.FileMode  { return i.entry.Mode }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.entry.Mode.IsDir() }
func (i info) Sys() any           { return i.entry.Hash }

// Size is 0 if the object cannot be read, which reading it then tells.
func (i info) Size() (size int64) {
	if i.entry.Mode.IsRegular() {
		i.commit.mutex.Lock()
		defer i.commit.mutex.Unlock()
		size, _ = i.commit.store.Size(i.entry.Hash)
	}
	return size
}

type file struct {
	io.Reader
	info fs.FileInfo
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (file) Close() error                 { return nil }
