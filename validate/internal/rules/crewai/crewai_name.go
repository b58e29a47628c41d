package crewai

import (
	"strings"
	"unicode"

	"toolkit/internal/framework/crewai"
	"toolkit/validate/internal/lint"
)

var Name = &lint.Rule{
	Name: "crewai-name", Severity: lint.Error,
	Finds: "A name that starts with a digit once CrewAI has cleaned it; a warning if cleaning loses part of it",
	Cost:  "CrewAI stops the whole crew.",
	Fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
-    name: str = "7-day tides"
+    name: str = "next_tide"`},
	Check: lint.EachToolOf(&crewai.Framework, func(p *lint.Pass, t *lint.Tool) {
		hasNonLatin := strings.ContainsFunc(t.Name, func(r rune) bool {
			return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
		})
		switch {
		case !t.Knows("name") || t.ModelName == "":
		case p.IsPrompted(t):
			p.Excuse(t.NameLocation(), t)
		case t.ModelName[0] <= '9':
			p.Report(t.NameLocation(), t, "CrewAI makes %s of the name %q, which starts with a digit", t.ModelName, t.Name)
		case hasNonLatin || len(t.ModelName) >= 63 && len(t.Name) > 64:
			p.Report(t.NameLocation(), t, "CrewAI makes %s of the name %q", t.ModelName, t.Name).Downgrade(lint.Warning).
				WithCost("The model does not see the name that you gave.")
		}
	}),
}
