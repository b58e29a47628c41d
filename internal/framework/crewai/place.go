package crewai

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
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
	item := pyedit.Append(init.File, exports(init), strconv.Quote(draft.Class))
	if text, ok := pyedit.Apply(init.File, append(item, pyedit.Import(init.File, line))...); ok && item != nil {
		placement.Edits = map[*python.Module]string{init: text}
	} else {
		placement.Notes = []string{fmt.Sprintf("%s was not changed: that takes a UTF-8 file whose __all__ is a plain list. "+
			"Export %s there yourself.", init.Path, draft.Class)}
	}
	return placement
}

func exports(module *python.Module) syntax.Expr {
	isAll := func(target syntax.Expr) bool { name, ok := target.(*syntax.Name); return ok && name.ID == "__all__" }
	for _, statement := range slices.Backward(module.File.Body) {
		if assignment, ok := statement.(*syntax.Assign); ok && isAll(assignment.Targets[0]) {
			return assignment.Value
		}
		if assignment, ok := statement.(*syntax.AnnAssign); ok && isAll(assignment.Target) {
			return assignment.Value
		}
	}
	return nil
}
