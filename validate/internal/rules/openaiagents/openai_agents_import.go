package openaiagents

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Import follows https://github.com/openai/openai-agents-python/pull/3768, which took ToolContext from agents.
func Import() *lint.Rule {
	return functiontools.Import(sdk, lint.Rule{
		Finds: "`ToolContext` imported from `agents`, which does not have it, or the SDK imported as `openai_agents`",
		Example: example(`
-from agents import RunContextWrapper, ToolContext, function_tool
+from agents import RunContextWrapper, function_tool`),
	})
}
