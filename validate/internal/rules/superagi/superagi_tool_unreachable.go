package superagi

import (
	"slices"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolUnreachable = &lint.Rule{
	Name: "superagi-tool-unreachable", Severity: lint.Error,
	Finds: "A listed tool whose class is not a top-level name in any root file",
	Cost:  toolNotLoaded,
	Fix:   "import the class at the top of a root file",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
     def get_tools(self) -> list[BaseTool]:
-        from extras.moon import MoonTool
-        return [TideTool(), MoonTool()]
+        return [TideTool()]`},
	Check: eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
		layout := lint.Cached(p, readLayout)
		isStar := func(alias *syntax.Alias) bool { return alias.Name == "*" }
		for _, class := range kit.Tools {
			if !slices.Contains(layout.exposed[class], layout.homes[kit]) && isScanned(kit.Scope.Module) &&
				!astutil.ModuleContains(kit.Scope.Module, isStar) {
				p.ReportNode(class.Scope.Module, class.Def.Name, nil,
					"%s is not a top-level name in any file of the toolkit's root", class.Def.Name.ID)
			}
		}
	}),
}
