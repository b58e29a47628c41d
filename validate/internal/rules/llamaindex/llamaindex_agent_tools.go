package llamaindex

import (
	"toolkit/internal/framework"
	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Something that is no tool in an agent's list: https://github.com/run-llama/llama_index/issues/14261
var agentTools = &lint.Rule{
	Name: "llamaindex-agent-tools", Severity: lint.Error,
	Finds: "A tool spec, a list, a query engine or a `partial` among an agent's tools, a plain function given to " +
		"`from_tools`, `from_tools` where it no longer exists, or a tool called `handoff`",
	Cost: "Making the agent fails.",
	Fix:  "give the agent a flat list of tools",
	Example: example(`
-    return FunctionAgent(tools=[tide_tool, Moon()])
+    return FunctionAgent(tools=[tide_tool, *Moon().to_tool_list()])`),
	Check: ifUsed(func(p *lint.Pass) {
		spec := descriptor.Of(&llamaindex.Framework)
		for _, taker := range append([]descriptor.Taker{llamaindex.OlderAgents}, spec.Takers...) {
			for _, list := range spec.Lists(p.Code.Source, taker) {
				isOlder := taker.Name == llamaindex.OlderAgents.Name
				checkList(p, list.Items, isOlder)
				if isOlder {
					checkOlderAgent(p, list.Call)
				}
			}
		}
		lint.EachToolOf(&llamaindex.Framework, func(p *lint.Pass, t *lint.Tool) {
			if t.ModelName == "handoff" && t.Knows("name") {
				p.Report(t.Location, t, "LlamaIndex keeps the name handoff for itself").WithAdvice("rename the tool")
			}
		})(p)
	}),
}

func checkList(p *lint.Pass, list *framework.Site, isOlder bool) {
	if isToolSpec(list.Scope().Eval(list.Node.(syntax.Expr))) {
		p.ReportNode(list.Module, list.Node, nil, "a tool spec is no list of tools").WithAdvice("call its to_tool_list()")
	}
	for _, item := range framework.Items(list) {
		report := func(what, advice string) {
			p.ReportNode(item.Module, item.Node, nil, "%s is given to the agent as one tool", what).WithAdvice("%s", advice)
		}
		maker, call, _ := python.CallOf(item.Value)
		_, isList := item.Value.(*python.List)
		switch function, _ := framework.Callable(item.Value); {
		case isToolSpec(item.Value):
			report("a tool spec", "put *spec.to_tool_list() in the list")
		case isList, call != nil && astutil.CallsMethod(call, "to_tool_list"):
			report("a list", "unpack it with *")
		case call != nil && astutil.CallsMethod(call, "as_query_engine"):
			report("a query engine", "wrap it in QueryEngineTool.from_defaults")
		case python.Is(maker, "functools.partial") &&
			!astutil.ModuleHasIdentifier(item.Module, "__name__", "update_wrapper"):
			report("a partial", "use FunctionTool.from_defaults, with partial_params")
		case isOlder && function != nil && len(function.Def.Decorators) == 0:
			p.ReportNode(item.Module, item.Node, nil, "from_tools takes no plain function, such as %s", function.Def.Name.ID).
				WithCost("The agent fails as it lists its tools.").WithAdvice("wrap it in FunctionTool.from_defaults")
		}
	}
}

func isToolSpec(value python.Value) bool {
	maker, _, _ := python.CallOf(value)
	class, isOwn := maker.(*python.Class)
	return isOwn && llamaindex.ToolSpecs.Has(class) || llamaindex.ToolSpecs.Builtin(maker)
}

// checkOlderAgent finds ReActAgent.from_tools in a project that needs a version without it.
func checkOlderAgent(p *lint.Pass, site *framework.Site) {
	callee := site.Node.(*syntax.Call).Func
	_, isNewer := since(p, site.Module.Path, "0.13")
	if isNewer && framework.NamedLike("llama_index.core.*.ReActAgent.from_tools")(site.Scope().Eval(callee)) {
		p.ReportNode(site.Module, callee, nil, "since LlamaIndex 0.13, ReActAgent has no from_tools").
			WithAdvice("write ReActAgent(tools=[...]), and await its run()")
	}
}
