package files

import (
	"slices"
	"strings"

	"toolkit/validate/internal/lint"
)

var IgnoreUnused = &lint.Rule{
	Name: "ignore-unused", Severity: lint.Warning, AfterIgnores: true,
	Finds: "A `# toolkit: ignore[rule]` comment that hides nothing",
	Cost:  "It would hide a real finding later.",
	Fix:   "remove it",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    return response.json()["time"]  # toolkit: ignore[code-raw-response]
+    return response.json()["time"]`},
	Check: func(p *lint.Pass) {
		for _, ignore := range p.Ignores {
			couldReport := func(r *lint.Rule) bool { return lint.Matches(ignore.Name, r.Name) && p.SeverityOf(r) != lint.Off }
			switch {
			case ignore.Name == "":
				p.Report(ignore.At, nil, "this comment names no rule, so it hides nothing").
					WithAdvice("name the rule, as in # toolkit: ignore[description-when]")
			case !p.Catalog.Has(ignore.Name):
				p.Report(ignore.At, nil, "there is no rule %s%s", ignore.Name, p.Catalog.DidYouMean(ignore.Name)).
					WithAdvice("take the name from the finding, or from toolkit rules")
			case slices.ContainsFunc(narrowedRules, func(rule string) bool { return lint.Matches(ignore.Name, rule) }):
			case !ignore.Used && slices.ContainsFunc(p.Catalog.Rules(), couldReport):
				p.Report(ignore.At, nil, "nothing here is reported by %s", ignore.Name)
			}
		}
	},
}

// narrowedRules pass code that an earlier release reported, and cannot tell that code apart with Pass.Excuse. A comment
// for one of them may still be needed by someone on that release.
var narrowedRules = strings.Fields(`code-missing-await tool-entry-point tool-field-annotation crewai-import
	crewai-agent-tools langchain-import openmanus-tool-result
	superagi-config-lookup superagi-environment mcp-context-await mcp-decorator mcp-return-type mcp-signature mcp-stdout
	mcp-description-lost mcp-not-loaded dependency-missing schema-gemini schema-invalid schema-strict
	schema-array-items schema-open-object schema-property-name`)
