package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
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
		for _, class := range kit.Tools {
			if !slices.Contains(layout.exposed[class], layout.homes[kit]) && isScanned(kit.Scope.Module) &&
				!strings.Contains(kit.Scope.Module.File.Text, "import *") {
				p.ReportNode(class.Scope.Module, class.Def.Name, nil,
					"%s is not a top-level name in any file of the toolkit's root", class.Def.Name.ID)
			}
		}
	}),
}
