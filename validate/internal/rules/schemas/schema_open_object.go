package schemas

import (
	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var OpenObject = &lint.Rule{
	Name: "schema-open-object", Severity: lint.Warning, OnLists: true,
	Finds: "An object parameter that names none of its keys",
	Cost:  "A model has to guess the keys, and Gemini has refused such objects.",
	Fix:   "list its properties, or give each key a parameter of its own",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "days": {"type": "object", "description": "The span of days."}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		properties, _ := schema.Get("properties").(spec.Object)
		if len(at) == 0 || !hasType(schema, "object") || len(properties) > 0 || !isFullyKnown(t) ||
			FirstKeyword(schema, "anyOf", "oneOf", "allOf", "$ref", "patternProperties") != "" {
			return
		}
		// For a schema that the framework made, only a dict is the author's doing; its own rules report the rest.
		field := t.Field(at[min(1, len(at)-1)])
		if t.WrittenAt == nil && (field == nil || !astutil.HintHolds(field.Type, hints.Mapping)) {
			return
		}
		switch _, typed := schema.Get("additionalProperties").(spec.Object); {
		case schema.Get("additionalProperties") == false:
			p.Report(locate(t, at), t, "%s of %s is sent as an object that allows no keys", at.title(), t.Name).
				WithCost("A model can send only {}.")
		case !typed:
			p.Report(locate(t, at), t, "%s of %s is sent as an object with no properties", at.title(), t.Name)
		}
	}),
}
