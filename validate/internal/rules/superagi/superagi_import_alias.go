package superagi

import (
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var ImportAlias = &lint.Rule{
	Name: "superagi-import-alias", Severity: lint.Error,
	Finds: "A tool or toolkit class imported with `as` into a root file",
	Cost:  abortsRegistration,
	Fix:   "import it under its own name",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-from tides_tool import TideTool as Tides
+from tides_tool import TideTool`},
	Check: eachRootFile(func(p *lint.Pass, module *python.Module) {
		for _, statement := range p.ImportsOf(module) {
			from, ok := statement.Node.(*syntax.ImportFrom)
			if !ok || statement.Deferred || statement.Optional {
				continue
			}
			for _, alias := range from.Names {
				value, _ := module.Scope().Lookup(alias.As)
				if class, ok := value.(*python.Class); ok && superagi.Scans(class) {
					if _, underOwnName := module.Scope().Lookup(class.Def.Name.ID); !underOwnName {
						p.ReportNode(module, alias, nil, "SuperAGI looks for %s under its own name, not as %s", alias.Name, alias.As)
					}
				}
			}
		}
	}),
}
