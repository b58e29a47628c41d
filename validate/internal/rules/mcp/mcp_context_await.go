package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ContextAwait = &lint.Rule{
	Name: "mcp-context-await", Severity: lint.Warning, Fixable: true,
	Finds: "An async method of `Context` that is called without `await`; an error if the tool needs its answer",
	Cost:  "The call never runs, so nothing is sent to the client.",
	Fix:   "await it",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-    ctx.report_progress(1, 2)
+    await ctx.report_progress(1, 2)`},
	Check: checkContextAwait,
}

// The async methods of Context tell the client something, or ask for something.
var (
	contextNotices  = strings.Fields("debug info warning error log report_progress send_notification")
	contextRequests = strings.Fields(
		"read_resource elicit elicit_url sample list_roots list_resources list_prompts get_prompt")
)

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
			return ok && (slices.Contains(contextNotices, method.Attr) || slices.Contains(contextRequests, method.Attr)) &&
				isContext(method.Value)
		}
		report := func(call *syntax.Call, mayFix bool) {
			finding := p.ReportNode(visit.Module(), call, t, "%s is not awaited", astutil.Text(visit.Module(), call.Func)).
				UpgradeIf(slices.Contains(contextRequests, syntax.LastName(call.Func)), lint.Error)
			if !function.Def.Async {
				finding.WithAdvice("make %s an async def, and await it", function.Def.Name.ID)
			} else if mayFix {
				finding.WithFix(pyedit.Insert(call.Start, "await "))
			}
		}
		syntax.WalkStatements(function.Def.Body, func(statement syntax.Stmt) bool {
			switch n := statement.(type) {
			case *syntax.ExprStmt:
				// The tool works without an answer that it drops, and a client may refuse to give one.
				if call, ok := n.Value.(*syntax.Call); ok && isCoroutine(call) {
					report(call, slices.Contains(contextNotices, syntax.LastName(call.Func)))
				}
			case *syntax.Assign:
				call, ok := n.Value.(*syntax.Call)
				if ok && isCoroutine(call) && len(n.Targets) == 1 &&
					!lint.MayRunLater(lint.UseAt(visit.Module(), n.Targets[0]), function == t.Entry) {
					report(call, true)
				}
			case *syntax.FunctionDef, *syntax.ClassDef:
				return false
			}
			return true
		})
	}
}
