package strands

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var agentTools = &lint.Rule{
	Name: "strands-agent-tools", Severity: lint.Error,
	Finds: "Something in `Agent(tools=[...])` that Strands cannot use: a function with no `@tool` or with another " +
		"library's, a method with no instance, or an instance in place of its methods",
	Cost: strands.NotOffered,
	Fix:  "put Strands' @tool above it",
	Example: example("moon_tool.py", `
 from strands import Agent, tool

+@tool
 def moonrise() -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
     return "21:40"

 agent = Agent(tools=[moonrise])`),
	Check: func(p *lint.Pass) {
		if !p.Code.Mentions("strands") {
			return
		}
		descriptor := functiontools.Of(&strands.Framework)
		for _, list := range descriptor.Lists(p.Code.Source, descriptor.Takers[0]) {
			checkList(p, list.Items)
			for _, item := range framework.Items(list.Items) {
				checkItem(p, item)
			}
		}
	},
}

func checkList(p *lint.Pass, list *framework.Site) {
	function, _ := framework.Callable(list.Scope().Eval(list.Node.(syntax.Expr)))
	if function != nil && strands.Decorator.DecoratorOn(function) != nil {
		p.ReportNode(list.Module, list.Node, nil, "Agent takes a list of tools, not one tool").
			WithCost("Making the agent fails with a TypeError.").WithAdvice("put it in brackets")
	}
}

func checkItem(p *lint.Pass, item framework.Listed) {
	function, owner := framework.Callable(item.Value)
	if function == nil {
		checkInstance(p, item)
		return
	}
	name, module := function.Def.Name.ID, function.Scope.Module
	report := func(format string) *lint.Finding { return p.ReportNode(item.Module, item.Node, nil, format, name) }
	switch {
	case len(function.Def.Decorators) == 0 && strands.WrittenSpec(module) != nil && name == strands.ModuleName(module):
		report("%s is only the function of a TOOL_SPEC module").WithAdvice("give the agent the module itself")
	case len(function.Def.Decorators) == 0:
		report("%s is a plain function, which Strands does not take as a tool")
	case hasForeignDecorator(function):
		report("%s is another library's tool").WithCost("Strands skips it, or fails as the agent is made.")
	case owner == nil && function.Class() != nil && strands.Decorator.DecoratorOn(function) != nil &&
		len(function.Def.Params) > 0 && function.Def.Params[0].Name == "self":
		report("%s is a method that is taken from its class").
			WithCost("Nothing gives it self, so every call fails.").WithAdvice("take it from an instance")
	}
}

func hasForeignDecorator(function *python.Function) bool {
	outermost, _ := function.Scope.Eval(framework.Uncalled(function.Def.Decorators[0])).(python.External)
	return framework.NamedLike("langchain*.tool", "crewai*.tool", "smolagents.tool", "agents.function_tool")(outermost)
}

// checkInstance finds an object whose methods are the tools. One with a base class may be a ToolProvider or a list.
func checkInstance(p *lint.Pass, item framework.Listed) {
	maker, _, _ := python.CallOf(item.Value)
	class, _ := maker.(*python.Class)
	if class == nil || len(class.Def.Bases) > 0 || class.Body().OwnFunction("__iter__") != nil {
		return
	}
	for _, method := range astutil.Methods([]*python.Class{class}) {
		if strands.Decorator.DecoratorOn(method) != nil {
			p.ReportNode(item.Module, item.Node, nil, "an instance of %s is not a tool", class.Def.Name.ID).
				WithAdvice("list its methods, such as %s", method.Def.Name.ID)
			return
		}
	}
}
