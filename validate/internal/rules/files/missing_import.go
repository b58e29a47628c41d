package files

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// addImport gives the edit that imports a name from its home or, with no home, as a module. An import that fails would
// take the file's working tools with it, and the wrong one would hide the fault, so there is no edit in any doubt.
func addImport(p *lint.Pass, module *python.Module, name python.Unbound, home string) []pyedit.Edit {
	top, _, _ := strings.Cut(cmp.Or(home, name.ID), ".")
	isHidden := python.IsStandardModule(top) && p.Exists(path.Join(path.Dir(module.Path), top+".py"))
	if isHidden || !isInstalled(p, module, top) || mayBeVariable(module, name, home) ||
		home != "" && hasOtherMeaning(p, module, name.ID, top) {
		return nil
	}
	if edits, ok := astutil.Importing(module.Scope(), name, home, name.ID); ok {
		return edits
	}
	return nil
}

// isInstalled reports whether a top-level module is sure to be there when a file is imported.
func isInstalled(p *lint.Pass, module *python.Module, top string) bool {
	isImported := func(loaded *python.Module) bool {
		return slices.ContainsFunc(p.ImportsOf(loaded), func(statement python.ImportStatement) bool {
			return statement.Level == 0 && statement.Top() == top && !statement.Optional && !statement.Deferred
		})
	}
	// A framework with several modules has rival libraries, of which a toolkit may have only one.
	hasRival := slices.ContainsFunc(p.Frameworks(), func(f *framework.Framework) bool {
		return len(f.Host.Modules) > 1 && slices.Contains(f.Host.Modules, top)
	})
	isRequired := func(project *lint.Project) bool {
		requirement := lint.RequirementFor(project.List, top)
		return requirement != nil && requirement.Name() == top && !slices.Contains(project.List.Optional, *requirement)
	}
	return p.IsPreinstalled(top) && !hasRival || slices.ContainsFunc(python.LoadedBy(module), isImported) ||
		len(p.Projects()) == 1 && isRequired(p.Projects()[0])
}

// notOfModules are attributes that none of plainImports has once it is imported, though a variable may.
var notOfModules = strings.Fields("append extend items keys values pop group groups text handlers config")

// mayBeVariable reports whether the file uses a name as its own variable or class, as in json.get("id") or Type.LARGE.
func mayBeVariable(module *python.Module, name python.Unbound, home string) bool {
	if name.Dotted && (home == "typing" || home != "" && name.ID == strings.ToLower(name.ID)) {
		return true
	}
	return astutil.ModuleContains(module, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			return home == "" && astutil.IsName(n.Value, name.ID) &&
				(slices.Contains(notOfModules, n.Attr) || name.ID == "json" && n.Attr == "get")
		case *syntax.Assign:
			return slices.ContainsFunc(n.Targets, func(target syntax.Expr) bool { return astutil.IsName(target, name.ID) })
		}
		return false
	})
}

// hasOtherMeaning reports whether a file of the toolkit defines a name, or has it from another library.
func hasOtherMeaning(p *lint.Pass, module *python.Module, name, top string) bool {
	// Pydantic 1 takes the Field of pydantic 2 for a default value, without a word.
	if top == "pydantic" && astutil.ModuleHasWord(module, "pydantic.v1", "pydantic_v1") {
		return true
	}
	return slices.ContainsFunc(p.LoadedModules(), func(other *python.Module) bool {
		value, isBound := other.Scope().Lookup(name)
		external, _ := value.(python.External)
		return isBound && !strings.HasPrefix(string(external), top)
	})
}
