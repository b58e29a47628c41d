package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/fault"
	"toolkit/internal/shell"
	"toolkit/spec"
)

// workspace is a toolkit on disk, and the part of it that a command was pointed at.
type workspace struct {
	*discover.Tree
	root string
	// part is a file or folder relative to root; "." is all of it.
	part string
}

// locate finds the toolkit that holds a path: the nearest folder at or above it with a manifest.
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
	if found := ancestorWith(root, func(folder string) bool { return spec.FindManifest(os.DirFS(folder), ".") != "" }); found != "" {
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
	path, symbol := splitSymbol(reference)
	w, err := locate(path)
	if err != nil {
		return nil, err
	}
	if symbol != "" {
		return w, w.load(w.part + ":" + symbol)
	}
	if err := w.load(); err != nil || !isPythonFile(w.part) || w.Code.Loaded[w.part] {
		return w, err
	}
	return w, w.load(w.part)
}

func (w *workspace) load(also ...string) (err error) {
	w.Tree, err = discover.Load(os.DirFS(w.root), also...)
	return w.placeError(err)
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

// problems lists the files in the part that could not be read.
func (w *workspace) problems() (lines []string) {
	for _, problem := range w.Code.Problems() {
		if w.covers(problem.File) {
			lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", w.show(problem.File), problem.Line, problem.Column, problem.Message))
		}
	}
	return lines
}

// noTools explains an empty result, and suggests what could be a tool.
func (w *workspace) noTools() error {
	const most = 10
	var message strings.Builder
	fmt.Fprintf(&message, "no tools found in %s", filepath.Join(w.root, w.part))
	section := func(heading string, lines []string) {
		if len(lines) > most {
			lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
		}
		if len(lines) > 0 {
			fmt.Fprintf(&message, "\n%s\n  %s", heading, strings.Join(lines, "\n  "))
		}
	}
	section("These files could not be read:", w.problems())
	var nested, likely []string
	for _, folder := range w.Code.Nested {
		nested = append(nested, w.show(folder))
	}
	section("These folders are toolkits of their own; choose one with -C:", nested)
	for _, function := range w.Code.LikelyTools() {
		if file := function.Scope.Module.Path; w.covers(file) {
			likely = append(likely, "toolkit add "+shell.Quote(w.show(file)+":"+function.Def.Name.ID))
		}
	}
	section("These functions could be tools; adopt one with its command:", likely)
	switch {
	case len(nested)+len(likely)+len(w.problems()) > 0:
	case w.Manifest == nil:
		message.WriteString("\nStart a toolkit with: toolkit new my-tools")
	default:
		message.WriteString("\nWrite one with: toolkit add NAME")
	}
	return fault.New(fault.Usage, "%s", message.String())
}
