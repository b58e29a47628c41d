package pydanticai

import (
	"slices"

	"toolkit/internal/framework"
	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/pydanticai"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Registration = &lint.Rule{
	Name: "pydantic-ai-registration", Severity: lint.Error,
	Finds: "`@agent.tool`, `Tool` or `add_function` with an argument that it does not take, on a method or on a " +
		"`partial`; a toolset under `tools=`, or the reverse; a warning for `requires_approval` that nothing handles",
	Cost: "Importing the file fails.",
	Fix:  "remove the argument, or correct its name",
	Example: example(`
-@agent.tool(max_retries=2)
+@agent.tool(retries=2)`),
	Check: func(p *lint.Pass) {
		if !p.Code.Mentions(pydanticai.Framework.Markers...) {
			return
		}
		functiontools.CheckForms(p, &pydanticai.Framework)
		checkGiven(p)
		eachFunction(checkApproval)(p)
	},
}

// checkGiven looks at what is given in place of a function.
func checkGiven(p *lint.Pass) {
	spec := descriptor.Of(&pydanticai.Framework)
	for _, form := range spec.Forms {
		for _, use := range form.FindAll(p.Code.Source) {
			if call, isCall := use.Site.Node.(*syntax.Call); isCall && use.Decorator == nil && form != pydanticai.FromSchema {
				checkPartial(p, use.Site.Beside(call.Argument(0, "function")))
			}
		}
	}
	for _, taker := range spec.Takers {
		for _, item := range listed(p, taker) {
			checkPartial(p, item.Site)
			if framework.IsInstance(item.Value, pydanticai.Toolsets...) == python.Always {
				p.ReportNode(item.Module, item.Node, nil, "a toolset is among the tools").WithAdvice("give it under toolsets=")
			}
		}
	}
	for _, item := range listed(p, descriptor.Taker{Name: "Agent", Keyword: "toolsets", Position: -1}) {
		if isTool(item.Value) {
			p.ReportNode(item.Module, item.Node, nil, "a tool is among the toolsets").
				WithCost("Every run of the agent fails.").WithAdvice("give it under tools=")
		}
	}
}

func listed(p *lint.Pass, taker descriptor.Taker) (items []framework.Listed) {
	for _, list := range descriptor.Of(&pydanticai.Framework).Lists(p.Code.Source, taker) {
		items = append(items, framework.Items(list.Items)...)
	}
	return items
}

// isTool recognises a Tool, and a function that cannot be one which makes a toolset from the context.
func isTool(value python.Value) bool {
	if function, ok := value.(*python.Function); ok && function.Def.Decorators == nil {
		return slices.ContainsFunc(function.Def.Params, func(param *syntax.Param) bool {
			return param.Annotation != nil && param.Default == nil && !pydanticai.IsContext(function, param) &&
				!pydanticai.IsNamedLikeContext(param)
		})
	}
	return framework.IsInstance(value, framework.Exports(pydanticai.ToolModules, "Tool")...) == python.Always
}

// checkPartial is for https://github.com/pydantic/pydantic-ai/issues/2347.
func checkPartial(p *lint.Pass, given *framework.Site) {
	expr, isGiven := given.Node.(syntax.Expr)
	if !isGiven {
		return
	}
	maker, _, _ := python.CallOf(given.Scope().Eval(expr))
	_, isInPlace := expr.(*syntax.Call)
	if python.Is(maker, "functools.partial") && (isInPlace || !p.HasIdentifier("__name__", "update_wrapper", "wraps")) {
		p.ReportNode(given.Module, expr, nil, "a partial has no __name__, which Pydantic AI reads").
			WithAdvice("write a function that calls the other, and pass what it needs through deps")
	}
}

func checkApproval(p *lint.Pass, t *lint.Tool) {
	needsApproval, _ := t.Options.Get(-1, "requires_approval")
	isAgent := func(callee python.Value) bool { return python.Is(callee, pydanticai.Agents...) }
	// A toolkit with no agent of its own leaves this to its users.
	if needsApproval == true && len(p.Code.Calls("Agent", isAgent)) > 0 &&
		!p.HasIdentifier("DeferredToolRequests", "HandleDeferredToolCalls", "RequestInput") {
		p.Report(t.Location, t, "%s requires approval, and no agent can ask for that", t.Name).Downgrade(lint.Warning).
			WithCost("A call of it ends the agent with a UserError.").
			WithAdvice("add DeferredToolRequests to the agent's output_type")
	}
}
