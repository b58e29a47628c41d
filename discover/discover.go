// Package discover reads a source tree into a toolkit, without running any of it.
package discover

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"toolkit/internal/buildinfo"
	"toolkit/internal/fault"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/source"
	"toolkit/spec"
)

// Tree is a toolkit and the code behind it.
type Tree struct {
	*spec.Toolkit
	// Code is for this module's other packages; its type is internal and may change.
	Code *source.Code
}

// Load reads the toolkit at the root of files. Each of also, FILE.py or FILE.py:SYMBOL,
// is taken as a tool in addition to those that are marked as tools or listed in the manifest.
// A file that does not parse is not an error; lint reports it.
func Load(files fs.FS, also ...string) (*Tree, error) {
	manifest, err := spec.ReadManifest(files, buildinfo.Version)
	if err != nil {
		return nil, err
	}
	l := &loader{toolkit: &spec.Toolkit{Manifest: manifest}, preferred: frameworks[0], seen: map[toolKey]*spec.Tool{}}
	paths, nested, err := pythonFiles(files)
	if err != nil {
		return nil, err
	}
	project := python.NewProject(files)
	l.code = &source.Code{Files: files, Project: project, Modules: project.Preload(paths), Nested: nested, Loaded: map[string]bool{}}
	if manifest != nil {
		if err := l.applyManifest(manifest); err != nil {
			return nil, err
		}
	}
	for _, module := range l.code.Modules {
		for _, f := range frameworks {
			l.add(f.Discover(module), nil)
		}
	}
	for _, reference := range also {
		file, symbol, _ := strings.Cut(reference, ".py:")
		tools, err := l.adopt(spec.ToolEntry{File: strings.TrimSuffix(file, ".py") + ".py", Symbol: symbol})
		if err != nil {
			return nil, fault.New(fault.Usage, "%v", err)
		}
		l.code.Adopted = append(l.code.Adopted, tools...)
	}
	l.finish()
	return &Tree{l.toolkit, l.code}, nil
}

type toolKey struct{ file, symbol string }

type loader struct {
	toolkit   *spec.Toolkit
	code      *source.Code
	preferred framework.Framework
	seen      map[toolKey]*spec.Tool
	// named holds the files that the author pointed at, which the walk may have skipped.
	named []*python.Module
}

func (l *loader) applyManifest(manifest *spec.Manifest) error {
	l.toolkit.Name, l.toolkit.Version = manifest.Name, manifest.Version
	var known []string
	for _, f := range frameworks {
		if known = append(known, f.Name); f.Name == manifest.Framework {
			l.preferred = f
		}
	}
	if manifest.Framework != "" && l.preferred.Name != manifest.Framework {
		return &spec.FileError{File: manifest.File, Message: fmt.Sprintf(
			"this version cannot read framework %q; it reads: %s", manifest.Framework, strings.Join(known, ", "))}
	}
	for _, entry := range manifest.Tools {
		if _, err := l.adopt(entry); err != nil {
			return &spec.FileError{File: manifest.File, Line: entry.Line, Message: err.Error()}
		}
	}
	return nil
}

func (l *loader) adopt(entry spec.ToolEntry) ([]*spec.Tool, error) {
	module := l.code.Project.Module(entry.File)
	if module == nil {
		return nil, fmt.Errorf("there is no file %s; check the path, which starts at the toolkit's folder", entry.File)
	}
	l.named = append(l.named, module)
	tools, err := l.preferred.Adopt(module, entry.Symbol)
	if err != nil && slices.ContainsFunc(loadedBy(module), func(m *python.Module) bool { return m.Err != nil }) {
		return nil, nil // The symbol may be in the file that does not parse, which is the thing to report.
	}
	return l.add(tools, entry.Init), err
}

// add keeps one of each tool, and returns those that were kept for the ones given.
func (l *loader) add(tools []framework.Tool, init spec.Object) (kept []*spec.Tool) {
	for _, tool := range tools {
		key := toolKey{tool.File, tool.Symbol}
		if l.seen[key] == nil {
			l.seen[key] = tool.Tool
			l.code.Tools = append(l.code.Tools, tool)
		}
		if init != nil {
			l.seen[key].Init = init
		}
		kept = append(kept, l.seen[key])
	}
	return kept
}

func (l *loader) finish() {
	code := l.code
	slices.SortStableFunc(code.Tools, func(a, b framework.Tool) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	for _, tool := range code.Tools {
		module := code.Project.Module(tool.File)
		tool.ImportRoots = module.ImportRoots()
		l.named = append(l.named, module)
		l.toolkit.Tools = append(l.toolkit.Tools, tool.Tool)
	}
	for _, module := range loadedBy(l.named...) {
		code.Loaded[module.Path] = true
		code.Modules = append(code.Modules, module)
	}
	slices.SortFunc(code.Modules, func(a, b *python.Module) int { return strings.Compare(a.Path, b.Path) })
	code.Modules = slices.Compact(code.Modules)
	// The search for config looks at every constant in a tool's body. A large one there is only data.
	refusals := code.Project.Refusals
	attachConfig(l.toolkit, code)
	code.Project.Refusals = refusals
}

// loadedBy lists the modules and all that importing them runs.
func loadedBy(modules ...*python.Module) (loaded []*python.Module) {
	seen := map[*python.Module]bool{}
	for queue := slices.Clone(modules); len(queue) > 0; queue = queue[1:] {
		if module := queue[0]; !seen[module] {
			seen[module] = true
			loaded, queue = append(loaded, module), append(queue, module.Imports()...)
		}
	}
	return loaded
}
