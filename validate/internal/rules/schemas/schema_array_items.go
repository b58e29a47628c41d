package schemas

import (
	"toolkit/internal/data/provider"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var ArrayItems = &lint.Rule{
	Name: "schema-array-items", Severity: lint.Error, OnLists: true,
	Finds: "An array that is sent without `items`",
	Cost:  "The provider refuses the whole request, with every other tool in it.",
	Fix:   `say what it holds, as in list[str] or "items": {"type": "string"}`,
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
         "type": "array",
+        "items": {"type": "string"},`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		if refuser := refuserOfArray(p, t, schema); refuser != nil && len(at) > 0 {
			finding := p.Report(locate(t, at), t,
				"%s of %s is sent as an array with no items, which %s refuses", at.title(), t.Name, refuser.Title)
			if schema.Get("prefixItems") != nil {
				finding.WithAdvice("use a list, or a parameter for each place of the tuple")
			}
		}
	}),
}

// refuserOfArray returns a provider that refuses a schema because it is an array with no items, or nil.
func refuserOfArray(p *lint.Pass, t *lint.Tool, schema spec.Object) *provider.Provider {
	_, hasItems := schema.Lookup("items")
	if hasItems || !hasType(schema, "array") || !isFullyKnown(t) {
		return nil
	}
	return p.FirstProvider(func(target *provider.Provider) bool { return target.NeedsItems })
}
