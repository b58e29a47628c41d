package crewai

import (
	"slices"

	"toolkit/internal/framework/crewai"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var NoSchema = &lint.Rule{
	Name: "crewai-no-schema", Severity: lint.Warning,
	Finds: "A tool that reads arguments which CrewAI cannot see, as with `_run(**kwargs)` and no `args_schema`",
	Cost:  "The model is shown no parameters.",
	Fix:   "name the parameters, or give the tool an args_schema",
	Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
 @tool("moonrise")
-def moonrise(**kwargs) -> str:
+def moonrise(port: str) -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
-    return kwargs["port"] + ": 21:40"
+    return port + ": 21:40"`},
	Check: lint.EachToolOf(&crewai.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry == nil || t.Input == nil || !t.Input.OfFunction || !t.Knows("input_schema") || !t.Knows("name") ||
			t.Sent().Schema == nil || len(t.Sent().Schema.Get("properties").(spec.Object)) > 0 {
			return
		}
		params := astutil.OwnParams(t.Entry)
		used := slices.IndexFunc(params, func(param *syntax.Param) bool { return astutil.UsesName(t.Entry.Def, param.Name) })
		if used >= 0 && !slices.Contains(t.Overridable, "input_schema") {
			p.ReportNode(t.Entry.Scope.Module, params[used], t,
				"%s reads %s, but is sent with no parameters", t.Name, params[used].Name)
		}
	}),
}
