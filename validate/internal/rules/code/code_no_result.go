package code

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var NoResult = &lint.Rule{
	Name: "code-no-result", Severity: lint.Warning,
	Finds: "A tool that never returns a value",
	Cost:  `The model reads "None" or nothing, cannot tell that the call worked, and often repeats it.`,
	Fix:   "return the result, or a line that says what was done; what a tool prints does not reach the model",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def moonrise() -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
-    print("21:40")
+    return "21:40"`},
	Check: lint.EachEntry(func(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
		def := t.Entry.Def
		_, endsInRaise := def.Body[len(def.Body)-1].(*syntax.Raise)
		// What is left of a handler for all tools may raise from inside a try or a match.
		endsInRaise = endsInRaise || t.Dispatched && len(body.Raises) > 0
		// A decorator of the toolkit's own may supply the result.
		isWrapped := slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
			own, ok := t.Entry.Scope.Eval(framework.Uncalled(decorator)).(*python.Function)
			return ok && own.Def.Name.ID != "tool"
		})
		givesValue := func(r *syntax.Return) bool { return r.Value != nil && !astutil.IsNone(r.Value) }
		if !endsInRaise && !body.Yields && !isWrapped && !slices.ContainsFunc(body.Returns, givesValue) {
			p.ReportNode(body.Module(), def.Name, t, "%s returns nothing", t.Name)
		}
	}),
}
