package discover

import (
	"errors"
	"io/fs"
	"path"
	"slices"
)

var skippedFolders = []string{"test", "tests", "__pycache__", "node_modules", "site-packages"}

// pythonFiles lists the toolkit's own source, and the sub-folders that are toolkits themselves.
func pythonFiles(files fs.FS) (paths, nested []string, err error) {
	var walk func(folder string, ignored ignoreRules) error
	walk = func(folder string, ignored ignoreRules) error {
		entries, err := fs.ReadDir(files, folder)
		if err != nil {
			return err
		}
		has := func(name string) bool {
			return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
		}
		if folder != "." && (has("pyvenv.cfg") || has("conda-meta")) {
			return nil
		}
		if folder != "." && (has("toolkit.yaml") || has("toolkit.yml")) {
			nested = append(nested, folder)
			return nil
		}
		if has(".gitignore") {
			ignored = append(slices.Clip(ignored), readIgnoreRules(files, folder)...)
		}
		for _, entry := range entries {
			name, isFolder := entry.Name(), entry.IsDir()
			if name[0] == '.' || !isFolder && path.Ext(name) != ".py" || isFolder && slices.Contains(skippedFolders, name) {
				continue
			}
			switch full := path.Join(folder, name); {
			case ignored.match(full, isFolder):
			case isFolder:
				// A folder that we may not list, such as a database's volume, holds no tools of the user's.
				if err := walk(full, ignored); err != nil && !errors.Is(err, fs.ErrPermission) {
					return err
				}
			case isOrdinaryFile(files, entry, full):
				paths = append(paths, full)
			}
		}
		return nil
	}
	err = walk(".", nil)
	return paths, nested, err
}

// isOrdinaryFile follows a link to a file. Links to folders are never followed, so cannot loop.
func isOrdinaryFile(files fs.FS, entry fs.DirEntry, full string) bool {
	if entry.Type().IsRegular() {
		return true
	}
	info, err := fs.Stat(files, full)
	return err == nil && info.Mode().IsRegular()
}
