package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ContextAwait = &lint.Rule{
	Name: "mcp-context-await", Severity: lint.Error, Fixable: true,
	Finds: "An async method of `Context` that is called without `await`",
	Cost:  "The call never runs, so nothing is sent to the client.",
	Fix:   "await it",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-    ctx.report_progress(1, 2)
+    await ctx.report_progress(1, 2)`},
	Check: checkContextAwait,
}

var contextCoroutines = strings.Fields(
	"debug info warning error log report_progress read_resource elicit elicit_url sample list_roots " +
		"list_resources list_prompts get_prompt send_notification")

func checkContextAwait(p *lint.Pass) {
	for _, visit := range p.Visits() {
		t := p.Tools[visit.Entry]
		function := visit.Function
		if t.Framework != &mcp.Framework {
			continue
		}
		isContext := func(expr syntax.Expr) bool {
			value := visit.Scope.Eval(expr)
			if callee, _, _ := python.CallOf(value); python.Is(callee, "fastmcp.server.dependencies.get_context") {
				return true
			}
			param, _ := value.(python.Parameter)
			return param.Function == function && astutil.Param(function, param.Name) != nil &&
				hints.Refers(function.Scope, astutil.Param(function, param.Name).Annotation, mcp.IsContext)
		}
		isCoroutine := func(call *syntax.Call) bool {
			method, ok := call.Func.(*syntax.Attribute)
			return ok && slices.Contains(contextCoroutines, method.Attr) && isContext(method.Value)
		}
		report := func(call *syntax.Call) {
			finding := p.ReportNode(visit.Module(), call, t, "%s is not awaited", astutil.Text(visit.Module(), call.Func))
			if function.Def.Async {
				finding.WithFix(pyedit.Insert(call.Start, "await "))
			} else {
				finding.WithAdvice("make %s an async def, and await it", function.Def.Name.ID)
			}
		}
		syntax.WalkStatements(function.Def.Body, func(statement syntax.Stmt) bool {
			switch n := statement.(type) {
			case *syntax.ExprStmt:
				if call, ok := n.Value.(*syntax.Call); ok && isCoroutine(call) {
					report(call)
				}
			case *syntax.Assign:
				if call, ok := n.Value.(*syntax.Call); ok && isCoroutine(call) && !mayBeAwaited(visit, n.Targets[0]) {
					report(call)
				}
			case *syntax.FunctionDef:
				return false
			}
			return true
		})
	}
}

// mayBeAwaited reports whether a coroutine that is kept in a variable may run later: the function awaits it, passes it
// to a call that might, or uses asyncio.
func mayBeAwaited(visit callflow.Visit, target syntax.Expr) bool {
	name := syntax.LastName(target)
	isTarget := func(expr syntax.Expr) bool { return name != "" && syntax.LastName(expr) == name }
	return astutil.Awaits(visit.Function.Def, name) || astutil.Contains(visit.Function.Def, func(expr syntax.Expr) bool {
		if call, ok := expr.(*syntax.Call); ok {
			isPassed := slices.ContainsFunc(call.Args, isTarget) ||
				slices.ContainsFunc(call.Keywords, func(keyword *syntax.Keyword) bool { return isTarget(keyword.Value) })
			return isPassed && !framework.NeverAwaits(visit.Scope.Eval(call.Func))
		}
		used, _ := visit.Scope.Eval(expr).(python.External)
		return strings.HasPrefix(string(used), "asyncio.")
	})
}
