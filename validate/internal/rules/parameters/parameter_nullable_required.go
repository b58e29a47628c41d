package parameters

import (
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var NullableRequired = &lint.Rule{
	Name: "parameter-nullable-required", Severity: lint.Warning, OnLists: true,
	Finds: "A parameter that may be null and yet must be given",
	Cost:  "A model leaves out what looks optional, and the call is refused.",
	Fix:   "give it a default of None, or do not allow null",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-    async def next_tide(self, port: str, day: str | None) -> str:
+    async def next_tide(self, port: str, day: str | None = None) -> str:`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		// In strict mode this is the only way to write an optional parameter.
		isStrict := func() bool { return t.Sent().StrictByChoice || t.WrittenAt != nil && t.Sent().Strict }
		if param.Required && schematext.Nullable(param.Schema) && !isStrict() {
			p.Report(param.Location, t, "the parameter %s of %s may be null but is required", param.Name, t.Name).
				DowngradeIf(len(schematext.Alternatives(param.Schema)) > 2, lint.Info) // Among many types, null is a value.
		}
	}),
}
