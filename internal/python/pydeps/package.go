package pydeps

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
)

type packaging struct {
	BuildSystem *struct{} `toml:"build-system"`
	Project     struct{ Name string }
	Tool        struct{ Poetry struct{ Name string } }
}

// readPackaging is empty for a file that is missing or broken.
func readPackaging(files fs.FS) (found packaging) {
	text, _ := textfile.Read(files, ProjectFile)
	_ = bounded.UnmarshalTOML(text, &found)
	return found
}

// HasBuildSystem reports whether the project at the top of files is a package, which pip builds and installs.
func HasBuildSystem(files fs.FS) bool { return readPackaging(files).BuildSystem != nil }

// CodeFolders lists the folders in which build backends look for a project's code unless told otherwise: those under
// src, else the one at the top that has the project's name. One with that name comes first.
func CodeFolders(files fs.FS) (folders []string) {
	if !textfile.Exists(files, ProjectFile) {
		return nil
	}
	project := readPackaging(files)
	name := strings.ReplaceAll(Name(cmp.Or(project.Project.Name, project.Tool.Poetry.Name)), "-", "_")
	for _, pattern := range []string{"src/*/__init__.py", "src/*/*/__init__.py", "src/*/*.py", name + "/__init__.py"} {
		found, _ := fs.Glob(files, pattern)
		for _, file := range found {
			folders = append(folders, path.Dir(file))
		}
		if len(folders) > 0 {
			break
		}
	}
	if i := slices.Index(folders, "src/"+name); i > 0 {
		folders[0], folders[i] = folders[i], folders[0]
	}
	return folders
}
