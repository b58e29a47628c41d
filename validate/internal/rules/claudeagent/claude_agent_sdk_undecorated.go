package claudeagent

import (
	"toolkit/internal/framework/claudeagent"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func undecorated() *lint.Rule {
	return functiontools.Undecorated(&claudeagent.Framework, lint.Rule{
		Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-async def moonrise(args):
-    return {"content": [{"type": "text", "text": "21:40"}]}
-
-server = create_sdk_mcp_server("tides", tools=[next_tide, moonrise])
+server = create_sdk_mcp_server("tides", tools=[next_tide])`},
	})
}
