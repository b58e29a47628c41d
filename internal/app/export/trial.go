package export

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/framework"
	"toolkit/spec"
)

// Trial is a fresh export for "toolkit test --as", which puts it in its scratch copy of the toolkit.
type Trial struct {
	// Files holds each text by its path in the toolkit.
	Files map[string]string
	// Wrappers has each tool's wrapper, as its framework's reader sees it. Skipped has the reason for any other tool.
	Wrappers map[*spec.Tool]*spec.Tool
	Skipped  map[*spec.Tool]string
	// Bridge is the file through which the wrappers call.
	Bridge string
	// Scanned is the folder whose files the host runs, or "".
	Scanned string
	// Notes tell of exports on disk that differ from this one.
	Notes []string
}

// mostInOneFile is the number of tools up to which a trial has the very files of an export. Each call imports its
// wrapper anew, so with more tools each has a file to itself.
const mostInOneFile = 20

// NewTrial makes the export of a tree, and writes nothing.
func NewTrial(tree *discover.Tree, root, frameworkName string) (*Trial, error) {
	e, err := Prepare(tree, root, frameworkName, "")
	if err != nil {
		return nil, err
	}
	p := e.plan
	// The copy keeps whatever of the author's is in the usual folder.
	if !p.isScanned() && slices.ContainsFunc(e.Files, func(file File) bool { return file.State == Foreign }) {
		if e, err = Prepare(tree, root, frameworkName, e.Folder+"_trial"); err != nil {
			return nil, err
		}
	}
	trial := &Trial{
		Files: map[string]string{}, Wrappers: map[*spec.Tool]*spec.Tool{}, Skipped: map[*spec.Tool]string{},
		Notes: outdatedExports(tree, e.root, p),
	}
	for _, skip := range e.Skipped {
		trial.Skipped[skip.Tool] = skip.Reason
	}
	for _, file := range e.Files {
		name := relative(e.root, file.Path)
		trial.Files[name] = file.text
		if path.Base(name) == "_bridge.py" {
			trial.Bridge = name
		}
	}
	main := relative(e.root, filepath.Join(e.Folder, p.mainFile()))
	parts := map[string]*plan{main: p}
	if p.isScanned() {
		trial.Scanned = "."
	}
	for i := 1; i < len(p.Tools) && len(p.Tools) > mostInOneFile; i++ {
		part := fmt.Sprintf("%s_%d.py", strings.TrimSuffix(main, ".py"), i)
		if p.isScanned() {
			part = path.Join(path.Dir(trial.Bridge), part)
		}
		parts[part] = newPlan(tree, p.target, relative(filepath.Join(e.root, path.Dir(part)), e.root),
			[]framework.Tool{p.Tools[i].source})
		if trial.Files[part], err = parts[part].renderWrappers(); err != nil {
			return nil, err
		}
	}
	return trial, trial.readWrappers(main, parts)
}

// readWrappers gives each tool the wrapper in its own file, or else the one in the main file.
func (t *Trial) readWrappers(main string, parts map[string]*plan) error {
	for _, file := range slices.Sorted(maps.Keys(parts)) {
		files := fstest.MapFS{
			file: {Data: []byte(unstamped(t.Files[file]))}, path.Join(path.Dir(t.Bridge), "__init__.py"): {},
		}
		read, err := discover.Load(files)
		if err != nil {
			return err
		}
		for _, w := range parts[file].Tools {
			i := slices.IndexFunc(read.Tools,
				func(tool *spec.Tool) bool { return tool.Name == w.Name || tool.ModelName == w.Name })
			if i < 0 {
				return fmt.Errorf("the wrapper of %s cannot be read", w.Name)
			}
			if file != main || t.Wrappers[w.source.Tool] == nil {
				t.Wrappers[w.source.Tool] = read.Tools[i]
			}
		}
	}
	return nil
}

// outdatedExports has a note for each export in the toolkit that a trial would not stand for.
func outdatedExports(tree *discover.Tree, root string, p *plan) (notes []string) {
	name := p.Framework.Name
	for _, m := range tree.Code.Exports {
		if path.Base(m.Path) != p.mainFile() || !strings.Contains(m.File.Text[:min(len(m.File.Text), 100)], markOf(name)) {
			continue
		}
		folder := filepath.Join(root, path.Dir(m.Path))
		if e, err := Prepare(tree, root, name, folder); err == nil && e.Outdated() != nil {
			out := workspace.Relative(folder)
			if path.Dir(m.Path) == usualFolder(tree, p.target) {
				out = ""
			}
			notes = append(notes, fmt.Sprintf("%s; this tests a fresh export, and not that one\nTo renew it: %s",
				strings.Join(e.Outdated(), ", "), Command(name, out)))
		}
	}
	return notes
}
