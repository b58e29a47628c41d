package git

import (
	"context"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// objectStore reads Git objects with go-git, and with the git program where that fails. Either may be nil.
type objectStore struct {
	storage  storer.EncodedObjectStorer
	fallback *cli
}

// treeEntry is one name in a tree. Its mode has ModeDir, ModeSymlink, or ModeIrregular for a submodule.
type treeEntry struct {
	Name, Hash string
	Mode       fs.FileMode
}

var modes = map[filemode.FileMode]fs.FileMode{
	filemode.Dir: fs.ModeDir | 0o755, filemode.Executable: 0o755, filemode.Symlink: fs.ModeSymlink,
	filemode.Submodule: fs.ModeIrregular, filemode.Regular: 0o644, filemode.Deprecated: 0o644,
}

func (o objectStore) tree(hash plumbing.Hash) (*object.Tree, error) {
	if o.storage == nil {
		return nil, plumbing.ErrObjectNotFound
	}
	if commit, err := object.GetCommit(o.storage, hash); err == nil {
		hash = commit.TreeHash
	}
	return object.GetTree(o.storage, hash)
}

// entries lists a tree, or the top tree of a commit.
func (o objectStore) entries(hash string) (entries []treeEntry, err error) {
	tree, err := o.tree(plumbing.NewHash(hash))
	if err == nil {
		for _, entry := range tree.Entries {
			entries = append(entries, treeEntry{entry.Name, entry.Hash.String(), modes[entry.Mode]})
		}
	}
	if err == nil || o.fallback == nil {
		return entries, err
	}
	listing, err := o.fallback.run("ls-tree", "--full-tree", "-z", hash)
	for line := range strings.SplitSeq(listing, "\x00") {
		facts, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(facts); len(fields) == 3 {
			mode, _ := filemode.New(fields[0])
			entries = append(entries, treeEntry{name, fields[2], modes[mode]})
		}
	}
	return entries, err
}

func (o objectStore) size(hash string) (size int64, err error) {
	if o.storage != nil {
		if size, err = o.storage.EncodedObjectSize(plumbing.NewHash(hash)); err == nil || o.fallback == nil {
			return size, err
		}
	}
	text, err := o.fallback.run("cat-file", "-s", hash)
	size, _ = strconv.ParseInt(text, 10, 64)
	return size, err
}

func (o objectStore) blob(hash string) ([]byte, error) {
	if o.storage != nil {
		if content, err := o.storedBlob(plumbing.NewHash(hash)); err == nil || o.fallback == nil {
			return content, err
		}
	}
	return o.fallback.output(context.Background(), "cat-file", "blob", hash)
}

func (o objectStore) storedBlob(hash plumbing.Hash) ([]byte, error) {
	blob, err := object.GetBlob(o.storage, hash)
	if err != nil {
		return nil, err
	}
	reader, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	return io.ReadAll(reader)
}
