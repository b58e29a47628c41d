package schemas

import (
	"unicode"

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
		name := at[1]
		misfits := name == "" || len(name) > maxPropertyName
		if (misfits || !lint.IsASCIIName(name, "_.-")) && p.FirstTargeted("Anthropic") != "" {
			p.Report(locate(t, at), t, "Anthropic does not accept %q as the name of a parameter of %s", name, t.Name)
		} else if (misfits || !lint.IsASCIIName(name, "_") || unicode.IsDigit(rune(name[0]))) &&
			p.FirstTargeted("Gemini") != "" {
			p.Report(locate(t, at), t, "Gemini does not allow %q as the name of a parameter of %s", name, t.Name).
				Downgrade(lint.Warning)
		}
	}),
}

const maxPropertyName = 64
