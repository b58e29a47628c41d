package openmanus

import (
	"toolkit/internal/framework/openmanus"
	"toolkit/validate/internal/lint"
)

var TutorialAPI = &lint.Rule{
	Name: openmanus.TutorialRule, Severity: lint.Warning,
	Finds: "A tool in a tutorial's dialect, which upstream does not have",
	Cost:  "The real OpenManus cannot import this tool, and reads no tools: list from config.yaml.",
	Fix:   "derive from app.tool.base.BaseTool, with annotated name, description and parameters, and async def execute",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-from openmanus.tools.base import BaseTool, ToolResult
+from app.tool.base import BaseTool, ToolResult`},
	Check: reportRemarks,
}
