// Package discover reads a source tree into a toolkit, without running any of it.
package discover

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/parallel"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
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
	return loadTree(files, also, func(*source.Code) {})
}

// Amend reads the tree again, and lets edit change its tools before their config is looked for.
// It is for this module's commands; its argument's type is internal and may change.
func (t *Tree) Amend(edit func(*source.Code)) (*Tree, error) {
	return loadTree(t.Code.Files, t.Code.Also, edit)
}

func loadTree(files fs.FS, also []string, edit func(*source.Code)) (*Tree, error) {
	manifest, err := spec.ReadManifest(files, buildinfo.Version)
	if err != nil {
		return nil, err
	}
	settings := cmp.Or(manifest, &spec.Manifest{})
	l, err := newLoader(files, settings)
	if err != nil {
		return nil, err
	}
	var named []spec.ToolEntry
	for _, reference := range also {
		file, symbol, _ := strings.Cut(reference, ".py:")
		named = append(named, spec.ToolEntry{File: strings.TrimSuffix(file, ".py") + ".py", Symbol: symbol})
	}
	l.findMarked(slices.Concat(settings.Tools, named))
	var listed []*spec.Tool
	for _, entry := range settings.Tools {
		tools, err := l.adopt(entry, l.preferred.Function != nil)
		if err != nil {
			return nil, &spec.FileError{File: manifest.File, Line: entry.Line, Message: err.Error()}
		}
		listed = append(listed, tools...)
	}
	for _, entry := range named {
		tools, err := l.adopt(entry, false)
		if err != nil {
			return nil, fault.New(fault.Usage, "%v", err)
		}
		l.code.Adopted = append(l.code.Adopted, tools...)
	}
	l.setAsideUnsupported(listed)
	l.reportUnknownMarkers()
	if len(l.code.Tools) > source.MaxTools {
		return nil, fault.New(fault.Usage, "the toolkit has more than the limit of %d tools\n"+
			"Give its folders a toolkit.yaml each, and work on one at a time.", source.MaxTools)
	}
	l.code.Also = also
	edit(l.code)
	toolkit := &spec.Toolkit{Name: settings.Name, Version: settings.Version, Manifest: manifest}
	l.finish(toolkit)
	markEffects(l.code, settings)
	return &Tree{toolkit, l.code}, nil
}

type toolKey struct{ file, symbol string }

// loader holds the state of one Load.
type loader struct {
	code *source.Code
	// preferred is the manifest's framework, or the default.
	preferred *framework.Framework
	seen      map[toolKey]*spec.Tool
	// marked holds, by file, the tools that a framework's base class, decorator or list marks as such.
	marked map[string][]framework.Tool
	// objects holds, by function, the first marked tool that has its name and another symbol.
	objects map[*python.Function]framework.Tool
	// named holds the files that the author pointed at, which the walk may have skipped.
	named []*python.Module
}

func newLoader(files fs.FS, manifest *spec.Manifest) (*loader, error) {
	preferred := catalog.Find(manifest.Framework)
	if preferred == nil {
		return nil, &spec.FileError{File: manifest.File, Message: fmt.Sprintf(
			"this version cannot read framework %q; it reads: %s", manifest.Framework, strings.Join(catalog.Names(), ", "))}
	}
	paths, nested, err := pythonFiles(files)
	if err != nil {
		return nil, err
	}
	tree := &framework.Source{
		Files: files, Folder: folderOf(files), Project: python.NewProject(files), Preferred: manifest.Framework,
		Inits: map[string]spec.Object{}, Server: manifest.Server,
	}
	var mounts []string
	tree.Project.Exports = map[string][]string{}
	for _, f := range catalog.All {
		mounts = append(mounts, f.Mounts...)
		for name, module := range f.Exports {
			if !strings.Contains(module, ".") {
				tree.Project.Exports[module] = append(tree.Project.Exports[module], name)
			}
		}
	}
	tree.Project.SetLocation(tree.Folder, mounts...)
	modules, exports := source.SplitExports(tree.Preload(paths))
	tree.Modules = withoutTests(modules)
	return &loader{
		code:      &source.Code{Source: tree, Exports: exports, Nested: nested, Loaded: map[string]bool{}},
		preferred: preferred, seen: map[toolKey]*spec.Tool{}, marked: map[string][]framework.Tool{},
		objects: map[*python.Function]framework.Tool{},
	}, nil
}

