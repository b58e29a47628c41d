package claudeagent

import (
	"toolkit/internal/python/callflow"
	"toolkit/validate/internal/lint"
)

// On what a failure without the flag leads to: https://github.com/EdanStarfire/claudecode_webui/issues/956
var ErrorFlag = &lint.Rule{
	Name: "claude-agent-sdk-error-flag", Severity: lint.Warning,
	Finds: "A result with `isError`, which is MCP's spelling and which the SDK does not read",
	Cost:  "The failure reaches the model as a success.",
	Fix:   `write "is_error"`,
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-        return {"content": [{"type": "text", "text": "Name a port."}], "isError": True}
+        return {"content": [{"type": "text", "text": "Name a port."}], "is_error": True}`},
	Check: eachResult(func(p *lint.Pass, t *lint.Tool, result callflow.Origin) {
		items, known := itemsOf(result.Expr)
		flag := items["isError"]
		if known && flag.key != nil && items["is_error"].key == nil && result.Scope.Eval(flag.value) != false {
			p.ReportNode(result.Scope.Module, flag.key, t, "the SDK does not read isError").Habit("isError")
		}
	}),
}
