package code

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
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
		_, raises := def.Body[len(def.Body)-1].(*syntax.Raise)
		ownWrapper := slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
			_, own := t.Entry.Scope.Eval(framework.Uncalled(decorator)).(*python.Function)
			return own && syntax.LastName(framework.Uncalled(decorator)) != "tool"
		})
		if !raises && !body.Yields && !ownWrapper && !slices.ContainsFunc(body.Returns, func(r *syntax.Return) bool {
			_, isLiteral := r.Value.(*syntax.Singleton)
			return r.Value != nil && (!isLiteral || body.Scope.Eval(r.Value) != python.None{})
		}) {
			p.ReportNode(body.Module(), def.Name, t, "%s returns nothing", t.Name)
		}
	}),
}
