package parameters

import (
	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/schemas"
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
		typeKeywords := []string{"type", "enum", "const", "anyOf", "oneOf", "allOf", "$ref", "properties", "items"}
		isTyped := schemas.FirstKeyword(param.Schema, typeKeywords...) != ""
		if t.Input != nil {
			// An explicit Any is the author's choice, and a hint that does not resolve is still a type.
			field := t.Field(param.Name)
			isTyped = isTyped || field == nil || field.Type.Kind != hints.Any || field.Type.Name != "" ||
				t.Framework.DropsUntyped
		} else if sent, ok := t.Sent().Schema.Get("properties").(spec.Object); ok {
			// A framework may have types of its own, which JSON Schema lacks.
			property, _ := sent.Get(param.Name).(spec.Object)
			isTyped = isTyped || property.Get("type") != nil
		}
		if !isTyped && param.Schema != nil && (t.Input != nil || t.Knows("input_schema")) {
			p.Report(param.Location, t, "the parameter %s of %s has no type", param.Name, t.Name)
		}
	}),
}
