package parameters

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Choices = &lint.Rule{
	Name: "parameter-choices", Severity: lint.Warning, OnLists: true,
	Finds: "A string whose allowed values are listed only in its description; info if the code refuses others",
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
		description := param.Schema.Text("description")
		if description == "" || !isFreeText(param.Schema) || prose.IsPacked(description) {
			return
		}
		choices := prose.Choices(description)
		// In "either 'body' or 'body_path'" the names are those of parameters.
		isValue := func(choice string) bool { return choice != "..." && schemaParam(t, choice) == nil }
		if slices.ContainsFunc(choices, isValue) && !slices.Contains(choices, param.Name) {
			p.Report(param.Location, t,
				"the choices for %s of %s are only in its description: %s", param.Name, t.Name, lint.FirstFew(choices)).
				DowngradeIf(t.Entry != nil && p.Taint().IsChecked(t.Entry, argumentName(t, param)), lint.Info).Habit("")
		} else if words.ContainsAny(description, " or ", ", ") {
			p.Excuse(param.Location, t)
		}
	}),
}
