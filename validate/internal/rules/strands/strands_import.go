package strands

import (
	"toolkit/internal/framework/strands"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func imports() *lint.Rule {
	return functiontools.Import(&strands.Framework, lint.Rule{Example: example("tide_tool.py", `
 from strands import tool
-from strands import ToolResult
+from strands.types.tools import ToolResult`)})
}
