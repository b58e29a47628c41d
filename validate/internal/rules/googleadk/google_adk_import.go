package googleadk

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Import is after https://github.com/google/adk-python/issues/2632 and https://github.com/google/adk-docs/issues/187.
func Import() *lint.Rule {
	rule := functiontools.Import(adk, lint.Rule{
		Finds: "A name that is imported from where ADK does not have it, or a `tool` decorator, of which it has none",
		Example: example(`
-from google.adk.agents import ToolContext
+from google.adk.tools import ToolContext`),
	})
	checkMoved := rule.Check
	rule.Check = func(p *lint.Pass) {
		checkMoved(p)
		p.EachImportOf([]string{"google.adk", "google.adk.tools"}, []string{"tool", "Tool"},
			func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
				p.ReportNode(module, alias, nil, "%s has no %s", from.Module, alias.Name).
					WithAdvice("give the function itself to the agent, as in tools=[function]")
			})
	}
	return rule
}
