// Package names holds the rules about tools' names, and about how work is split among tools.
package names

import (
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/lint"
)

var Missing = &lint.Rule{
	Name: "name-missing", Severity: lint.Error, OnLists: true,
	Finds: "A tool class with no `name` field",
	Cost:  "The tool cannot be constructed. On SuperAGI it can, and then breaks every tool call of its agent.",
	Fix:   `add name: str = "..."`,
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
 class TideTool(BaseTool):
-    title: str = "Next Tide"
+    name: str = "Next Tide"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.Framework == lint.JSONList && t.ModelName == "" {
			p.Report(t.Location, t, "this tool has no name").WithCost("Every provider refuses it.").
				WithAdvice(`add "name": "..."`)
		} else if t.Object != nil && lacksName(p, t) {
			// A class that needs other arguments too, and that nothing here constructs, leaves the name to its users.
			isForOthers := t.Contract != nil && t.Contract.Pydantic == 2 && t.Object.Attribute("description").Missing &&
				t.Object.NeedsArguments("name", "description") && len(p.Code.Instantiations(t.Owner)) == 0
			p.Report(t.Location, t, "%s has no name field", t.Symbol).DowngradeIf(isForOthers, lint.Info)
		}
	}),
}

func lacksName(p *lint.Pass, t *lint.Tool) bool {
	name := t.Object.Attribute("name")
	if t.Contract != nil && t.Contract.Pydantic == 1 {
		_, isProperty := name.Value.(*python.Function)
		wrapper, _ := hints.Generic(name.Scope, name.Hint)
		return !name.Uncertain && (name.Missing || name.Value == python.None{} || isProperty || wrapper == "ClassVar")
	}
	return name.Missing && !name.Uncertain && t.Object.Method("__init__") == nil && !p.MayBeGiven(t, "name")
}
