package descriptions

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Invisible = &lint.Rule{
	Name: "description-invisible", Severity: lint.Warning, OnLists: true,
	Finds: "Text in a description or a schema that a person cannot see: zero-width, reordering, tag or control " +
		"characters, runs of variation selectors, or words after a long gap",
	Cost: "A model reads what the person who approves the tool does not, which is how orders are smuggled in.",
	Fix:  "remove it; if the tool is someone else's, do not give it to an agent until you know why it is there",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    Do not use it for rivers. Returns the local\u200b\u200b time as text.
+    Do not use it for rivers. Returns the local time as text.`},
	Check: eachText(func(text string) string {
		if hidden := prose.FindHidden(text); hidden.Kind != "" {
			return "has " + hidden.Kind + ": " + prose.Quote(hidden.Text)
		}
		return ""
	}),
}
