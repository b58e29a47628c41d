package names

import (
	"toolkit/internal/data/provider"
	"toolkit/validate/internal/lint"
)

var ToolkitTooLarge = &lint.Rule{
	Name: "toolkit-too-large", Severity: lint.Info, OnLists: true,
	Finds: "More than 20 tools offered together; a warning above OpenAI's limit of 128",
	Cost:  "Models choose worse as tools are added; 3 to 7 is comfortable.",
	Fix:   "split it by task, or give each agent only the tools that it needs",
	Example: lint.Example{Sample: "python", File: "toolkit.yaml", Diff: `
-tools: [tides.py, one_tool_for_each_port.py]
+tools: [tides.py]`},
	Check: func(p *lint.Pass) {
		const comfortableTools, openAITools = 20, 128
		counted := map[*lint.Tool]bool{}
		for _, g := range p.Groups() {
			if len(g.Tools) <= comfortableTools || counted[g.Tools[0]] && g.SameFolder {
				continue
			}
			counted[g.Tools[0]] = true
			finding := p.Report(g.At, nil, "%s has %d tools", g.Title, len(g.Tools))
			if len(g.Tools) > openAITools && !p.IsPrompted(g.Tools[0]) && p.Targets(provider.OpenAI, provider.Azure) {
				// One folder among several is more likely part of a library than one agent's tools.
				finding.UpgradeIf(!g.SameFolder || len(g.Tools) == len(p.Tools), lint.Warning).
					WithCost("OpenAI has refused requests with more than 128 tools, and models choose well among 3 to 7.")
			}
		}
	},
}
