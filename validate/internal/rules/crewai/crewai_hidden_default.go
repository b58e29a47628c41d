package crewai

import (
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework/crewai"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var HiddenDefault = &lint.Rule{
	Name: "crewai-hidden-default", Severity: lint.Info,
	Finds: "A default that the parameter's description does not mention",
	Cost:  "CrewAI sends every parameter as required and drops defaults, so the model has to invent a value.",
	Fix:   "state the default in the description, or allow None",
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
-    days: int = Field(1, description="Days ahead.")
+    days: int = Field(1, description="Days ahead; the default is 1.")`},
	Check: lint.EachToolOf(&crewai.Framework, func(p *lint.Pass, t *lint.Tool) {
		for _, param := range t.Params {
			field := t.Field(param.Name)
			value := param.Schema.Get("default")
			if field == nil || value == nil || param.DescriptionUnknown || astutil.HintHolds(field.Type, hints.Null) {
				continue
			}
			said := strings.ToLower(param.Schema.Text("description") + t.Description)
			if !words.ContainsAny(said, "default", "默认", strings.ToLower(python.Str(value))) {
				p.Report(param.Location, t, "the model is not told the default of %s of %s", param.Name, t.Name)
			}
		}
	}),
}
