package googleadk

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/googleadk"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Context = &lint.Rule{
	Name: "google-adk-context", Severity: lint.Error,
	Finds: "A context that ADK does not fill in, one of its async methods without `await`, or a method of `dict` that " +
		"its state lacks",
	Cost: "The call fails.",
	Fix:  "take one context, as tool_context: ToolContext",
	Example: example(`
-    tool_context.state.pop("port")
+    tool_context.state["port"] = None`),
	Check: lint.EachToolOf(adk, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry == nil {
			return
		}
		if context := googleadk.ContextParam(t.Entry); context != nil {
			checkUses(p, t, python.Parameter{Function: t.Entry, Name: context.Name})
		}
		if !t.Dispatched {
			checkContextParams(p, t)
		}
	}),
}

var isAnyContext = framework.NamedLike("google.adk*Context")

// checkContextParams is after https://github.com/google/adk-python/issues/1530 and /issues/3090.
func checkContextParams(p *lint.Pass, t *lint.Tool) {
	module := t.Entry.Scope.Module
	for _, param := range astutil.OwnParams(t.Entry) {
		isFilled := param == googleadk.ContextParam(t.Entry)
		readsState := func(use *syntax.Attribute) bool { return use.Attr == "state" && astutil.IsName(use.Value, param.Name) }
		switch {
		case isFilled && param.Name != "tool_context" && p.HoldsBelow(t, "google-adk", "1.27"):
			p.ReportNode(module, param, t, "before google-adk 1.27, the context must be called tool_context").
				WithCost(requestsFail)
		case isFilled:
		case hints.Refers(t.Entry.Scope, param.Annotation, isAnyContext):
			p.ReportNode(module, param, t, "ADK does not fill in %s", param.Name).WithCost(requestsFail)
		case param.Annotation == nil && param.Name != "self" && framework.ContainsNode(t.Entry.Def.Body, readsState):
			p.ReportNode(module, param, t, "%s is used as the context, but the model is asked for it", param.Name)
		}
	}
}

var (
	asyncMethods = strings.Fields(`save_artifact load_artifact list_artifacts get_artifact_version search_memory
		add_memory add_events_to_memory add_session_to_memory delete_memory save_credential load_credential run_node`)
	notOfState = strings.Fields("pop popitem keys values items clear copy")
)

func checkUses(p *lint.Pass, t *lint.Tool, context python.Value) {
	body := t.Entry.Body()
	isState := func(expr syntax.Expr) bool {
		value, _ := body.Eval(expr).(python.Opaque)
		attribute, ok := value.Expr.(*syntax.Attribute)
		return ok && attribute.Attr == "state" && value.Scope.Eval(attribute.Value) == context
	}
	reportState := func(node syntax.Node, lacks string) {
		p.ReportNode(body.Module, node, t, "the state is not a dict, and has no %s", lacks).
			WithAdvice("read it with to_dict(), and clear a key by setting it to None")
	}
	// See https://github.com/google/adk-samples/issues/95. These methods were not async before version 1.
	isCoroutine := func(expr syntax.Expr) bool {
		call, isCall := expr.(*syntax.Call)
		if !isCall {
			return false
		}
		method, ok := call.Func.(*syntax.Attribute)
		return ok && slices.Contains(asyncMethods, method.Attr) && body.Eval(method.Value) == context &&
			!p.HoldsBelow(t, "google-adk", "1")
	}
	reportUnawaited := func(call syntax.Expr) {
		p.ReportNode(body.Module, call, t, "%s is not awaited", syntax.LastName(framework.Uncalled(call))).
			WithCost("It never runs.").WithAdvice("await it, in an async def")
	}
	mayAwait := t.Entry.Def.Async || astutil.HasIdentifier(t.Entry.Def, "asyncio", "run_until_complete")
	isGuarded := framework.ContainsNode(t.Entry.Def.Body, func(call *syntax.Call) bool {
		return python.Is(body.Eval(call.Func), "builtins.hasattr", "builtins.isinstance") && len(call.Args) > 0 &&
			isState(call.Args[0])
	})
	syntax.WalkAll(t.Entry.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.ExprStmt:
			if isCoroutine(n.Value) {
				reportUnawaited(n.Value)
			}
		case *syntax.Assign:
			if isCoroutine(n.Value) && (!mayAwait || !lint.MayRunLater(lint.UseAt(body.Module, n.Targets[0]), true)) {
				reportUnawaited(n.Value)
			}
		case *syntax.Attribute:
			if !isGuarded && slices.Contains(notOfState, n.Attr) && isState(n.Value) {
				reportState(n, n.Attr)
			}
		case *syntax.Delete:
			for _, target := range n.Targets {
				if item, ok := target.(*syntax.Subscript); ok && !isGuarded && isState(item.Value) {
					reportState(n, "way to delete a key")
				}
			}
		}
		return true
	})
}
