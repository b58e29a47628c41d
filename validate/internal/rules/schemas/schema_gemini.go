package schemas

import (
	"slices"

	"toolkit/internal/data/provider"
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
		// A strict schema is meant for other providers, and needs a list as type.
		if t.WrittenAt == nil || !p.Targets(provider.Gemini) || t.Sent().Strict || len(at) == 0 {
			return
		}
		for _, member := range schema {
			list, isList := member.Value.([]any)
			what := member.Key
			switch {
			case what == "type" && isList:
				what = "a list as type"
			case what == "enum" && slices.ContainsFunc(list, isNeitherTextNorNull):
				what = "an enum that is not of strings"
			case !slices.Contains(provider.Gemini.Unsupported, what):
				continue
			}
			p.Report(locate(t, at, member.Key), t, "%s of %s has %s, which Gemini does not take", at.title(), t.Name, what)
		}
	}),
}

func isNeitherTextNorNull(value any) bool {
	_, isText := value.(string)
	return !isText && value != nil
}
