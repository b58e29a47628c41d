package schemas

import (
	"slices"
	"strings"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Gemini = &lint.Rule{
	Name: "schema-gemini", Severity: lint.Warning, OnLists: true,
	Finds: "A keyword in a written schema that Gemini's subset lacks",
	Cost:  "Gemini refuses the request if the client sends the schema as `parameters`.",
	Fix:   "use enum with strings, minimum, maximum and anyOf, or leave gemini out of lint.providers",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "days": {"type": "integer", "exclusiveMinimum": 0, "description": "How many days ahead."}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		// Strict mode is for the others, and needs a list as type.
		if t.WrittenAt == nil || p.FirstTargeted("Gemini") == "" || t.Sent().Strict || len(at) == 0 {
			return
		}
		for _, member := range schema {
			list, isList := member.Value.([]any)
			what := member.Key
			switch {
			case what == "type" && isList:
				what = "a list as type"
			case what == "enum" && slices.ContainsFunc(list,
				func(choice any) bool { _, isText := choice.(string); return !isText && choice != nil }):
				what = "an enum that is not of strings"
			case !slices.Contains(notForGemini, what):
				continue
			}
			p.Report(locate(t, at, member.Key), t, "%s of %s has %s, which Gemini does not take", at.title(), t.Name, what)
		}
	}),
}

var notForGemini = strings.Fields(
	"const exclusiveMinimum exclusiveMaximum propertyNames patternProperties oneOf allOf prefixItems")
