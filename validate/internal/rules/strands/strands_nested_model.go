package strands

import (
	"toolkit/internal/framework/strands"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// https://github.com/strands-agents/harness-sdk/issues/4383
func nestedModel() *lint.Rule {
	return functiontools.NestedModel(&strands.Framework, lint.Rule{
		Fix: `index it, as in address["city"], or use @tool(typed_input=True), which needs strands-agents 1.70`,
		Example: example("moon_tool.py", `
 from pydantic import BaseModel
 from strands import tool

 class Place(BaseModel):
     port: str

-@tool
+@tool(typed_input=True)
 def moonrise(place: Place) -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk.

     Args:
         place: Where the walk starts.
     """
     return place.port + ": 21:40"`),
		Check: eachDecorated(func(p *lint.Pass, t *lint.Tool) {
			typed, isGiven := t.Options.Get(-1, "typed_input")
			// A decorator below @tool may rebuild the models.
			if (typed == false || !isGiven && !t.Options.Open) && len(t.Entry.Def.Decorators) <= 1 {
				functiontools.CheckNestedModels(p, t)
			}
		}),
	})
}
