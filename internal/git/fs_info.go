package git

import (
	"io"
	"io/fs"
	"time"
)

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
