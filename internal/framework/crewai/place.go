package crewai

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
)

// place exports the new class too, since "crewai tool publish" finds tools through __all__.
func place(source *framework.Source, draft framework.Draft) framework.Placement {
	packages, _ := fs.Glob(source.Files, "src/*/__init__.py")
	folder := cmp.Or(draft.Beside, path.Dir(append(packages, ".")[0]))
	placement := framework.Placement{File: path.Join(folder, draft.Name+"_tool.py")}
	init := source.Project.Module(path.Join(folder, "__init__.py"))
	if init == nil {
		return placement
	}
	if _, declared, _ := init.All(); !declared && init.Err == nil {
		return placement
	}
	line := fmt.Sprintf("from .%s_tool import %s", draft.Name, draft.Class)
	item := pyedit.Append(init.File, framework.AssignedAtTop(init, "__all__"), strconv.Quote(draft.Class))
	text, ok := pyedit.Apply(init.File, append(item, pyedit.Import(init.File, line))...)
	if ok && item != nil {
		placement.Edits = map[*python.Module]string{init: text}
	} else {
		placement.Notes = []string{fmt.Sprintf("%s was not changed: that takes a UTF-8 file whose __all__ is a plain list. "+
			"Export %s there yourself.", init.Path, draft.Class)}
	}
	return placement
}
