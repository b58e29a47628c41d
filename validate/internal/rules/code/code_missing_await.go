package code

import (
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
			if !visit.Function.Def.Async {
				continue
			}
			hasUnawaited := false
			for _, call := range visit.Calls {
				hasUnawaited = hasUnawaited || !call.Awaited && astutil.IsCoroutine(call)
				if !call.Deferred && call.Name() == "asyncio.run" {
					reportCall(p, visit, call, "is called in an async function").
						WithCost("It raises a RuntimeError, since a loop is running.").
						WithAdvice("await the coroutine instead")
				}
			}
			if hasUnawaited {
				checkUses(p, visit)
			}
		}
	},
}

// checkUses looks at the places where a value is dropped, or used as no coroutine can be.
func checkUses(p *lint.Pass, visit callflow.Visit) {
	syntax.WalkAll(visit.Function.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Return:
			if visit.Function == p.Tools[visit.Entry].Entry {
				checkAwaited(p, visit, n.Value)
			}
		case *syntax.ExprStmt:
			checkAwaited(p, visit, n.Value)
		case *syntax.FormattedValue:
			checkAwaited(p, visit, n.Value)
		case *syntax.Subscript:
			checkAwaited(p, visit, n.Value)
		case *syntax.Attribute:
			if n.Attr != "close" {
				checkAwaited(p, visit, n.Value)
			}
		case *syntax.FunctionDef:
			return false
		}
		return true
	})
}

func checkAwaited(p *lint.Pass, visit callflow.Visit, used syntax.Expr) {
	made := used
	if sources := visit.Here(used).Sources(); len(sources) == 1 && sources[0].Body == visit.Body {
		made = sources[0].Expr
	}
	if _, isCall := made.(*syntax.Call); !isCall || !astutil.IsCoroutine(visit.CallAt(made)) {
		return
	}
	call := lint.UseAt(visit.Module(), made)
	variable := call.AssignedTo()
	isEntry := visit.Function == p.Tools[visit.Entry].Entry
	if variable != nil && lint.MayRunLater(lint.UseAt(visit.Module(), variable), isEntry) ||
		made != used && astutil.Awaits(visit.Function.Def, syntax.LastName(used)) {
		return
	}
	finding := reportCall(p, visit, visit.CallAt(made), "is not awaited")
	// In other places the await may need brackets, or be only half of what is missing.
	if _, isReturned := call.Parent().(*syntax.Return); isReturned || variable != nil {
		finding.WithFix(pyedit.Insert(made.Range().Start, "await "))
	}
}
