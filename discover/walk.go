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
	// Each level of folders is read in parallel, and the files are then gathered in order of name.
	root := &listing{path: "."}
	for level := []*listing{root}; len(level) > 0; {
		level = slices.Concat(parallel.Map(level, func(l *listing) []*listing { return l.read(files) })...)
	}
	var gather func(*listing) error
	gather = func(l *listing) error {
		if l.isToolkit {
			nested = append(nested, l.path)
		}
		if l.isFile {
			paths = append(paths, l.path)
		}
		for _, child := range l.children {
			// A folder that we may not list, such as a database's volume, holds no tools of the user's.
			if err := gather(child); err != nil && !errors.Is(err, fs.ErrPermission) {
				return err
			}
		}
		return l.err
	}
	err = gather(root)
	return paths, nested, err
}

// listing is a source file, or a folder with the source files and folders in it.
type listing struct {
	path              string
	isFile, isToolkit bool
	ignored           ignoreRules
	children          []*listing
	err               error
}

// read fills the listing, and returns its sub-folders, which are yet to be read.
func (l *listing) read(files fs.FS) (below []*listing) {
	entries, err := fs.ReadDir(files, l.path)
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	l.err = err
	if err != nil || l.path != "." && (has("pyvenv.cfg") || has("conda-meta")) {
		return nil
	}
	l.isToolkit = l.path != "." && (has("toolkit.yaml") || has("toolkit.yml"))
	if l.isToolkit {
		return nil
	}
	if has(".gitignore") {
		l.ignored = append(slices.Clip(l.ignored), readIgnoreRules(files, l.path)...)
	}
	for _, entry := range entries {
		name, isFolder := entry.Name(), entry.IsDir()
		if name[0] == '.' || !isFolder && path.Ext(name) != ".py" || isFolder && slices.Contains(skippedFolders, name) {
			continue
		}
		child := &listing{path: path.Join(l.path, name), isFile: !isFolder, ignored: l.ignored}
		if l.ignored.match(child.path, isFolder) || child.isFile && !isOrdinaryFile(files, entry, child.path) {
			continue
		}
		l.children = append(l.children, child)
		if isFolder {
			below = append(below, child)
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
