package agentica

import (
	"slices"
	"strings"

	"toolkit/internal/framework/agentica"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var ErrorPrefix = &lint.Rule{
	Name: "agentica-error-prefix", Severity: lint.Info,
	Finds: "An error message that does not start with `Error:`",
	Cost:  "Agentica counts the call as a success.",
	Fix:   `start it with "Error: "`,
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
         if not port:
-            return "Failed: name a port."
+            return "Error: name a port."`},
	Check: lint.EachEntry(func(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
		for _, statement := range body.Returns {
			opening, _ := statement.Value.(*syntax.Str)
			if formatted, ok := statement.Value.(*syntax.FString); ok && len(formatted.Parts) > 0 {
				opening, _ = formatted.Parts[0].(*syntax.Str)
			}
			if t.Framework == &agentica.Framework && opening != nil && !strings.HasPrefix(opening.Value, "Error:") &&
				slices.ContainsFunc([]string{"error", "failed", "错误", "失败"},
					func(word string) bool { return strings.HasPrefix(strings.ToLower(opening.Value), word) }) {
				p.ReportNode(body.Module(), statement.Value, t, `this error of %s does not start with "Error:"`, t.Name)
			}
		}
	}),
}
