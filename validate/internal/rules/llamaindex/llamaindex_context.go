package llamaindex

import (
	"slices"

	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// ctx.get and ctx.set: https://github.com/run-llama/python-agents-tutorial/pull/6
// A context that reaches pydantic: https://github.com/run-llama/llama_index/issues/18758
var context = &lint.Rule{
	Name: "llamaindex-context", Severity: lint.Error,
	Finds: "A context that is not filled in, since its hint is missing, optional, quoted or postponed; `ctx.get` and " +
		"`ctx.set`, which version 0.14 removed; or a use of `ctx.store` that is not awaited",
	Cost: "Every call fails, or the agent does as it lists its tools.",
	Fix:  "hint it as ctx: Context, and await ctx.store.get and ctx.store.set",
	Example: example(`
 async def home_port(ctx: Context) -> str:
     """Give the user's home port. Use it when the user names no port, never otherwise. Returns its name."""
-    return await ctx.get("port", default="Dover")
+    return await ctx.store.get("port", default="Dover")`),
	Check: eachFunction(func(p *lint.Pass, t *lint.Tool) {
		injection := descriptor.Of(&llamaindex.Framework).Injected
		for _, param := range astutil.OwnParams(t.Entry) {
			if injection.IsHinted(t.Entry.Scope, param.Annotation) {
				checkContextHint(p, t, param)
				checkContextCalls(p, t, param.Name)
			} else if param.Annotation == nil && !slices.Contains(t.Injected, param.Name) && usesStore(t, param.Name) {
				p.ReportNode(t.Entry.Scope.Module, param, t, "%s has no hint, so the model is asked for it", param.Name).
					WithAdvice("write %s: Context", param.Name)
			}
		}
	}),
}

func checkContextHint(p *lint.Pass, t *lint.Tool, param *syntax.Param) {
	scope := t.Entry.Scope
	_, isQuoted := param.Annotation.(*syntax.Str)
	switch {
	case mayBeRewritten(t):
	case isQuoted || scope.Module.Postponement() != nil:
		p.ReportNode(scope.Module, param, t, "the hint of %s is text, in which LlamaIndex sees no Context", param.Name).
			WithAdvice("%s", unquoteAdvice(scope.Module))
	case new(hints.Reader).Type(scope, scope.Eval(param.Annotation)).Kind == hints.Union:
		p.ReportNode(scope.Module, param, t, "a context that may be None, as %s may, is not filled in", param.Name).
			WithAdvice("take None out of its hint")
	}
}

// isParameter reports whether an expression in a tool's function is one of its parameters.
func isParameter(t *lint.Tool, expr syntax.Expr, name string) bool {
	return t.Entry.Body().Eval(expr) == python.Parameter{Function: t.Entry, Name: name}
}

// isStoreCall recognises NAME.store.get(...) and its like, which are all async.
func isStoreCall(t *lint.Tool, call *syntax.Call, name string) bool {
	method, ok := call.Func.(*syntax.Attribute)
	if !ok || !slices.Contains([]string{"get", "set", "get_state", "set_state"}, method.Attr) {
		return false
	}
	store, ok := method.Value.(*syntax.Attribute)
	return ok && store.Attr == "store" && isParameter(t, store.Value, name)
}

func usesStore(t *lint.Tool, name string) bool {
	return astutil.Contains(t.Entry.Def, func(call *syntax.Call) bool {
		method, ok := call.Func.(*syntax.Attribute)
		return isStoreCall(t, call, name) ||
			ok && astutil.CallsMethod(call, "edit_state") && astutil.UsesName(method.Value, name)
	})
}

func checkContextCalls(p *lint.Pass, t *lint.Tool, name string) {
	module := t.Entry.Scope.Module
	isOlder, isNewer := since(p, module.Path, "0.14")
	for _, method := range astutil.All[*syntax.Attribute](t.Entry.Def) {
		if !isOlder && (method.Attr == "get" || method.Attr == "set") && isParameter(t, method.Value, name) {
			p.ReportNode(module, method, t, "since LlamaIndex 0.14, a Context has no %s", method.Attr).
				DowngradeIf(!isNewer, lint.Warning).WithCost("The call fails with an AttributeError.").
				WithAdvice("write %s.store.%s", name, method.Attr)
			break
		}
	}
	syntax.Walk(t.Entry.Def, func(node syntax.Node) bool {
		if call, ok := plainlyUsed(t, node).(*syntax.Call); ok && isStoreCall(t, call, name) {
			p.ReportNode(module, call, t, "%s is not awaited", astutil.Text(module, call.Func)).
				WithCost("The store is neither read nor written.").WithAdvice("await it, in an async def")
		}
		return true
	})
}

// plainlyUsed gives the expression that a node drops, returns or uses as data, so that nothing can await it later.
func plainlyUsed(t *lint.Tool, node syntax.Node) syntax.Expr {
	switch n := node.(type) {
	case *syntax.ExprStmt:
		return n.Value
	case *syntax.Return:
		return n.Value
	case *syntax.Subscript:
		return n.Value
	case *syntax.FormattedValue:
		return n.Value
	case *syntax.Assign:
		variable := syntax.LastName(n.Targets[0])
		mayAwait := astutil.Contains(t.Entry.Def, func(await *syntax.Await) bool {
			call, isCall := await.Value.(*syntax.Call)
			isSet := isCall && astutil.CallsMethod(call, "set")
			return astutil.UsesName(await, variable) && !isSet
		})
		if !mayAwait && !astutil.HasIdentifier(t.Entry.Def, "asyncio", "run_until_complete", "asyncio_run") {
			return n.Value
		}
	}
	return nil
}
