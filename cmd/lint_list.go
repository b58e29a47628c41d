package cmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/baseline"
	"toolkit/internal/buildinfo"
	"toolkit/internal/toollist"
	"toolkit/spec"
)

func isToolList(path string) bool {
	return slices.Contains([]string{".json", ".jsonl"}, strings.ToLower(filepath.Ext(path))) && filepath.Base(path) != baseline.File
}

// openToolList reads a JSON list, with the lint settings of the toolkit that it is in.
func openToolList(path string) (*workspace, error) {
	w, err := locate(path)
	if err != nil {
		return nil, err
	}
	files := os.DirFS(w.root)
	toolkit, code, err := toollist.Read(files, w.part, w.show(w.part))
	if err != nil {
		return nil, err
	}
	w.Tree = &discover.Tree{Toolkit: toolkit, Code: code}
	toolkit.Manifest, err = spec.ReadManifest(files, buildinfo.Version)
	return w, w.placeError(err)
}
