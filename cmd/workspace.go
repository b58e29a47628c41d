package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/baseline"
	"toolkit/internal/exec/mcpclient"
	"toolkit/spec"
)

// workspace is a toolkit on disk, and the part of it that a command was pointed at.
type workspace struct {
	*discover.Tree
	root string
	// part is a file or folder relative to root; "." is all of it.
	part string
	// symbol is what followed the colon in FILE.py:SYMBOL.
	symbol string
	// adopted marks a file that is in the tree only because it was named.
	adopted bool
	// installedAs is the name of an installed toolkit, or "".
	installedAs string
	// remote is the server whose tools these are, or nil. They are in a file called part, which is not on disk.
	remote *mcpclient.Client
}

// locate finds the toolkit that holds a path: the nearest folder at or above it with a manifest, else a baseline.
// With none, a folder is its own toolkit, and a file is in the working directory's or its package's.
func locate(path string) (*workspace, error) {
	full, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(full)
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read %s: %v", path, errors.Unwrap(err))
	}
	root := full
	if !info.IsDir() {
		root = filepath.Dir(full)
	}
	found := ancestorWith(root, func(folder string) bool { return spec.FindManifest(os.DirFS(folder), ".") != "" })
	if found != "" {
		root = found
	} else if found := ancestorWith(root, hasBaseline); found != "" {
		root = found
	} else if !info.IsDir() && filepath.IsLocal(relative(full)) {
		root, err = os.Getwd()
	} else if !info.IsDir() {
		root = cmp.Or(ancestorWith(root, func(folder string) bool {
			_, err := os.Stat(filepath.Join(folder, "__init__.py"))
			return err != nil
		}), root)
	}
	part, relErr := filepath.Rel(root, full)
	if part == spec.FindManifest(os.DirFS(root), ".") {
		part = "."
	}
	return &workspace{root: root, part: filepath.ToSlash(part)}, errors.Join(err, relErr)
}

func hasBaseline(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, baseline.File))
	return err == nil
}

func ancestorWith(folder string, fits func(string) bool) string {
	for ; !fits(folder); folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
	return folder
}

// splitSymbol takes FILE.py:SYMBOL apart. A Windows drive's colon is left alone.
func splitSymbol(reference string) (path, symbol string) {
	if file, symbol, found := strings.Cut(reference, ".py:"); found {
		return file + ".py", symbol
	}
	return reference, ""
}

func isPythonFile(reference string) bool {
	path, _ := splitSymbol(reference)
	return strings.HasSuffix(path, ".py")
}

// open reads the toolkit that holds a folder, FILE.py or FILE.py:SYMBOL.
// A file that is not yet part of the toolkit is taken to hold tools.
func open(reference string) (*workspace, error) {
	opened, err := openAll([]string{reference})
	if err != nil {
		return nil, err
	}
	return opened[0], nil
}

// openAll is open for several references. Those in one toolkit share one reading of it.
func openAll(references []string) (opened []*workspace, err error) {
	byRoot := map[string][]*workspace{}
	for _, reference := range references {
		path, symbol := splitSymbol(reference)
		w, err := locate(path)
		if err != nil {
			return nil, err
		}
		w.symbol, opened, byRoot[w.root] = symbol, append(opened, w), append(byRoot[w.root], w)
	}
	for _, w := range opened {
		if w.Tree == nil {
			if err := load(byRoot[w.root]); err != nil {
				return nil, w.placeError(err)
			}
		}
	}
	return opened, nil
}

func load(parts []*workspace) error {
	var also []string
	for _, w := range parts {
		if w.symbol != "" {
			also = append(also, w.part+":"+w.symbol)
		}
	}
	files, named := os.DirFS(parts[0].root), len(also)
	tree, err := discover.Load(files, also...)
	if err != nil {
		return err
	}
	for _, w := range parts {
		w.adopted = isPythonFile(w.part) && !tree.Code.Loaded[w.part]
		if w.adopted {
			also = append(also, w.part)
		}
	}
	if len(also) > named {
		tree, err = discover.Load(files, also...)
	}
	for _, w := range parts {
		w.Tree = tree
	}
	return err
}

// placeError makes the path in a YAML file's error relative to the working directory.
func (w *workspace) placeError(err error) error {
	if mistake, ok := errors.AsType[*spec.FileError](err); ok {
		mistake.File = w.show(mistake.File)
	}
	return err
}

// show gives a file of the toolkit as output names it: relative to the working directory.
func (w *workspace) show(file string) string {
	if w.remote != nil && file == w.part {
		return file
	}
	return filepath.ToSlash(relative(filepath.Join(w.root, file)))
}

func relative(path string) string {
	if here, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(here, path); err == nil {
			return short
		}
	}
	return path
}

// covers reports whether a file is in the part that the command was pointed at.
func (w *workspace) covers(file string) bool {
	return w.part == "." || file == w.part || strings.HasPrefix(file, w.part+"/")
}

func (w *workspace) coveredTools() []*spec.Tool {
	return slices.DeleteFunc(slices.Clone(w.Tools), func(tool *spec.Tool) bool { return !w.covers(tool.File) })
}

// namedTools is coveredTools, or else what FILE.py:SYMBOL names, which the file may only import.
func (w *workspace) namedTools() []*spec.Tool {
	if w.symbol != "" {
		return w.Code.Adopted
	}
	return w.coveredTools()
}

// problems lists the files in the part that could not be read.
func (w *workspace) problems() (lines []string) {
	for _, problem := range w.Code.Problems() {
		if w.covers(problem.File) {
			lines = append(lines,
				fmt.Sprintf("%s:%d:%d: %s", w.show(problem.File), problem.Line, problem.Column, problem.Message))
		}
	}
	return lines
}

// turnedOff lists the tools in the part that the toolkit's own settings leave out, each with its reason.
func (w *workspace) turnedOff() (lines []string) {
	for _, tool := range w.Code.Off {
		if w.covers(tool.File) && !slices.Contains(w.Tools, tool.Tool) {
			lines = append(lines, fmt.Sprintf("%s, as %s", tool.Name, tool.Off))
		}
	}
	return lines
}

// innerProject returns the nearest folder around a file, below the root, that has a dependency list or mocks of its
// own.
func (w *workspace) innerProject(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		for _, sign := range []string{"requirements.txt", "pyproject.toml", "mocks"} {
			if _, err := os.Stat(filepath.Join(w.root, folder, sign)); err == nil {
				return folder
			}
		}
	}
	return ""
}

// openWhole reads the whole toolkit, unless a file is named.
func openWhole(name string) (*workspace, error) {
	if w, _, err := openInstalled(name); w != nil || err != nil {
		return w, err
	} else if isPythonFile(name) {
		return open(name)
	}
	w, err := open(".")
	if err == nil {
		w.part = "."
	}
	return w, err
}
