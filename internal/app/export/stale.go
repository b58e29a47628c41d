package export

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/framework/source"
)

// StaleNotes has a note for each export in the toolkit at root that is out of date, with the command that renews it.
// A toolkit that cannot be read has none.
func StaleNotes(root string) (notes []string) {
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil
	}
	for _, file := range tree.Code.Exports {
		if found, command := outdated(tree, root, file); found != "" {
			notes = append(notes, fmt.Sprintf("%s\nTo renew the export: %s", found, command))
		}
	}
	return notes
}

// outdated says how the export that has this file of wrappers differs from a fresh one, and how to renew it.
func outdated(tree *discover.Tree, root string, file source.Export) (found, command string) {
	if !file.HasWrappers || !slices.Contains(Frameworks(), file.Framework) {
		return "", ""
	}
	folder := filepath.Join(root, path.Dir(file.Path))
	e, err := Prepare(tree, root, file.Framework, folder)
	if err != nil {
		return "", ""
	}
	out := workspace.Relative(folder)
	if path.Dir(file.Path) == usualFolder(tree, e.plan.target) {
		out = ""
	}
	return strings.Join(e.Outdated(), ", "), Command(file.Framework, out)
}
