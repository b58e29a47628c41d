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
	"toolkit/internal/base/fault"
	"toolkit/internal/framework"
	"toolkit/spec"
)

// Trial is the export that "toolkit test --as" puts in its scratch copy of the toolkit. It is fresh, unless the one in
// the usual folder was edited by hand: a new export would not replace that, so it is what an agent runs.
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
	// Notes tell of edited files, and of exports on disk that differ from this one.
	Notes []string

	target target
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
		target: p.target,
	}
	for _, skip := range e.Skipped {
		trial.Skipped[skip.Tool] = skip.Reason
	}
	isEdited := slices.ContainsFunc(e.Files, func(file File) bool { return file.State == Edited })
	for _, file := range e.Files {
		name := relative(e.root, file.Path)
		trial.Files[name] = file.text
		if isEdited && file.onDisk != nil {
			trial.Files[name] = string(file.onDisk)
		}
		if path.Base(name) == "_bridge.py" {
			trial.Bridge = name
		}
	}
	main := relative(e.root, filepath.Join(e.Folder, p.mainFile()))
	for _, file := range tree.Code.Exports {
		if file.Framework != frameworkName {
			continue
		}
		switch found, command := outdated(tree, e.root, file); {
		case isEdited && file.Path == main:
			trial.Notes = append(trial.Notes, found+"; this tests that export as it is")
		case found != "":
			trial.Notes = append(trial.Notes,
				fmt.Sprintf("%s; this tests a fresh export, and not that one\nTo renew it: %s", found, command))
		}
	}
	parts := map[string]*plan{main: p}
	if p.isScanned() {
		trial.Scanned = "."
	}
	for i := 1; i < len(p.Tools) && len(p.Tools) > mostInOneFile && !isEdited; i++ {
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
				return fault.New(fault.Usage, "%s has no wrapper for %s that can be read\nDelete it, and export again.", file,
					w.Name)
			}
			read.Tools[i].Recipe = read.Tools[i].Recipe.With("as_text", w.asText)
			if file != main || t.Wrappers[w.source.Tool] == nil {
				t.Wrappers[w.source.Tool] = read.Tools[i]
			}
		}
	}
	return nil
}
