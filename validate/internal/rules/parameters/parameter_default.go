package parameters

import (
	"encoding/json"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Default = &lint.Rule{
	Name: "parameter-default", Severity: lint.Warning,
	Finds: "A default in the schema that differs from the function's",
	Cost:  "The model is told of one value, and the tool uses the other.",
	Fix:   "use one value in both",
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
-    def _run(self, port: str, days: int = 7) -> str:
+    def _run(self, port: str, days: int = 1) -> str:`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		stated, hasDefault := param.Schema.Lookup("default")
		if !hasDefault || !hasSeparateSchema(t) || param.Required || stated == nil && !fillsDefaults(t) {
			return
		}
		own := astutil.Param(t.Entry, argumentName(t, param))
		if own == nil || own.Default == nil {
			return
		}
		value := t.Entry.Scope.Eval(own.Default)
		if value == (python.None{}) && (fillsDefaults(t) || mayReplaceNone(p.Flow.Body(t.Entry), own.Name)) {
			return
		}
		data, known := new(hints.Reader).Data(value)
		inSchema, _ := json.Marshal(stated)
		inFunction, _ := json.Marshal(data)
		if known && string(inSchema) != string(inFunction) {
			finding := p.ReportNode(t.Entry.Scope.Module, own.Default, t,
				"%s defaults to %.40s here, and to %.40s in the schema of %s", own.Name, inFunction, inSchema, t.Name)
			if fillsDefaults(t) {
				finding.WithCost("The schema's default is always passed, so this one is never used.")
			}
		}
	}),
}

// mayReplaceNone reports whether a function tests a parameter, or passes it to a method of its own that may.
func mayReplaceNone(body *callflow.Body, param string) bool {
	return astutil.Contains(body.Function.Def, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.If:
			return astutil.UsesName(n.Test, param)
		case *syntax.IfExp:
			return astutil.UsesName(n.Test, param)
		case *syntax.BoolOp:
			return astutil.UsesName(n, param)
		case *syntax.Call:
			return body.OfSelf(n.Func) != "" && astutil.UsesName(n, param)
		}
		return false
	})
}
