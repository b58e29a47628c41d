package parameters

import (
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Choices = &lint.Rule{
	Name: "parameter-choices", Severity: lint.Warning, OnLists: true,
	Finds: "A string whose allowed values are listed only in its description",
	Cost:  "Nothing stops a model from sending another value.",
	Fix:   `type it as Literal[...], or give it an "enum"`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-def moonrise(night: str) -> str:
+def moonrise(night: Literal["tonight", "tomorrow"]) -> str:
     """Give the time of moonrise. Use it when the user plans a night walk.

     Args:
         night: Either "tonight" or "tomorrow".
     """
     return "21:40"`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		if description := param.Schema.Text("description"); isFreeText(param.Schema) && !prose.IsPacked(description) {
			if choices := prose.Choices(description); choices != nil {
				p.Report(param.Location, t,
					"the choices for %s of %s are only in its description: %s", param.Name, t.Name, lint.FirstFew(choices))
			}
		}
	}),
}
