package descriptions

import (
	"strings"

	"toolkit/validate/internal/lint"
)

var Vague = &lint.Rule{
	Name: "description-vague", Severity: lint.Error, OnLists: true,
	Finds: "A placeholder, or a description that is too short, says nothing or only repeats the name",
	Cost:  "A model cannot tell from this when to call the tool.",
	Fix:   "say what the tool does, when to use it and what it returns",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def get_moonrise() -> str:
-    """Gets moonrise."""
+    """Give tonight's moonrise at Dover. Use it when the user plans a night walk."""
     return "21:40"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if reason := t.Prose().Vague; reason != "" && t.Knows("description") {
			opening, _, _ := strings.Cut(strings.TrimSpace(t.Description), "\n")
			p.Report(t.DescriptionAt, t, "the description of %s %s: %.80q", t.Name, reason, strings.TrimSpace(opening))
		}
	}),
}
