// Package python gives meaning to parsed source without running it: it resolves names and
// imports across a tree's files, follows inheritance and folds constants. It knows no framework.
package python

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"toolkit/internal/base/heap"
	"toolkit/internal/base/parallel"
	"toolkit/internal/python/syntax"
)

// Project is a tree of Python files. Only Preload works in parallel; nothing else is safe to share.
type Project struct {
	files   fs.FS
	modules map[string]*Module
	stats   map[string]fs.FileInfo
	// These cache the methods importModule, importable, rootsOf and modulesMountedAs.
	sources     map[importPath]Value
	importables map[string]Value
	importRoots map[string][]string
	mounted     map[External][]*Module
	// folder is the tree's own path, and mounts are the dotted names under which it can import itself.
	folder string
	mounts []string
	// Exports has, by a library's top-level module, names that tell it from a module of the tree that is called the same.
	Exports map[string][]string

	depth       int // of the calls of Eval under way
	aliasReads  int // of names that come from a type statement
	foldedBytes int
	largeWeight atomic.Int64 // of the large files that are parsed
	// Refusals lists the constants that were too large to fold.
	Refusals []Refusal
}

// Refusal is a place where folding hit a limit.
type Refusal struct {
	Module *Module
	syntax.Error
}

// Module is one file.
type Module struct {
	Path string
	File *syntax.File
	// Err is set when the file could not be read. The module is then empty.
	Err *syntax.Error

	project              *Project
	folder               string
	scope                *Scope
	imports              []*Module
	importSet            map[*Module]bool
	branches             map[*syntax.Stmt][]syntax.Stmt
	importStatements     []ImportStatement
	importStatementsOnce sync.Once
	// weight is 0 unless the file is large. isCrowdedOut is set if the tree had no room for it.
	weight       int
	isCrowdedOut bool
	// inStarSearch breaks cycles of star imports.
	inStarSearch bool
}

// NewProject reads modules from files as they are asked for.
func NewProject(files fs.FS) *Project {
	return &Project{files: files, modules: map[string]*Module{}}
}

// SetLocation gives the tree's path, with forward slashes. The tree can then import itself by the names of the folders
// above it, and as any of the packages, in which * is any name.
func (p *Project) SetLocation(folder string, packages ...string) {
	p.folder = folder
	parts := strings.Split(folder, "/")
	for i := range parts {
		p.mounts = append(p.mounts, strings.Join(parts[i:], "."))
	}
	p.mounts = append(p.mounts, packages...)
}

// From this many files on, preparing the heap takes less time than it saves.
const manyFiles = 150

// Preload parses the files, binds their top-level names and lists their imports, on all cores. It returns them in the
// same order. Each of study is called with a file's position and its module, while that is still in the core's cache,
// and may read only syntax.
func (p *Project) Preload(paths []string, study ...func(int, *Module)) []*Module {
	if len(paths) >= manyFiles {
		heap.ExpectGrowth()
	}
	modules := make([]*Module, len(paths))
	add := func(i int, module *Module) {
		module.Scope()
		module.ImportStatements()
		for _, read := range study {
			read(i, module)
		}
		modules[i] = module
	}
	parallel.Each(len(paths), func(i int) {
		module := p.modules[paths[i]]
		if module == nil {
			module = p.parse(paths[i])
		}
		add(i, module)
	})
	p.settleLargeFiles(modules, add)
	for _, module := range modules {
		p.modules[module.Path] = module
	}
	return modules
}

// Module returns the file at a slash-separated path, or nil if there is none.
func (p *Project) Module(path string) *Module {
	if p.modules[path] == nil {
		if info := p.stat(path); info == nil || !info.Mode().IsRegular() {
			return nil
		}
		p.modules[path] = p.parse(path)
	}
	return p.modules[path]
}

func (p *Project) stat(name string) fs.FileInfo {
	return cached(&p.stats, name, func() (info fs.FileInfo) {
		// Most imports are of outside packages, so one missing folder answers for many paths.
		if folder := path.Dir(name); folder == "." || folder == name || p.stat(folder) != nil {
			info, _ = fs.Stat(p.files, name)
		}
		return info
	})
}

// readBuffers are reused, which is safe because parsing copies the text.
var readBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (p *Project) parse(file string) *Module {
	source := readBuffers.Get().(*bytes.Buffer)
	defer readBuffers.Put(source)
	source.Reset()
	module := &Module{Path: file, project: p, folder: path.Dir(file)}
	if err := p.read(file, source); err != nil {
		module.File = &syntax.File{}
		module.Err = &syntax.Error{Message: fmt.Sprintf("the file cannot be read: %v", err)}
		return module
	}
	if source.Len() >= largeFile {
		p.parseLarge(module, source.Bytes())
	} else {
		module.File, module.Err = syntax.Parse(source.Bytes())
	}
	return module
}

// read stops just past the size limit, so that a huge file costs nothing.
func (p *Project) read(path string, into *bytes.Buffer) error {
	file, err := p.files.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = into.ReadFrom(io.LimitReader(file, syntax.MaxFileSize+1))
	return err
}

// Scope returns the module's top-level names.
func (m *Module) Scope() *Scope {
	if m.scope == nil {
		m.scope = newScope(m, nil, nil, m.File.Body)
	}
	return m.scope
}

// Branches lists the if and try statements of a whole block of the module, which may be thousands long.
func (m *Module) Branches(block []syntax.Stmt) []syntax.Stmt {
	if len(block) == 0 {
		return nil
	}
	return cached(&m.branches, &block[0], func() (found []syntax.Stmt) {
		for _, statement := range block {
			switch statement.(type) {
			case *syntax.If, *syntax.Try:
				found = append(found, statement)
			}
		}
		return found
	})
}
