package crewai

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var Exports = &lint.Rule{
	Name: "crewai-exports", Severity: lint.Warning,
	Finds: "In a CrewAI tool project, an `__init__.py` under `src` with no `__all__`",
	Cost:  "crewai tool publish stops at it.",
	Fix:   "add __all__, with the tools that the package exports",
	Example: lint.Example{Sample: "crewai", File: "src/tides/__init__.py", Diff: `
 from .tool import TideTool

+__all__ = ["TideTool"]`},
	Check: func(p *lint.Pass) {
		for _, module := range p.Code.Modules {
			if strings.HasPrefix(module.Path, "src/") && module.IsPackage() && module.Err == nil && isToolProject(p) {
				checkExports(p, module)
			}
		}
	},
}

func checkExports(p *lint.Pass, module *python.Module) {
	names, declared, known := module.All()
	folder := path.Dir(module.Path)
	top := p.WholeLine(module.Path, 1)
	unbound := slices.IndexFunc(names, p.Facts(module).Names().Lacks)
	switch {
	case !declared:
		p.Report(top, nil, "%s has no __all__", module.Path)
	case unbound >= 0 && !p.Exists(path.Join(folder, names[unbound]+".py")):
		p.Report(top, nil, "__all__ names %s, which is not imported", names[unbound]).WithAdvice("import it")
	case known && len(names) == 0 && path.Dir(folder) == "src" && len(p.Tools) > 0:
		p.Report(top, nil, "%s exports no tool", module.Path).WithAdvice("import the tools there, and name them in __all__")
	}
}
