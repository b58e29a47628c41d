package dependencies

import (
	"slices"

	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

var NoList = &lint.Rule{
	Name: "dependency-no-list", Severity: lint.Info,
	Finds: "Imports of packages, and no dependency list",
	Cost:  "Users have to work out what to install.",
	Fix:   "list them in requirements.txt",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
 import asyncio
-import ephem`},
	Check: func(p *lint.Pass) {
		for _, project := range p.Projects() {
			if project.List != nil {
				continue
			}
			var names []string
			imports := outsideImports(p, project.Modules)
			for _, imported := range imports {
				name := pydeps.PackageFor(imported.Top())
				if !slices.Contains(names, name) && lint.RequirementFor(project.Ignored, imported.Top()) == nil {
					names = append(names, name)
				}
			}
			if len(names) > 0 {
				p.ReportNode(imports[0].in, imports[0].Node, nil,
					"there is no dependency list, and the tools import %s", lint.FirstFew(names))
			}
		}
	},
}
