package parameters

import (
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/schemas"
)

var Nested = &lint.Rule{
	Name: "parameter-nested", Severity: lint.Info, OnLists: true,
	Finds: "Objects more than two deep in a parameter",
	Cost:  "Models misplace keys in deep structures.",
	Fix:   "flatten it, or split the tool",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "days": {"properties": {"span": {"properties": {"end": {"properties": {"offset": {"type": "integer"}}}}}}}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		if levels := schemas.ObjectLevels(t.InputSchema, param.Schema, map[string]int{}); levels > 2 {
			p.Report(param.Location, t, "the parameter %s of %s has objects %d deep", param.Name, t.Name, levels)
		}
	}),
}
