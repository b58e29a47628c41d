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
		if !slices.Contains(p.Frameworks(), &openmanus.Framework) || p.Exists("app/tool/__init__.py") {
			return
		}
		names := []string{"ToolResult", "CLIResult", "ToolFailure"}
		moves := func(alias *syntax.Alias) bool { return alias.Name == "BaseTool" || slices.Contains(names, alias.Name) }
		p.EachImportOf([]string{"app.tool"}, names, func(m *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
			p.ReportNode(m, alias, nil, "app.tool has no %s", alias.Name).
				WithFix(astutil.MoveImport(m, from, "app.tool.base", moves)...)
		})
	},
}
