package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/crewai"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// agentTools lists what is given as tools= to the calls of a framework's class.
func (c *context) agentTools(class string, homes ...python.External) (items []framework.Listed) {
	for _, site := range c.code.Calls(class, func(callee python.Value) bool { return python.Is(callee, homes...) }) {
		if list := site.Node.(*syntax.Call).Keyword("tools"); list != nil && !c.code.IsHost(site.Module) {
			items = append(items, framework.Items(&framework.Site{Module: site.Module, Node: list, Within: site.Within})...)
		}
	}
	return items
}

func checkAgentTools(p *pass) {
	if !p.imports("crewai") || p.pinsBelow("crewai", "0.79") {
		return
	}
	for _, item := range slices.Concat(p.agentTools("Agent", "crewai.Agent", "crewai.agent.Agent"),
		p.agentTools("Task", "crewai.Task", "crewai.task.Task")) {
		callee, call, _ := python.CallOf(item.Value)
		switch value := item.Value.(type) {
		case *python.Class:
			finding := p.foundIn(item.Module, item.Node, nil, "the class %s is given as a tool, not an instance",
				value.Def.Name.ID).advise("write %s()", value.Def.Name.ID)
			if syntax.LastName(item.Node.(syntax.Expr)) == value.Def.Name.ID && p.constructsBare(value) {
				finding.mend(pyedit.Insert(item.Node.Range().End, "()"))
			}
		case *python.Function:
			if decorator := decoratorOf(value, langchain.Spellings("tool")...); decorator != nil {
				reportLangChainTool(p, value, decorator)
			} else if len(value.Def.Decorators) == 0 {
				p.foundIn(item.Module, item.Node, nil, "%s is a plain function, and CrewAI takes only its own tools",
					value.Def.Name.ID).
					advise("put @tool from crewai.tools on it")
			}
		}
		if name, _ := callee.(python.External); call != nil && isForeignTool(string(name)) {
			p.foundIn(item.Module, item.Node, nil, "CrewAI does not take a tool made by %s", name).advise(
				"wrap it in Tool.from_langchain(...), or write it with @tool")
		}
	}
}

func isForeignTool(maker string) bool {
	return strings.HasPrefix(maker, "crewai.tools.structured_tool.") ||
		strings.HasPrefix(maker, "langchain") && strings.Contains(maker, ".tools.")
}

// constructsBare reports whether a class is a tool's that takes no arguments.
func (c *context) constructsBare(class *python.Class) bool {
	return slices.ContainsFunc(c.tools, func(t *tool) bool {
		return t.Owner == class && t.Object != nil && !t.Object.NeedsArguments("name", "description")
	})
}

// reportLangChainTool points at the import, which is what has to change.
func reportLangChainTool(p *pass, function *python.Function, decorator syntax.Expr) {
	module := function.Scope.Module
	isTool := func(alias *syntax.Alias) bool { return alias.Name == "tool" }
	for _, statement := range p.importsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if ok && slices.Contains(langchain.Modules, from.Module) && slices.ContainsFunc(from.Names, isTool) {
			finding := p.foundIn(module, from, nil, "tools made with LangChain's @tool are given to a CrewAI agent").advise(
				"import tool from crewai.tools")
			// LangChain's decorator has keywords of its own, and the file may use LangChain for more.
			if strings.Count(module.File.Text, "langchain") == 1 && len(from.Names) == 1 &&
				!slices.ContainsFunc(p.code.DecoratedWith(langchain.Spellings("tool")...),
					func(d framework.Decorated) bool { return len(d.Arguments.Named.Keys) > 0 }) {
				finding.mend(moveImport(module, from, crewai.Framework.Exports["tool"], isTool)...)
			}
			return
		}
	}
	p.foundIn(module, decorator, nil, "%s is made with LangChain's @tool, and is given to a CrewAI agent",
		function.Def.Name.ID)
}
