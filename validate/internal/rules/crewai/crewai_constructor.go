package crewai

import (
	"toolkit/internal/framework/crewai"
	"toolkit/validate/internal/lint"
)

var Constructor = &lint.Rule{
	Name: "crewai-constructor", Severity: lint.Warning,
	Finds: "In a CrewAI tool project, a class that needs constructor arguments; info elsewhere",
	Cost:  "A JSON project, which names the class and passes nothing, cannot load it.",
	Fix:   "give each argument a default",
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
-    calls: int
+    calls: int = 0`},
	Check: lint.EachToolOf(&crewai.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Object != nil && !t.Object.HasUnknownAncestor() && !t.Object.Attribute("name").Missing &&
			!t.Object.Attribute("description").Missing && t.Object.NeedsArguments() {
			p.Report(t.Location, t, "%s cannot be constructed without arguments", t.Symbol).
				DowngradeIf(!isToolProject(p), lint.Info)
		}
	}),
}
