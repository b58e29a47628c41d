package parameters

import (
	"slices"

	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Untyped = &lint.Rule{
	Name: "parameter-untyped", Severity: lint.Warning, OnLists: true,
	Finds: "A parameter with no type",
	Cost:  "A model may send a number, a string or a list, and nothing checks which.",
	Fix:   "give it a type",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-def next_tide(port, kind: Literal["high", "low"] = "high") -> str:
+def next_tide(port: str, kind: Literal["high", "low"] = "high") -> str:`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		typed := slices.ContainsFunc(typeKeywords, func(keyword string) bool { return param.Schema.Get(keyword) != nil })
		if t.Input != nil {
			// Any is a choice, and a type that we cannot read is still a type.
			field := t.Field(param.Name)
			typed = typed || field == nil || field.Type.Kind != hints.Any || field.Type.Name != "" || t.Framework.DropsUntyped
		}
		if !typed && param.Schema != nil && (t.Input != nil || t.Knows("input_schema")) {
			p.Report(param.Location, t, "the parameter %s of %s has no type", param.Name, t.Name)
		}
	}),
}

var typeKeywords = []string{"type", "enum", "const", "anyOf", "oneOf", "allOf", "$ref", "properties", "items"}
