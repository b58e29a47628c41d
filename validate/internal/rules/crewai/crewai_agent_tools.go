package crewai

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/crewai"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var AgentTools = &lint.Rule{
	Name: "crewai-agent-tools", Severity: lint.Error, Fixable: true,
	Finds: "A plain function, a class or a LangChain tool among the `tools` of an `Agent` or `Task`",
	Cost:  "CrewAI refuses it, so the agent cannot be made.",
	Fix:   "make it with tool or BaseTool from crewai.tools",
	Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
 from crewai import Agent
-from langchain_core.tools import tool
+from crewai.tools import tool`},
	Check: checkAgentTools,
}

func checkAgentTools(p *lint.Pass) {
	if !p.IsImported("crewai") {
		return
	}
	ofAgents := functiontools.AgentTools(p, "Agent", "crewai.Agent", "crewai.agent.Agent")
	ofTasks := functiontools.AgentTools(p, "Task", "crewai.Task", "crewai.task.Task")
	for _, item := range slices.Concat(ofAgents, ofTasks) {
		if p.PinsBelow(item.Module.Path, "crewai", "0.79") {
			continue
		}
		switch value := item.Value.(type) {
		case *python.Class:
			finding := p.ReportNode(item.Module, item.Node, nil,
				"the class %s is given as a tool, not an instance", value.Def.Name.ID).
				WithAdvice("write %s()", value.Def.Name.ID)
			written := item.Node.(syntax.Expr)
			if item.Scope().EvalDotted(written) == item.Value && constructsBare(p, value) &&
				isOnlyForCrewAI(p, lint.UseAt(item.Module, written)) {
				finding.WithFix(pyedit.Insert(item.Node.Range().End, "()"))
			}
		case *python.Function:
			if decorator := langchain.Decorator.DecoratorOn(value); decorator != nil {
				reportLangChainTool(p, value, decorator)
			} else if len(value.Def.Decorators) == 0 {
				p.ReportNode(item.Module, item.Node, nil,
					"%s is a plain function, and CrewAI takes only its own tools", value.Def.Name.ID).
					WithAdvice("put @tool from crewai.tools on it")
			}
		}
		if maker, _, _ := python.CallOf(item.Value); makesForeignTool(maker) {
			p.ReportNode(item.Module, item.Node, nil, "CrewAI does not take a tool made by %s", maker).
				WithAdvice("wrap it in Tool.from_langchain(...), or write it with @tool")
		}
	}
}

var makesForeignTool = framework.NamedLike("crewai.tools.structured_tool.*", "langchain*.tools.*")

// constructsBare reports whether a class is a tool's that takes no arguments.
func constructsBare(p *lint.Pass, class *python.Class) bool {
	return slices.ContainsFunc(p.Tools, func(t *lint.Tool) bool {
		return t.Owner == class && t.Object != nil && !t.Object.NeedsArguments("name", "description")
	})
}

// reportLangChainTool points at the import, which is what has to change.
func reportLangChainTool(p *lint.Pass, function *python.Function, decorator syntax.Expr) {
	module := function.Scope.Module
	isTool := func(alias *syntax.Alias) bool { return alias.Name == "tool" }
	for _, statement := range p.ImportsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if ok && slices.Contains(langchain.Modules, from.Module) && slices.ContainsFunc(from.Names, isTool) {
			finding := p.ReportNode(module, from, nil, "tools made with LangChain's @tool are given to a CrewAI agent").
				WithAdvice("import tool from crewai.tools")
			// LangChain's decorator has keywords of its own, and the file may use LangChain for more.
			usesMore := slices.ContainsFunc(p.ImportsOf(module), func(other python.ImportStatement) bool {
				return other.Node != statement.Node && strings.HasPrefix(other.Top(), "langchain")
			})
			if !usesMore && len(from.Names) == 1 && !givesLangChainKeywords(p) &&
				decoratesOnlyForCrewAI(p, module, cmp.Or(from.Names[0].As, "tool")) {
				finding.WithFix(astutil.MoveImport(module, from, crewai.Framework.Exports["tool"], isTool)...)
			}
			return
		}
	}
	p.ReportNode(module, decorator, nil,
		"%s is made with LangChain's @tool, and is given to a CrewAI agent", function.Def.Name.ID)
}

// givesLangChainKeywords reports whether LangChain's decorator is given more than a name anywhere.
func givesLangChainKeywords(p *lint.Pass) bool {
	for _, use := range langchain.Decorator.Find(p.Code.Source) {
		if len(use.Named.Keys) > len(use.Positional) || use.Decorator == nil && len(use.Named.Keys) > 0 {
			return true
		}
	}
	return false
}

// isOnlyForCrewAI reports whether a use is an item of a list that goes to CrewAI's "tools", and nowhere else.
func isOnlyForCrewAI(p *lint.Pass, item lint.Use) bool {
	return p.HasOneReader(item, func(list lint.Use) bool {
		keyword, ok := list.Parent().(*syntax.Keyword)
		if !ok || keyword.Name != "tools" {
			return false
		}
		call, ok := list.Outer().Parent().(*syntax.Call)
		return ok && framework.NamedLike("crewai.*")(list.Scope.Eval(call.Func))
	})
}

// decoratesOnlyForCrewAI reports whether a file uses a name only as a decorator, of functions that nothing but CrewAI
// is given. Any other code would count on LangChain's methods, such as invoke.
func decoratesOnlyForCrewAI(p *lint.Pass, module *python.Module, decorator string) bool {
	return !astutil.ModuleContains(module, func(name *syntax.Name) bool {
		if name.ID != decorator {
			return false
		}
		use := lint.UseAt(module, name)
		if use.IsCalled() {
			use = use.Outer()
		}
		def, ok := use.Parent().(*syntax.FunctionDef)
		return !ok || slices.ContainsFunc(p.UsesOf(use.Scope.Definition(def)), func(item lint.Use) bool {
			return !isOnlyForCrewAI(p, item)
		})
	})
}
