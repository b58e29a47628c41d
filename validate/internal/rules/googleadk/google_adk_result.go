package googleadk

import (
	"cmp"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var Result = &lint.Rule{
	Name: "google-adk-result", Severity: lint.Warning,
	Finds: "A result that holds a set, a date, a `Decimal` or another object that JSON has nothing for",
	Cost:  "Gemini's client cannot send it, so the run ends with a TypeError.",
	Fix:   "convert it to text, a number or a list",
	Example: example(`
-    return {"port": port, "day": datetime.date.today()}
+    return {"port": port, "day": datetime.date.today().isoformat()}`),
	Check: lint.EachToolOf(adk, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry == nil || len(t.Entry.Def.Decorators) > 0 && t.Decorator == nil {
			return
		}
		body := p.Flow.Body(t.Entry)
		for _, statement := range body.Returns {
			// LiteLlm falls back on str(), and a callback may convert the result.
			class := unsendable(body.Scope, statement.Value)
			if class != "" && !p.HasIdentifier("LiteLlm", "after_tool_callback") {
				p.ReportNode(body.Module(), statement, t, "%s returns a %s", t.Name, class)
			}
		}
	}),
}

var unsendableMakers = map[python.External]string{
	"builtins.set": "set", "decimal.Decimal": "Decimal",
	"datetime.date": "date", "datetime.date.today": "date",
	"datetime.date.fromisoformat": "date", "datetime.timedelta": "timedelta",
	"uuid.uuid4": "UUID", "pathlib.Path": "Path",
	"pandas.DataFrame": "DataFrame", "pandas.read_csv": "DataFrame",
}

// unsendable names such a class in an expression or in the dicts and lists that it writes out, or gives "".
func unsendable(scope *python.Scope, expr syntax.Expr) (class string) {
	var parts []syntax.Expr
	switch n := expr.(type) {
	case *syntax.Set:
		return "set"
	case *syntax.Dict:
		parts = n.Values
	case *syntax.List:
		parts = n.Items
	}
	for _, part := range parts {
		class = cmp.Or(class, unsendable(scope, part))
	}
	callee, _, _ := python.CallOf(scope.Eval(expr))
	maker, _ := callee.(python.External)
	return cmp.Or(class, unsendableMakers[maker])
}
