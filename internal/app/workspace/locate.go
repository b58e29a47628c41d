package workspace

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/baseline"
	"toolkit/spec"
)

// Locate finds the toolkit that holds a folder, FILE.py or FILE.py:SYMBOL, or is NAME/, without reading it.
func Locate(reference string) (*Workspace, error) {
	if isInstalledName(reference) {
		return locateInstalled(reference)
	}
	path, symbol := splitSymbol(reference)
	full, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(full)
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read %s: %v%s", path, errors.Unwrap(err), installedAdvice(path))
	}
	root, err := findRoot(full, info.IsDir())
	if err != nil {
		return nil, err
	}
	part, err := filepath.Rel(root, full)
	if err != nil {
		return nil, err
	}
	if part == spec.FindManifest(os.DirFS(root), ".") {
		part = "."
	}
	w := &Workspace{Root: root, Part: filepath.ToSlash(part), Symbol: symbol}
	return w, w.findInstalled(full)
}

// findRoot gives the nearest folder at or above a path that has a manifest, else the nearest with a lint baseline.
// With neither, a folder is its own root. A file's root is the working directory if it is in there, and otherwise
// the folder above its Python package.
func findRoot(path string, isFolder bool) (string, error) {
	folder := path
	if !isFolder {
		folder = filepath.Dir(path)
	}
	hasBaseline := func(folder string) bool { return exists(folder, baseline.File) }
	if root := cmp.Or(ancestor(folder, HasManifest), ancestor(folder, hasBaseline)); root != "" {
		return root, nil
	}
	if isFolder {
		return folder, nil
	}
	if filepath.IsLocal(Relative(path)) {
		return os.Getwd()
	}
	isOutsidePackage := func(folder string) bool { return !exists(folder, "__init__.py") }
	return cmp.Or(ancestor(folder, isOutsidePackage), folder), nil
}

// HasManifest reports whether a folder has a toolkit.yaml.
func HasManifest(folder string) bool { return spec.FindManifest(os.DirFS(folder), ".") != "" }

// PathInRepository gives a file's path from the root of its Git repository. Outside one it gives the file unchanged.
func PathInRepository(file string) string {
	full, _ := filepath.Abs(file)
	root := ancestor(filepath.Dir(full), func(folder string) bool { return exists(folder, ".git") })
	inside, _ := filepath.Rel(root, full)
	return cmp.Or(filepath.ToSlash(inside), file)
}

// ancestor returns the nearest folder that fits, starting with the folder itself, or "".
func ancestor(folder string, fits func(string) bool) string {
	for ; !fits(folder); folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
	return folder
}

func exists(pathElements ...string) bool {
	_, err := os.Stat(filepath.Join(pathElements...))
	return err == nil
}

// splitSymbol takes FILE.py:SYMBOL apart. A Windows drive's colon is left alone.
func splitSymbol(reference string) (path, symbol string) {
	if file, symbol, found := strings.Cut(reference, ".py:"); found {
		return file + ".py", symbol
	}
	return reference, ""
}

// IsPythonFile reports whether a reference has the form FILE.py or FILE.py:SYMBOL.
func IsPythonFile(reference string) bool {
	path, _ := splitSymbol(reference)
	return strings.HasSuffix(path, ".py")
}
