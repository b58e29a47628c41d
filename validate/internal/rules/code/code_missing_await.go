package code

import (
	"slices"
	"strings"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var MissingAwait = &lint.Rule{
	Name: "code-missing-await", Severity: lint.Error, Fixable: true,
	Finds: "An async call that is returned, or whose result is used, without `await`",
	Cost:  "The call never runs, and the tool has a coroutine in place of its result.",
	Fix:   "await it",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-        return look_up(port)
+        return ToolResult(output=await look_up(port))`},
	Check: func(p *lint.Pass) {
		for _, visit := range p.Visits() {
			t := p.Tools[visit.Entry]
			for _, call := range visit.Calls {
				if visit.Function.Def.Async && !call.Deferred && call.Name() == "asyncio.run" {
					reportCall(p, visit, call, "is called in an async function").
						WithCost("It raises a RuntimeError, since a loop is running.").
						WithAdvice("await the coroutine instead")
				}
			}
			if !visit.Function.Def.Async ||
				!slices.ContainsFunc(visit.Calls,
					func(call *callflow.Call) bool { return !call.Awaited && astutil.IsCoroutine(call) }) {
				continue
			}
			check := func(expr syntax.Expr) {
				origins := visit.Here(expr).Sources()
				if len(origins) == 1 && origins[0].Body == visit.Body &&
					!strings.Contains(astutil.Text(visit.Module(), visit.Function.Def), "await "+syntax.LastName(expr)) {
					expr = origins[0].Expr
				}
				if _, direct := expr.(*syntax.Call); direct && astutil.IsCoroutine(visit.CallAt(expr)) {
					call := visit.CallAt(expr)
					finding := reportCall(p, visit, call, "is not awaited")
					if len(origins) > 0 || isReturned(visit, expr) {
						finding.WithFix(pyedit.Insert(call.Start, "await "))
					}
				}
			}
			syntax.WalkAll(visit.Function.Def.Body, func(node syntax.Node) bool {
				switch n := node.(type) {
				case *syntax.Return:
					if visit.Function == t.Entry {
						check(n.Value)
					}
				case *syntax.ExprStmt:
					check(n.Value)
				case *syntax.FormattedValue:
					check(n.Value)
				case *syntax.Subscript:
					check(n.Value)
				case *syntax.Attribute:
					if n.Attr != "close" {
						check(n.Value)
					}
				case *syntax.FunctionDef:
					return false
				}
				return true
			})
		}
	},
}

func isReturned(visit callflow.Visit, expr syntax.Expr) bool {
	return slices.ContainsFunc(visit.Returns, func(r *syntax.Return) bool { return r.Value == expr })
}
