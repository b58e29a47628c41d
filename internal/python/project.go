// Package python gives meaning to parsed source without running it: it resolves names and
// imports across a tree's files, follows inheritance and folds constants. It knows no framework.
package python

import (
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"sync"

	"toolkit/internal/python/syntax"
)

// Project is a tree of Python files. Only Preload works in parallel; nothing else is safe to share.
type Project struct {
	files   fs.FS
	modules map[string]*Module
	stats   map[string]fs.FileInfo
	folder  string
	mounts  []string

	depth       int
	foldedBytes int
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

	project *Project
	scope   *Scope
	imports []*Module
	// searching breaks cycles of star imports.
	searching bool
}

// NewProject reads modules from files as they are asked for.
func NewProject(files fs.FS) *Project {
	return &Project{files: files, modules: map[string]*Module{}, stats: map[string]fs.FileInfo{}}
}

// Place says where the tree is, as a path with forward slashes, so that it can import itself by
// the names of the folders above it. It can also do so under each of the packages, in which * is any name.
func (p *Project) Place(folder string, packages ...string) {
	p.folder, p.mounts = folder, nil
	parts := strings.Split(folder, "/")
	for i := range parts {
		p.mounts = append(p.mounts, strings.Join(parts[i:], "."))
	}
	p.mounts = append(p.mounts, packages...)
}

// Preload parses the files on all cores and returns them in the same order.
func (p *Project) Preload(paths []string) []*Module {
	modules := make([]*Module, len(paths))
	queue := make(chan int, len(paths))
	for i := range paths {
		queue <- i
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(paths)) {
		workers.Go(func() {
			for i := range queue {
				if modules[i] = p.modules[paths[i]]; modules[i] == nil {
					modules[i] = p.parse(paths[i])
				}
			}
		})
	}
	workers.Wait()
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

func (p *Project) stat(path string) fs.FileInfo {
	info, known := p.stats[path]
	if !known {
		info, _ = fs.Stat(p.files, path)
		p.stats[path] = info
	}
	return info
}

func (p *Project) parse(path string) *Module {
	module := &Module{Path: path, project: p}
	if source, err := p.read(path); err != nil {
		module.File, module.Err = &syntax.File{}, &syntax.Error{Message: fmt.Sprintf("the file cannot be read: %v", err)}
	} else {
		module.File, module.Err = syntax.Parse(source)
	}
	return module
}

// read stops just past the size limit, so that a huge file costs nothing.
func (p *Project) read(path string) ([]byte, error) {
	file, err := p.files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	source := make([]byte, min(info.Size(), syntax.MaxFileSize+1))
	_, err = io.ReadFull(file, source)
	return source, err
}

// Scope returns the module's top-level names.
func (m *Module) Scope() *Scope {
	if m.scope == nil {
		m.scope = newScope(m, nil, nil, m.File.Body)
	}
	return m.scope
}
