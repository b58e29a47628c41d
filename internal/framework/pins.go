package framework

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
)

// Pin says which version of a package the project that holds a module pins or locks.
func (s *Source) Pin(name string, module *python.Module) pydeps.Pin {
	if s.pins == nil {
		s.pins = pydeps.NewPins(s.Files, s.outer(s.Files))
	}
	return s.pins.Of(name, module.Path, module.File.Text)
}

// outer gives the Git repository that the tree is in, since a lock may be above the toolkit, or else the whole disk.
func (s *Source) outer(files fs.FS) pydeps.Outer {
	switch files := files.(type) {
	case interface{ Whole() (fs.FS, string) }:
		commit, folder := files.Whole()
		return pydeps.Outer{Files: commit, Folder: folder, IsRepository: true}
	case interface{ Unwrap() fs.FS }:
		return s.outer(files.Unwrap())
	}
	if s.Folder == "" {
		return pydeps.Outer{}
	}
	root := filepath.FromSlash(s.Folder)
	top := root
	for !isRepository(top) && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	folder, _ := filepath.Rel(top, root)
	return pydeps.Outer{Files: os.DirFS(top), Folder: filepath.ToSlash(folder), IsRepository: isRepository(top)}
}

// isRepository is false for the home folder, whose repository holds dotfiles and is no project.
func isRepository(folder string) bool {
	home, _ := os.UserHomeDir()
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil && folder != home
}

// Older says how a framework's package differs, before a release, from what the reader knows.
type Older struct{ Package, Before, Difference string }

// Caveat is what to say of a tool whose project uses such a version. It is "" for any other.
func (o Older) Caveat(source *Source, tool Tool) string {
	module := source.Project.Module(tool.File)
	if o.Package == "" || module == nil {
		return ""
	}
	pin := source.Pin(o.Package, module)
	if pin.AtLeast(o.Before) {
		return ""
	}
	return fmt.Sprintf("this is what %s sends from %s on, but the project has %s; before %s, %s",
		o.Package, o.Before, pin, o.Before, o.Difference)
}
