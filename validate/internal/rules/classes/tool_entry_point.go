package classes

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolEntryPoint = &lint.Rule{
	Name: "tool-entry-point", Severity: lint.Error, Fixable: true,
	Finds: "A tool class without the method that its framework calls, or with that method async where it must " +
		"not be, or the reverse",
	Cost: "The class is abstract, so it cannot be constructed.",
	Fix:  "put the tool's work in that method",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    def execute(self, port: str) -> ToolResult:
-        return ToolResult(output=port)
+    async def execute(self, port: str) -> ToolResult:
+        await asyncio.sleep(0.1)
+        return ToolResult(output=await look_up(port))`},
	Check: lint.EachClass(func(p *lint.Pass, t *lint.Tool) {
		entry := t.Contract.Entry
		if t.Entry == nil {
			abstract := slices.ContainsFunc(astutil.Methods(t.Object.Classes[:1]),
				func(m *python.Function) bool { return m.Decorated("abc.abstractmethod") })
			// A constructor may give the instance its method.
			method := t.Object.Attribute(entry)
			if !t.Object.HasUnknownAncestor() && !abstract && method.Missing && !method.Uncertain {
				finding := p.Report(t.Location, t,
					"%s has no %s method, which is what %s calls", t.Symbol, entry, t.Framework.Title).
					WithAdvice("put the tool's work in %s", entry)
				if t.Contract.ChecksEntry {
					finding.WithCost(t.Framework.Title + " checks this as the tool is constructed, and raises.")
				}
			}
			return
		}
		switch def, module := t.Entry.Def, t.Entry.Scope.Module; {
		case astutil.LacksSelf(t.Entry):
			p.ReportNode(module, def.Name, t, "%s has no self", entry).WithCost("Every call fails with a TypeError.").
				WithAdvice("make self its first parameter")
		case len(def.Decorators) > 0:
		case p.Flow.Body(t.Entry).Yields:
			p.ReportNode(module, def.Name, t, "%s is a generator", entry).WithCost("Its body does not run.").
				WithAdvice("collect the parts, and return them")
		case def.Async && t.Contract.Async == python.Never:
			p.ReportNode(module, def.Name, t, "%s never awaits %s", t.Framework.Title, entry).
				WithCost("Its body does not run, and the model is told that it succeeded.").
				WithAdvice("make it an ordinary def, with asyncio.run(...) inside if need be")
		case !def.Async && t.Contract.Async == python.Always:
			checkNotAsync(p, t)
		}
	}),
}

// checkNotAsync reports an ordinary def that is awaited, unless it returns something to await.
func checkNotAsync(p *lint.Pass, t *lint.Tool) {
	awaitable := returnsAwaitable(p.Flow.Body(t.Entry), 0)
	if awaitable == python.Always {
		return
	}
	def := t.Entry.Def
	finding := p.ReportNode(t.Entry.Scope.Module, def.Name, t,
		"%s awaits %s, which is not async", t.Framework.Title, t.Contract.Entry).
		WithCost("Its body runs, and then the call fails.").WithAdvice("write async def")
	if awaitable == python.Maybe {
		finding.Downgrade(lint.Warning).WithCost("Unless it returns something to await, the call fails.")
		return
	}
	// Code that calls it without await, here or in another file, would get a coroutine in place of the result.
	needsResult := func(use lint.Use) bool {
		if !use.IsCalled() {
			return true
		}
		_, isAwaited := use.Outer().Parent().(*syntax.Await)
		return !isAwaited && (use.Function == nil || !isLibraryCall(p.Flow.Body(use.Function), use.Parent()))
	}
	if !slices.ContainsFunc(p.UsesOf(t.Entry), needsResult) && !astutil.Calls(t.Entry.Body(), def, "asyncio.run") {
		finding.WithFix(pyedit.Insert(def.Start, "async "))
	}
}

func isLibraryCall(body *callflow.Body, node syntax.Node) bool {
	call := body.CallAt(node.(syntax.Expr))
	return call != nil && call.Name() != "" && !strings.HasPrefix(call.Name(), "builtins.")
}

// returnsAwaitable is Always if any of a function's results is known to be awaitable.
func returnsAwaitable(body *callflow.Body, depth int) (most python.Certainty) {
	for _, statement := range body.Returns {
		most = max(most, isAwaitable(body, statement.Value, depth))
	}
	return most
}

var (
	makesAwaitable = strings.Fields("run_in_executor create_task create_future run_sync")
	makesResult    = strings.Fields("ToolResult CLIResult ToolFailure success_response fail_response")
)

func isAwaitable(body *callflow.Body, expr syntax.Expr, depth int) (most python.Certainty) {
	call := body.CallAt(expr)
	switch n := expr.(type) {
	case *syntax.IfExp:
		return max(isAwaitable(body, n.Body, depth), isAwaitable(body, n.Else, depth))
	case *syntax.Name:
		for _, source := range body.Here(n).Sources() {
			if source.Body != body || depth > 3 {
				return python.Maybe
			}
			most = max(most, isAwaitable(body, source.Expr, depth+1))
		}
	}
	if call == nil || astutil.JSONType(body.Scope, expr) != "" {
		return most
	}
	name, target := body.Scope.DefinedName(call.Func), call.Target()
	_, isClass := body.Scope.Eval(call.Func).(*python.Class)
	switch {
	case isClass || slices.Contains(makesResult, name) || call.Name() == "asyncio.run":
		return python.Never
	case astutil.IsCoroutine(call) || target != nil && target.Def.Async || slices.Contains(makesAwaitable, name) ||
		strings.HasPrefix(call.Name(), "asyncio."):
		return python.Always
	case target != nil && len(target.Def.Decorators) == 0 && depth <= 3:
		return returnsAwaitable(call.TargetBody(), depth+1)
	}
	if top, _, _ := strings.Cut(call.Name(), "."); top == "requests" || python.IsStandardModule(top) {
		return python.Never
	}
	return python.Maybe
}
