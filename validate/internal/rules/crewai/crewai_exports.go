package crewai

import (
	"path"
	"slices"
	"strings"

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
				if names, declared, known := module.All(); !declared {
					p.Report(p.WholeLine(module.Path, 1), nil, "%s has no __all__", module.Path)
				} else if i := slices.IndexFunc(names, p.Facts(module).Names().Lacks); i >= 0 &&
					!p.Exists(path.Join(path.Dir(module.Path), names[i]+".py")) {
					p.Report(p.WholeLine(module.Path, 1), nil, "__all__ names %s, which is not imported", names[i]).
						WithAdvice("import it")
				} else if known && len(names) == 0 && path.Dir(path.Dir(module.Path)) == "src" && len(p.Tools) > 0 {
					p.Report(p.WholeLine(module.Path, 1), nil, "%s exports no tool", module.Path).
						WithAdvice("import the tools there, and name them in __all__")
				}
			}
		}
	},
}
