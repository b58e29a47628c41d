package googleadk

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/googleadk"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var AgentTools = &lint.Rule{
	Name: "google-adk-agent-tools", Severity: lint.Error,
	Finds: "Something among an agent's `tools` that is no tool, such as a function's result, a module, a list, a class " +
		"or an agent; a warning for `google_search` beside a function, before Gemini 3",
	Cost: "The agent cannot be made.",
	Fix:  "give it a list of functions, tool objects and toolsets",
	Example: example(`
-root_agent = Agent(name="tides", tools=[next_tide("Dover")])
+root_agent = Agent(name="tides", tools=[next_tide])`),
	Check: func(p *lint.Pass) {
		if !p.Code.Mentions(adk.Markers...) {
			return
		}
		spec := functiontools.Of(adk)
		for _, taker := range spec.Takers {
			for _, list := range spec.Lists(p.Code.Source, taker) {
				checkList(p, list)
			}
		}
	},
}

func checkList(p *lint.Pass, list functiontools.List) {
	site := list.Items
	if function, ok := site.Scope().Eval(site.Node.(syntax.Expr)).(*python.Function); ok && isUndecorated(function) {
		p.ReportNode(site.Module, site.Node, nil, "tools is given the function %s, not a list", function.Def.Name.ID)
	}
	items := framework.Items(site)
	for _, item := range items {
		checkItem(p, item)
	}
	checkSearch(p, list.Call, items)
}

var isAgentClass = framework.NamedLike("google.adk.Agent", "google.adk.agents.*Agent")

func checkItem(p *lint.Pass, item framework.Listed) {
	report := func(what string) *lint.Finding {
		return p.ReportNode(item.Module, item.Node, nil, "%s is given as a tool", what)
	}
	switch value := item.Value.(type) {
	case string:
		report("text").WithAdvice("give the function itself, and not its name")
	case *python.List:
		report("a list").WithAdvice("put * before it")
	case *python.Module:
		report("the module " + value.Path).WithAdvice("import the function from it")
	case *python.Class:
		if googleadk.BaseTool.Has(value) || value.Inherits(googleadk.BaseToolset) {
			report("the class "+value.Def.Name.ID).WithAdvice("write %s()", value.Def.Name.ID).
				WithCost("ADK takes its constructor for the tool, so the model is not offered the real one.")
		}
	case *python.Function:
		if value.Class() != nil && isUndecorated(value) && astutil.Param(value, "self") != nil {
			report("a method with no instance").WithAdvice("write %s().%s", value.Class().Def.Name.ID, value.Def.Name.ID).
				WithCost("The model is asked for self as a parameter.")
		}
	case python.Opaque:
		callee, call, _ := python.CallOf(value)
		if _, isLambda := value.Expr.(*syntax.Lambda); isLambda && item.Node == value.Expr {
			report("a lambda").WithAdvice("write it as a def").WithCost("Its name is <lambda>, which providers refuse.")
		} else if isAgentClass(callee) {
			report("an agent").WithAdvice("wrap it in AgentTool(...), or put it in sub_agents")
		} else if isData(callee) {
			report("the result of " + astutil.Text(value.Scope.Module, call.Func) + "()").
				WithAdvice("give the function without calling it, or put * before a call that returns a list of tools")
		}
	}
}

func isUndecorated(function *python.Function) bool { return len(function.Def.Decorators) == 0 }

// isData reports whether calling a value is sure to give something that cannot be called in turn.
func isData(callee python.Value) bool {
	function, ok := callee.(*python.Function)
	if !ok || !isUndecorated(function) {
		return false
	}
	values := framework.ReturnedValues(function)
	return function.Def.Async || len(values) > 0 && !slices.ContainsFunc(values, func(value python.Value) bool {
		switch v := value.(type) {
		case string, int64, float64, bool, *python.List, *python.Dict:
			return false
		case python.Opaque:
			return astutil.JSONType(v.Scope, v.Expr) == ""
		}
		return true
	})
}

// checkSearch is after https://github.com/google/adk-python/issues/134.
func checkSearch(p *lint.Pass, agent *framework.Site, items []framework.Listed) {
	model, _ := agent.Scope().Eval(agent.Node.(*syntax.Call).Keyword("model")).(string)
	search := slices.IndexFunc(items, func(item framework.Listed) bool {
		return python.Is(item.Value, "google.adk.tools.google_search", "google.adk.tools.google_search_tool.google_search")
	})
	isFunction := func(item framework.Listed) bool { return framework.OriginOfValue(item.Value).Function != nil }
	// The live models take both.
	isOlder := strings.HasPrefix(model, "gemini-2.") && !strings.Contains(model, "live") &&
		!strings.Contains(model, "audio") && !strings.HasSuffix(model, "-exp")
	if isOlder && search >= 0 && slices.ContainsFunc(items, isFunction) {
		p.ReportNode(items[search].Module, items[search].Node, nil, "%s does not take google_search beside functions", model).
			Downgrade(lint.Warning).WithCost("Gemini refuses every request.").
			WithAdvice("use GoogleSearchTool(bypass_multi_tools_limit=True), or give the search an agent of its own")
	}
}
