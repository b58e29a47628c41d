package openaiagents

import (
	"toolkit/internal/framework"
	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Undecorated follows https://github.com/matthewhand/open-swarm/pull/157, and for a handoff
// https://github.com/openai/openai-agents-python/issues/1897.
func Undecorated() *lint.Rule {
	functions := functiontools.Undecorated(sdk, lint.Rule{}).Check
	return functiontools.Undecorated(sdk, lint.Rule{
		Finds: "A function with no `@function_tool`, a LangChain tool, an agent or a handoff among an agent's `tools`",
		Example: lint.Example{Sample: sdk.Name, File: "moon_tool.py", Diff: `
 from agents import Agent, function_tool

+@function_tool
 def moonrise() -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
     return "21:40"

 agent = Agent(name="Guide", tools=[moonrise])`},
		Check: func(p *lint.Pass) {
			functions(p)
			checkOtherItems(p)
		},
	})
}

func checkOtherItems(p *lint.Pass) {
	if !p.IsImported("agents") {
		return
	}
	spec := descriptor.Of(sdk)
	for _, list := range spec.Lists(p.Code.Source, spec.Takers[0]) {
		for _, item := range framework.Items(list.Items) {
			report := func(what, advice string) {
				p.ReportNode(item.Module, item.Node, nil, "%s is among an agent's tools", what).WithAdvice("%s", advice)
			}
			maker, _, _ := python.CallOf(item.Value)
			function, _ := item.Value.(*python.Function)
			switch {
			case maker == python.External("agents.Agent"):
				report("an Agent", "give its as_tool(...), or put it in handoffs")
			case maker == python.External("agents.handoff"):
				report("a handoff", "put it in handoffs")
			case framework.NamedLike("agents.*Tool")(item.Value):
				report("a class, and not an instance,", "call it")
			case function != nil && langchain.Decorator.DecoratorOn(function) != nil:
				report("a LangChain tool", "put @function_tool on it in place of @tool")
			}
		}
	}
}
