package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/lint"
)

var ReservedName = &lint.Rule{
	Name: "superagi-reserved-name", Severity: lint.Error,
	Finds: "A tool named `finish`, or an input field named like a method of pydantic's, such as `json`; a warning for " +
		"a field of your own that the host overwrites",
	Cost: abortsRegistration,
	Fix:  "rename it",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-    name: str = "Finish"
+    name: str = "Next Tide"`},
	Check: func(p *lint.Pass) {
		eachTool(func(p *lint.Pass, t *lint.Tool) {
			if t.Framework.MatchName(t.ModelName) == "finish" {
				p.Report(t.NameLocation(), t, "a call of %s ends the agent's run", t.ModelName).WithCost("The tool never runs.")
			}
			for _, name := range []string{"goals", "instructions"} {
				field := t.Object.Attribute(name)
				list, _ := field.Value.(*python.List)
				if python.Str(field.Value) != "" && field.Value != (python.None{}) || list != nil && len(list.Items) > 0 {
					p.ReportNode(field.Scope.Module, field.At, t, "SuperAGI replaces %s with the agent's own", name).
						Downgrade(lint.Warning).WithCost("The tool never sees this value.")
				}
			}
		})(p)
		eachInputField(func(p *lint.Pass, t *lint.Tool, field hints.Field) {
			if field.Aliased == "" && slices.Contains(strings.Fields("json schema copy dict validate construct"), field.Name) {
				p.ReportNode(field.Module, field.At, t, "pydantic 1 refuses a field named %s", field.Name)
			}
		})(p)
	},
}
