package mcp

import (
	"slices"
	"strings"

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
		check := func(expr syntax.Expr) {
			call, _ := expr.(*syntax.Call)
			if call == nil {
				return
			}
			method, ok := call.Func.(*syntax.Attribute)
			if ok && slices.Contains(contextCoroutines, method.Attr) && isContext(method.Value) {
				finding := p.ReportNode(visit.Module(), call, t, "%s is not awaited", astutil.Text(visit.Module(), method))
				if function.Def.Async {
					finding.WithFix(pyedit.Insert(call.Start, "await "))
				} else {
					finding.WithAdvice("make %s an async def, and await it", function.Def.Name.ID)
				}
			}
		}
		usesAsyncio := slices.ContainsFunc(visit.Calls, func(call *callflow.Call) bool {
			return strings.HasPrefix(call.Name(), "asyncio.")
		})
		syntax.WalkStatements(function.Def.Body, func(statement syntax.Stmt) bool {
			switch n := statement.(type) {
			case *syntax.ExprStmt:
				check(n.Value)
			case *syntax.Assign:
				// A coroutine that is kept may be awaited later, or made a task.
				if !usesAsyncio && !astutil.Awaits(function.Def, syntax.LastName(n.Targets[0])) {
					check(n.Value)
				}
			case *syntax.FunctionDef:
				return false
			}
			return true
		})
	}
}
