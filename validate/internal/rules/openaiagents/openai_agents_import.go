package openaiagents

import (
	"path"

	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Import follows https://github.com/openai/openai-agents-python/pull/3768, which took ToolContext from agents.
func Import() *lint.Rule {
	moved := functiontools.Import(sdk, lint.Rule{}).Check
	return functiontools.Import(sdk, lint.Rule{
		Finds: "A name that is imported from where the SDK does not have it, such as `ToolContext` from `agents`, or a " +
			"top-level `agents` of your own that hides the SDK's",
		Example: example(`
-from agents import RunContextWrapper, ToolContext, function_tool
+from agents import RunContextWrapper, function_tool`),
		Check: func(p *lint.Pass) {
			moved(p)
			checkNamesake(p)
		},
	})
}

// checkNamesake passes over a toolkit that is itself a package, since its folder is not on Python's path.
func checkNamesake(p *lint.Pass) {
	if len(p.ToolsOf(sdk)) == 0 || p.Exists("__init__.py") {
		return
	}
	for _, module := range p.LoadedModules() {
		own := module.Namesake(".")
		for _, statement := range p.ImportsOf(module) {
			if own != nil && isOfSDK(statement) {
				// A script in another folder is not hidden from, as long as it is run by its path.
				folder := path.Dir(module.Path)
				p.ReportNode(module, statement.Node, nil, "this imports %s, and not the SDK", own.Path).
					DowngradeIf(folder != "." && folder != "agents", lint.Warning).WithAdvice("rename your own agents")
				break
			}
		}
	}
}

func isOfSDK(statement python.ImportStatement) bool {
	return statement.Level == 0 && statement.Module == "agents" && !statement.Optional
}
