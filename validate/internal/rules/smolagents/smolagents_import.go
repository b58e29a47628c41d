package smolagents

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

// Import follows https://github.com/huggingface/smolagents/issues/928 and
// https://github.com/samwit/smolagents_examples/issues/3.
var Import = &lint.Rule{
	Name: "smolagents-import", Severity: lint.Error,
	Finds: "An import of `HfApiModel` or `ManagedAgent`, which smolagents no longer has; " +
		"a warning if an older version is allowed",
	Cost: "Importing the file fails.",
	Fix:  "use InferenceClientModel",
	Example: lint.Example{Sample: "smolagents", File: "tide_tool.py", Diff: `
-from smolagents import HfApiModel, tool
+from smolagents import tool`},
	Check: func(p *lint.Pass) {
		checkRemoved(p, "HfApiModel", "1.19", p.Rule.Fix)
		checkRemoved(p, "ManagedAgent", "1.8", "give the agent itself a name and a description")
	},
}

func checkRemoved(p *lint.Pass, name, since, advice string) {
	homes := []string{"smolagents", "smolagents.models", "smolagents.agents"}
	p.EachImportOf(homes, []string{name}, func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
		_, isLibrary := module.Source(0, from.Module, name).(python.External)
		if isLibrary && !p.PinsBelow(module.Path, "smolagents", since) {
			p.ReportNode(module, alias, nil, "since %s, smolagents has no %s", since, name).
				DowngradeIf(!p.PinsAtLeast(module.Path, "smolagents", since), lint.Warning).WithAdvice("%s", advice)
		}
	})
}
