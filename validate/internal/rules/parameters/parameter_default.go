package parameters

import (
	"encoding/json"
	"strings"

	"toolkit/internal/python"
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
		if !hasDefault || !hasSeparateSchema(t) || param.Required {
			return
		}
		own := astutil.Param(t.Entry, argumentName(t, param))
		if own == nil || own.Default == nil {
			return
		}
		value := t.Entry.Scope.Eval(own.Default)
		data, known := new(hints.Reader).Data(value)
		inSchema, _ := json.Marshal(stated)
		inFunction, _ := json.Marshal(data)
		if known && (value != python.None{} || !fillsDefaults(t) && !fillsIn(t.Entry, own)) &&
			string(inSchema) != string(inFunction) && (stated != nil || fillsDefaults(t)) {
			finding := p.ReportNode(t.Entry.Scope.Module, own.Default, t,
				"%s defaults to %.40s here, and to %.40s in the schema of %s", own.Name, inFunction, inSchema, t.Name)
			if fillsDefaults(t) {
				finding.WithCost("The schema's default is always passed, so this one is never used.")
			}
		}
	}),
}

// fillsIn reports whether a function tests a parameter, as it must if None stands for a default of its own.
func fillsIn(function *python.Function, param *syntax.Param) (tests bool) {
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		var condition syntax.Expr
		switch n := node.(type) {
		case *syntax.If:
			condition = n.Test
		case *syntax.IfExp:
			condition = n.Test
		case *syntax.BoolOp:
			condition = n
		case *syntax.Call:
			// Or it hands the value to a method of its own, which may.
			if method, ok := n.Func.(*syntax.Attribute); ok && syntax.LastName(method.Value) == "self" {
				condition = n
			}
		}
		tests = tests || condition != nil && strings.Contains(astutil.Text(function.Scope.Module, condition), param.Name)
		return !tests
	})
	return tests
}
