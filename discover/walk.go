package discover

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"toolkit/internal/base/parallel"
)

var skippedFolders = []string{"test", "tests", "__pycache__", "node_modules", "site-packages"}

// pythonFiles lists the toolkit's own source, and the sub-folders that are toolkits themselves.
func pythonFiles(files fs.FS) (paths, nested []string, err error) {
	root := &listing{folder: "."}
	for level := []*listing{root}; len(level) > 0; {
		level = slices.Concat(parallel.Map(level, func(l *listing) []*listing { return l.read(files) })...)
	}
	var gather func(*listing) error
	gather = func(l *listing) error {
		if l.isToolkit {
			nested = append(nested, l.folder)
		}
		for _, item := range l.items {
			if item.inside == nil {
				paths = append(paths, item.path)
				continue
			}
			// A folder that we may not list, such as a database's volume, holds no tools of the user's.
			if err := gather(item.inside); err != nil && !errors.Is(err, fs.ErrPermission) {
				return err
			}
		}
		return l.err
	}
	err = gather(root)
	return paths, nested, err
}

// listing is one folder's source files and sub-folders, by name.
type listing struct {
	folder    string
	ignored   ignoreRules
	items     []listedItem
	isToolkit bool
	err       error
}

type listedItem struct {
	path string
	// inside is nil for a file.
	inside *listing
}

// read fills the listing, and returns its sub-folders, which are yet to be read.
func (l *listing) read(files fs.FS) (below []*listing) {
	entries, err := fs.ReadDir(files, l.folder)
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	l.err = err
	if err != nil || l.folder != "." && (has("pyvenv.cfg") || has("conda-meta")) {
		return nil
	}
	l.isToolkit = l.folder != "." && (has("toolkit.yaml") || has("toolkit.yml"))
	if l.isToolkit {
		return nil
	}
	if has(".gitignore") {
		l.ignored = append(slices.Clip(l.ignored), readIgnoreRules(files, l.folder)...)
	}
	for _, entry := range entries {
		name, isFolder := entry.Name(), entry.IsDir()
		if name[0] == '.' || !isFolder && path.Ext(name) != ".py" || isFolder && slices.Contains(skippedFolders, name) {
			continue
		}
		switch full := path.Join(l.folder, name); {
		case l.ignored.match(full, isFolder):
		case isFolder:
			inside := &listing{folder: full, ignored: l.ignored}
			l.items, below = append(l.items, listedItem{full, inside}), append(below, inside)
		case isOrdinaryFile(files, entry, full):
			l.items = append(l.items, listedItem{path: full})
		}
	}
	return below
}

// isOrdinaryFile follows a link to a file. Links to folders are never followed, so cannot loop.
func isOrdinaryFile(files fs.FS, entry fs.DirEntry, full string) bool {
	if entry.Type().IsRegular() {
		return true
	}
	info, err := fs.Stat(files, full)
	return err == nil && info.Mode().IsRegular()
}
