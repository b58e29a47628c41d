package installed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

// These limit a copy, since a few Git objects can expand to any number of files.
const (
	maxFiles = 50_000
	maxSize  = 1 << 30
	maxDepth = 64
)

// fileList is what an installed copy will hold. No link is ever written: a link to a file or folder of the repository
// is replaced by its target.
type fileList struct {
	source  *git.FS
	files   map[string]fs.FileMode
	visited int
	size    int64
	// leftOut has the submodules, and the links that lead elsewhere.
	leftOut []string
}

func listFiles(source *git.FS) (*fileList, error) {
	l := &fileList{source: source, files: map[string]fs.FileMode{}}
	top, err := source.Stat(".")
	if err == nil {
		err = l.add(".", []any{top.Sys()})
	}
	if err != nil {
		return nil, fault.New(fault.Refused, "%v\nNothing was installed. "+
			"To take only one folder of the repository, name it with --path.", cmp.Or(errors.Unwrap(err), err))
	}
	return l, nil
}

// add lists a folder. ancestors has the hashes of the folder and those above it, to detect a link that loops.
func (l *fileList) add(folder string, ancestors []any) error {
	entries, err := l.source.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, err := l.source.Stat(name)
		l.visited++
		switch {
		case l.visited > maxFiles || l.size > maxSize || len(ancestors) > maxDepth:
			return fmt.Errorf("it is beyond the limits of %d files, %d GB and %d levels of folders", maxFiles,
				maxSize>>30, maxDepth)
		case entry.Name() == ".venv" || entry.Name() == "__pycache__":
			// These come from the author's machine, and would run in place of the source that was checked.
		case errors.Is(err, fs.ErrNotExist) || err == nil && slices.Contains(ancestors, info.Sys()):
			l.leftOut = append(l.leftOut, name)
		case err != nil:
			return err
		case info.IsDir():
			if err := l.add(name, append(slices.Clip(ancestors), info.Sys())); err != nil {
				return err
			}
		case info.Size() > git.MaxFileSize:
			return fmt.Errorf("%s is larger than the limit of %d MB", name, git.MaxFileSize>>20)
		default:
			l.files[name] = info.Mode().Perm()
			l.size += info.Size()
		}
	}
	return nil
}

// write goes through an os.Root, so the system itself keeps each path within the folder.
func (l *fileList) write(ctx context.Context, folder string) error {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, mode := range l.files {
		content, err := l.source.ReadFile(name)
		if err == nil {
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, content, mode), ctx.Err())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
