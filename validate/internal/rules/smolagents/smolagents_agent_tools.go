package smolagents

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var AgentTools = &lint.Rule{
	Name: "smolagents-agent-tools", Severity: lint.Error,
	Finds: "A plain function, a class or a LangChain tool among an agent's `tools`",
	Cost:  "smolagents takes only instances of Tool, so the agent cannot be made.",
	Fix:   "put @tool from smolagents on it",
	Example: lint.Example{Sample: "smolagents", File: "agent.py", Diff: `
 from depth_tool import HarbourDepth
 from smolagents import CodeAgent, InferenceClientModel

-agent = CodeAgent(tools=[HarbourDepth], model=InferenceClientModel())
+agent = CodeAgent(tools=[HarbourDepth()], model=InferenceClientModel())`},
	Check: func(p *lint.Pass) {
		for _, agent := range agents(p) {
			for _, item := range toolsOf(agent) {
				checkAgentTool(p, item)
			}
		}
	},
}

var isReadyMadeClass = framework.NamedLike("smolagents.*Tool")

func checkAgentTool(p *lint.Pass, item framework.Listed) {
	reportClass := func(name string) {
		p.ReportNode(item.Module, item.Node, nil, "the class %s is given as a tool, not an instance", name).
			WithAdvice("write %s()", name)
	}
	switch value := item.Value.(type) {
	case *python.Class:
		if len(value.Def.Decorators) == 0 {
			reportClass(value.Def.Name.ID)
		}
	case python.External:
		if isReadyMadeClass(value) {
			reportClass(syntax.LastName(syntax.ParseExpr(string(value))))
		}
	case *python.Function:
		name := value.Def.Name.ID
		if langchain.Decorator.DecoratorOn(value) != nil {
			p.ReportNode(item.Module, item.Node, nil, "%s is made with LangChain's @tool", name).
				WithAdvice("import tool from smolagents, or give Tool.from_langchain(%s)", name)
		} else if len(value.Def.Decorators) == 0 {
			p.ReportNode(item.Module, item.Node, nil, "%s is a plain function, not a tool", name)
		}
	}
}
