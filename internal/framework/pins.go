package framework

import (
	"io/fs"
	"os"
	"path/filepath"

	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
)

// Pin says which version of a package the project that holds a module pins or locks.
func (s *Source) Pin(name string, module *python.Module) pydeps.Pin {
	if s.pins == nil {
		outer, folder := s.repository(s.Files)
		s.pins = pydeps.NewPins(s.Files, outer, folder)
	}
	return s.pins.Of(name, module.Path, module.File.Text)
}

// repository gives the files of the Git repository that the tree is in, and the tree's path there. A lock may be above
// the toolkit. Outside a repository, it gives the whole disk.
func (s *Source) repository(files fs.FS) (fs.FS, string) {
	switch files := files.(type) {
	case interface{ Whole() (fs.FS, string) }:
		return files.Whole()
	case interface{ Unwrap() fs.FS }:
		return s.repository(files.Unwrap())
	}
	if s.Folder == "" {
		return nil, "."
	}
	root := filepath.FromSlash(s.Folder)
	top := root
	for top != filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		top = filepath.Dir(top)
	}
	folder, _ := filepath.Rel(top, root)
	return os.DirFS(top), filepath.ToSlash(folder)
}
