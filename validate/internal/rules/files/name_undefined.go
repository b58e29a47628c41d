package files

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var NameUndefined = &lint.Rule{
	Name: "name-undefined", Severity: lint.Error, Fixable: true,
	Finds: "A name that is not defined when a tool's file is imported, or when the tool is called",
	Cost:  "Importing the file fails, so its tools are lost.",
	Fix:   "import it or define it",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-from superagi.tools.base_tool import BaseToolkit, ToolConfiguration
+from superagi.tools.base_tool import BaseTool, BaseToolkit, ToolConfiguration`},
	Check: func(p *lint.Pass) {
		for _, module := range p.LoadedModules() {
			for _, name := range p.Facts(module).Unbound() {
				reportUnbound(p, module, name, nil)
			}
			checkImportedNames(p, module)
		}
		for _, visit := range p.Visits() {
			for _, name := range p.Facts(visit.Module()).Names().InCall(visit.Function) {
				reportUnbound(p, visit.Module(), name, p.Tools[visit.Entry]).
					WithCost("A call that gets here fails with a NameError.")
			}
		}
		checkAll := func(methods []*python.Function, cost string) {
			for _, method := range methods {
				for _, name := range p.Facts(method.Scope.Module).Names().InCall(method) {
					reportUnbound(p, method.Scope.Module, name, nil).WithCost(cost)
				}
			}
		}
		for _, kit := range p.Hosting.Registries {
			checkAll(astutil.Methods(kit.Classes), kit.FailureCost)
		}
		for _, t := range p.Tools {
			if t.Owner != nil && t.Owner.Body().OwnFunction("__init__") != nil {
				checkAll([]*python.Function{t.Owner.Body().OwnFunction("__init__")}, "The tool cannot be constructed.")
			}
		}
	},
}

func reportUnbound(p *lint.Pass, module *python.Module, name python.Unbound, about *lint.Tool) *lint.Finding {
	report := func(problem string) *lint.Finding {
		return p.ReportNode(module, name, about, "%s %s", name.ID, problem)
	}
	switch {
	case name.Later:
		return report("is used before it is defined").WithAdvice("move its definition above this line")
	case name.ForCheckers:
		return report("is imported only under TYPE_CHECKING").WithAdvice("import it outside that block")
	}
	finding, home := report("is not defined"), homeOf(p, name.ID)
	sibling := slices.IndexFunc(p.Tools, func(t *lint.Tool) bool { return t.Symbol == name.ID && t.File != module.Path })
	switch {
	case home != "":
		finding.WithAdvice("import it from %s", home).WithFix(addImport(p, module, name, home)...)
	case sibling >= 0:
		finding.WithAdvice("import it from %s", p.Tools[sibling].File)
	case name.Dotted && slices.Contains(plainImports, name.ID):
		finding.WithAdvice("import %s", name.ID).WithFix(addImport(p, module, name, "")...)
	}
	return finding
}

var (
	// plainImports are the modules whose name can mean nothing else before a dot.
	plainImports = strings.Fields(
		"os sys re json math asyncio logging base64 hashlib subprocess traceback requests httpx aiohttp")
	usualHomes = map[string]string{
		"typing":   "Annotated Any ClassVar Dict List Literal Optional Set Tuple Type Union",
		"pydantic": "BaseModel Field PrivateAttr", "abc": "ABC",
	}
)

// homeOf gives the one module that a name can be meant to come from, or "".
func homeOf(p *lint.Pass, name string) (home string) {
	for _, f := range p.Frameworks() {
		if f.Exports[name] != "" && home != "" {
			return "" // Two frameworks have it.
		}
		home = cmp.Or(home, f.Exports[name])
	}
	for module, names := range usualHomes {
		if slices.Contains(strings.Fields(names), name) {
			return module
		}
	}
	return home
}

// checkImportedNames finds "from file import name" where a file of the tree cannot give the name.
func checkImportedNames(p *lint.Pass, module *python.Module) {
	for _, statement := range p.ImportsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || statement.Optional || statement.Deferred || python.IsStandardModule(statement.Top()) {
			continue
		}
		// A package's names may be its sub-modules.
		file, _ := module.Imported(statement)
		if file != nil && !file.IsPackage() && !p.Code.IsHost(file) &&
			(from.Level > 0 || isSurelyMeant(p, file, from.Module)) {
			for _, alias := range from.Names {
				if alias.Name != "*" && p.Facts(file).Names().Lacks(alias.Name) {
					p.ReportNode(module, alias, nil, "%s does not define %s", file.Path, alias.Name).
						WithAdvice("check the name in %s", file.Path)
				} else if isCircular(p, file, module, from, alias.Name) {
					p.ReportNode(module, alias, nil, "%s imports this file before it defines %s", file.Path, alias.Name).
						WithAdvice("move what both need to a third file")
				}
			}
		}
	}
}

// isSurelyMeant is false for a file that an absolute import may have found only because it is named like a library.
func isSurelyMeant(p *lint.Pass, file *python.Module, dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	root := strings.TrimSuffix(file.Path, strings.ReplaceAll(dotted, ".", "/")+".py")
	return !p.IsPreinstalled(top) && (p.Hosting.Scanned[file] || !p.Exists(root+"__init__.py"))
}

// isCircular reports whether each of two files imports from the other a name that is defined only below that import.
func isCircular(p *lint.Pass, other, module *python.Module, from *syntax.ImportFrom, name string) bool {
	return slices.ContainsFunc(p.ImportsOf(other), func(statement python.ImportStatement) bool {
		back, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || statement.Optional || statement.Deferred || !p.Facts(other).Names().BindsAfter(name, back.End) {
			return false
		}
		source, _ := other.Imported(statement)
		return source == module && p.Facts(module).Names().BindsAfter(back.Names[0].Name, from.End)
	})
}
