package schemas

import (
	"toolkit/internal/data/provider"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var PropertyName = &lint.Rule{
	Name: "schema-property-name", Severity: lint.Error, OnLists: true,
	Finds: "A parameter name that Anthropic refuses; a warning if only Gemini forbids it",
	Cost:  "The provider refuses the whole request, with every other tool in it.",
	Fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "days ahead": {"type": "integer", "minimum": 1, "description": "How many days ahead."}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, _ spec.Object, at schemaPath) {
		if len(at) != 2 || at[0] != "properties" {
			return
		}
		refuser := p.FirstProvider(func(target *provider.Provider) bool { return !target.ParamName.Allows(at[1]) })
		if refuser == nil {
			return
		}
		verb := "accept"
		if refuser.ParamName.Advisory {
			verb = "allow"
		}
		p.Report(locate(t, at), t, "%s does not %s %q as the name of a parameter of %s", refuser.Title, verb, at[1], t.Name).
			DowngradeIf(refuser.ParamName.Advisory, lint.Warning)
	}),
}
