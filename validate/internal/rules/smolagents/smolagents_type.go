package smolagents

import (
	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

// Type follows https://github.com/huggingface/smolagents/issues/699.
var Type = &lint.Rule{
	Name: "smolagents-type", Severity: lint.Warning,
	Finds: "An Enum, a model, a date or a Path that `@tool` offers as a bare object, with info if a " +
		"`CodeAgent`'s code could pass it; or a type that JSON Schema lacks, for a `ToolCallingAgent`",
	Cost: "The model is not told what belongs in it, and smolagents converts nothing, so the function gets a dict.",
	Fix:  "take text, numbers or a Literal, and make the object inside the tool",
	Example: lint.Example{Sample: "smolagents", File: "moon_tool.py", Diff: `
 import datetime
 from smolagents import tool

 @tool
-def moonrise(day: datetime.date) -> str:
+def moonrise(day: str) -> str:
     """Give the time of moonrise. Use it when the user plans a night walk.

     Args:
         day: A date, such as 2025-06-30.
     """
     return f"{day}: 21:40"`},
	Check: func(p *lint.Pass) {
		eachFunction(checkBareObjects)(p)
		if len(smolagents.Agents(p.Code.Source, "ToolCallingAgent")) > 0 {
			eachFunction(checkSentTypes)(p)
		}
	},
}

func checkBareObjects(p *lint.Pass, t *lint.Tool) {
	for _, param := range t.Entry.Def.Params {
		members, _ := smolagents.Hint(t.Entry, param.Annotation).Members()
		if len(members) == 1 && members[0].Kind == hints.Array && len(members[0].Args) == 1 {
			members = members[0].Args
		}
		if len(members) != 1 || !smolagents.IsSentAsObject(members[0]) {
			continue
		}
		// Code can make a date or a Path, or pass on what another tool returned. It cannot name an Enum's members.
		if class := members[0]; class.IsClass() || class.Kind == hints.Scalar {
			p.ReportNode(t.Entry.Scope.Module, param, t, "%s of %s takes a %s, which is offered as a bare object",
				param.Name, t.Name, class.Name).DowngradeIf(t.Prompted && class.Kind != hints.Enum, lint.Info)
		}
	}
}

// checkSentTypes finds "any" inside a list or a dict, where smolagents does not replace it.
func checkSentTypes(p *lint.Pass, t *lint.Tool) {
	properties, _ := t.Sent().Schema.Get("properties").(spec.Object)
	for _, param := range t.Params {
		schema, _ := properties.Get(param.Name).(spec.Object)
		for _, keyword := range []string{"items", "additionalProperties"} {
			if inner, _ := schema.Get(keyword).(spec.Object); inner.Text("type") == "any" {
				p.Report(param.Location, t, `%s of %s is sent with "type": "any" inside`, param.Name, t.Name).
					WithCost("That is not JSON Schema, so a provider that checks it refuses the whole request.").
					WithAdvice("name the type in place of Any, or use a bare dict")
			}
		}
	}
}
