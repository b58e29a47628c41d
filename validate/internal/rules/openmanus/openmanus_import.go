package openmanus

import (
	"slices"

	"toolkit/internal/framework/openmanus"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Import = &lint.Rule{
	Name: "openmanus-import", Severity: lint.Error, Fixable: true,
	Finds: "`ToolResult` imported from `app.tool`, which does not export it",
	Cost:  "Importing the file fails.",
	Fix:   "import it from app.tool.base",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-from app.tool import BaseTool, ToolResult
+from app.tool.base import BaseTool, ToolResult`},
	Check: func(p *lint.Pass) {
		names := []string{"ToolResult", "CLIResult", "ToolFailure"}
		p.EachImportOf([]string{"app.tool"}, names,
			func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
				if slices.Contains(p.Frameworks(), &openmanus.Framework) && !p.Exists("app/tool/__init__.py") {
					p.ReportNode(module, alias, nil, "app.tool has no %s", alias.Name).
						WithFix(astutil.MoveImport(module, from, "app.tool.base",
							func(a *syntax.Alias) bool { return a.Name == "BaseTool" || slices.Contains(names, a.Name) })...)
				}
			})
	},
}
