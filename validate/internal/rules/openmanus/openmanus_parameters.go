package openmanus

import (
	"slices"

	"toolkit/internal/framework/openmanus"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Parameters = &lint.Rule{
	Name: "openmanus-parameters", Severity: lint.Error,
	Finds: "An `execute` that takes arguments, and no `parameters` that lists them",
	Cost:  "OpenManus does not read signatures, so the model is shown no parameters.",
	Fix:   `add parameters: dict = {"type": "object", "properties": {...}, "required": [...]}`,
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
+    parameters: dict = {
+        "type": "object",
+        "properties": {"port": {"type": "string", "description": "A port, such as Dover."}},
+        "required": ["port"],
+    }

     async def execute(self, port: str) -> ToolResult:`},
	Check: lint.EachToolOf(&openmanus.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Contract == nil || t.Entry == nil || !t.Knows("input_schema") ||
			t.InputSchema.Get("properties") != nil && t.WrittenAt != nil {
			return
		}
		params := astutil.OwnParams(t.Entry)
		if slices.ContainsFunc(params, func(param *syntax.Param) bool { return !astutil.IsStarred(param) }) {
			p.ReportNode(t.Entry.Scope.Module, t.Entry.Def.Name, t,
				"execute takes %s, but %s has no parameters with properties", params[0].Name, t.Symbol).
				DowngradeIf(params[0].Default != nil, lint.Warning)
		}
	}),
}
