package git

import (
	"io/fs"
	"path"
)

// Walker goes through the files of many commits, and comes to each version of a file once.
type Walker struct {
	source *commit
	// seen has entries whose Name is a whole path.
	seen map[treeEntry]bool
}

// File is a regular file of a commit. Its Path is from the top.
type File struct {
	fs.FileInfo
	Path string
	Read func() ([]byte, error)
}

// NewWalker walks any commit of the repository that the files are from.
func NewWalker(files *FS) *Walker { return &Walker{files.commit, map[treeEntry]bool{}} }

// Walk visits the files of a commit that no earlier walk has come to. It follows no link.
func (w *Walker) Walk(commit string, visit func(File) error) error {
	return w.walk(".", treeEntry{".", commit, fs.ModeDir}, visit)
}

func (w *Walker) walk(folder string, tree treeEntry, visit func(File) error) error {
	w.source.mutex.Lock()
	entries, err := w.source.store.entries(tree.Hash)
	w.source.mutex.Unlock()
	for i := 0; i < len(entries) && err == nil; i++ {
		entry, name := entries[i], path.Join(folder, entries[i].Name)
		placed := treeEntry{name, entry.Hash, entry.Mode}
		if w.seen[placed] {
			continue
		}
		w.seen[placed] = true
		if entry.Mode.IsDir() {
			err = w.walk(name, entry, visit)
		} else if entry.Mode.IsRegular() {
			err = visit(File{fileInfo{entry, w.source}, name, func() ([]byte, error) { return w.read(entry) }})
		}
	}
	return err
}

func (w *Walker) read(file treeEntry) ([]byte, error) {
	w.source.mutex.Lock()
	defer w.source.mutex.Unlock()
	return w.source.read(file)
}
