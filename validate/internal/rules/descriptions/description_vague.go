package descriptions

import (
	"slices"
	"strings"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Vague = &lint.Rule{
	Name: "description-vague", Severity: lint.Error, OnLists: true,
	Finds: "A placeholder or filler in place of a description; a warning for the bare name, or for no action or no " +
		"subject; info for a short, clear sentence",
	Cost: "A model cannot tell from this when to call the tool.",
	Fix:  "say what the tool does, when to use it and what it returns",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def get_moonrise() -> str:
-    """Does stuff."""
+    """Give tonight's moonrise at Dover. Use it when the user plans a night walk."""
     return "21:40"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if reason := t.Prose().Vague; reason != "" && t.Knows("description") {
			opening, _, _ := strings.Cut(strings.TrimSpace(t.Description), "\n")
			p.Report(t.DescriptionAt, t, "the description of %s %s: %.80q", t.Name, reason, strings.TrimSpace(opening)).
				Downgrade(severityOfVague(t))
		}
	}),
}

func severityOfVague(t *lint.Tool) lint.Severity {
	// Only the description can say what goes into a free-form object.
	isFreeForm := func(param spec.Param) bool {
		return param.Required && param.Schema.Text("type") == "object" && param.Schema.Get("properties") == nil
	}
	switch grade := t.Prose().Vagueness; {
	case grade == prose.Empty:
		return lint.Error
	case grade == prose.Unclear || slices.ContainsFunc(t.Params, isFreeForm):
		return lint.Warning
	}
	return lint.Info
}