// folderOf gives the path of the folder that files stands for, or "".
func folderOf(files fs.FS) string {
	if placed, ok := files.(interface{ Place() string }); ok {
		return filepath.ToSlash(placed.Place())
	}
	if layered, ok := files.(interface{ Unwrap() fs.FS }); ok {
		return folderOf(layered.Unwrap())
	}
	// An os.DirFS is a string, and has no method that returns it.
	if value := reflect.ValueOf(files); value.Kind() == reflect.String {
		if folder, err := filepath.Abs(value.String()); err == nil {
			return filepath.ToSlash(folder)
		}
	}
	return ""
}

// findMarked asks each framework for the tools that the source marks.
func (l *loader) findMarked(entries []spec.ToolEntry) {
	for _, entry := range entries {
		l.code.Include(entry.File)
		class, _, _ := strings.Cut(entry.Symbol, ".")
		if entry.Init != nil {
			l.code.Inits[entry.File+":"+class] = entry.Init
		}
	}
	// A function that a framework has made a tool of, under any symbol, is not also a plain one.
	hosted := map[*python.Function]bool{}
	refusedBy := map[*python.Function]string{}
	// These searches run on every core, and the loop below finds their answers cached.
	parallel.Each(len(catalog.All), func(i int) { l.code.Mentions(catalog.All[i].Markers...) })
	for _, f := range catalog.InDiscoveryOrder() {
		if f.Markers != nil && f != l.preferred && !l.code.Mentions(f.Markers...) {
			continue
		}
		for _, function := range functiontools.RefusedBy(f, l.code.Source) {
			refusedBy[function] = f.Title
		}
		for _, tool := range f.Discover(l.code.Source) {
			if l.seen[toolKey{tool.File, tool.Symbol}] != nil || !f.Hosted && hosted[tool.Entry] {
				continue
			}
			if title := refusedBy[tool.Entry]; !f.Hosted && title != "" {
				tool.Remarkf("%s has no decorator, so %s does not take it; it is read as a plain function", tool.Name, title)
				tool.MarkInputUnknown()
			}
			if f.Hosted {
				hosted[tool.Entry] = f.Function != nil || hosted[tool.Entry]
				l.mark(tool)
			}
			if tool.Off == "" {
				l.add([]framework.Tool{tool}, nil)
			} else {
				l.code.Off = append(l.code.Off, tool)
			}
		}
	}
}

func (l *loader) mark(tool framework.Tool) {
	l.marked[tool.File] = append(l.marked[tool.File], tool)
	if tool.Entry == nil || tool.Name != tool.Entry.Def.Name.ID || l.objects[tool.Entry].Tool != nil {
		return
	}
	if tool.Symbol != framework.Symbol(tool.Entry.Scope, tool.Name) {
		l.objects[tool.Entry] = tool
	}
}

// add adds the tools that are new, and returns the toolkit's own copy of each.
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

// finish puts the tools in the toolkit in source order, with their config, and notes which files they load.
func (l *loader) finish(toolkit *spec.Toolkit) {
	code := l.code
	slices.SortStableFunc(code.Tools, func(a, b framework.Tool) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	for _, tool := range code.Tools {
		tool.ImportRoots = code.Project.Module(tool.File).ImportRoots()
		// One entry's arguments serve every tool of its class.
		class, _, _ := strings.Cut(tool.Symbol, ".")
		if tool.Init == nil && catalog.Of(tool.Tool).Hosted {
			tool.Init = code.Inits[tool.File+":"+class]
		}
		l.named = append(l.named, modulesOf(code, tool)...)
		toolkit.Tools = append(toolkit.Tools, tool.Tool)
	}
	for _, gap := range code.Gaps {
		l.named = append(l.named, code.Project.Module(gap.File))
	}
	for _, module := range python.LoadedBy(l.named...) {
		code.Loaded[module.Path] = true
		code.Modules = append(code.Modules, module)
	}
	slices.SortFunc(code.Modules, func(a, b *python.Module) int { return strings.Compare(a.Path, b.Path) })
	code.Modules = slices.Compact(code.Modules)
	// The search for config evaluates constants in tools' bodies. One there that is over a limit is no problem to report.
	refusals := code.Project.Refusals
	attachConfig(toolkit, code)
	code.Project.Refusals = refusals
}

// modulesOf lists a tool's file, and the others that its framework runs before a call.
func modulesOf(code *source.Code, tool framework.Tool) []*python.Module {
	modules := append([]*python.Module{code.Project.Module(tool.File)}, tool.Loads...)
	if entry, _ := startUpOf(code, tool); entry != nil && !slices.Contains(modules, entry) {
		modules = append(modules, entry)
	}
	return modules
}

// startUpOf gives the file and the code that start a tool's server, or nil.
func startUpOf(code *source.Code, tool framework.Tool) (*python.Module, []python.Value) {
	if find := catalog.Of(tool.Tool).StartUp; find != nil {
		return find(code.Source, tool.Tool)
	}
	return nil, nil
}
