package schemas

import (
	"slices"

	"toolkit/internal/data/provider"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Root = &lint.Rule{
	Name: "schema-root", Severity: lint.Error, OnLists: true,
	Finds: "A schema that is not a plain object at its top",
	Cost:  "The provider refuses the whole request, with every other tool in it.",
	Fix:   `write it as {"type": "object", "properties": {...}}`,
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-    "anyOf": [{"required": ["ports"]}, {"required": ["days"]}]
+    "required": ["ports"]`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		if len(at) > 0 || t.WrittenAt == nil && (t.Sent().Unresolved || !t.Knows("input_schema")) {
			return
		}
		// The provider that refuses least is named first.
		providers := slices.SortedStableFunc(slices.Values(p.Providers), func(a, b *provider.Provider) int {
			return len(a.RefusedAtRoot) - len(b.RefusedAtRoot)
		})
		for _, target := range providers {
			if keyword := FirstKeyword(schema, target.RefusedAtRoot...); keyword != "" && !isMalformed(t, schema, keyword) {
				p.Report(locate(t, at, keyword), t,
					"the schema of %s has %s at its top, which %s refuses", t.Name, keyword, target.Title).
					WithAdvice("state the condition in the descriptions, and check it in the code")
				return
			}
		}
		needsType := len(schema) > 0 || p.FirstProvider(func(to *provider.Provider) bool { return to.NeedsRootType }) != nil
		if needsType && !hasType(schema, "object") && isFullyKnown(t) && !isMalformed(t, schema, "type") {
			p.Report(locate(t, at, "type"), t, `the schema of %s does not have "type": "object"`, t.Name).
				DowngradeIf(len(schema) == 0, lint.Warning)
		}
	}),
}
