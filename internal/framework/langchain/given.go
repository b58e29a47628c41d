package langchain

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

const bindTools = "bind_tools"

// takers are the calls that make a tool of each undecorated function in a list, with the list's position. A model's
// own method comes first, since what it makes is what the model is sent.
var takers = []struct {
	name     string
	position int
}{
	{bindTools, 0}, {"create_tool_calling_agent", 1}, {"ToolNode", 0}, {"create_agent", 1}, {"create_react_agent", 1},
	{"create_deep_agent", 0}, {"create_deep_agent", 1}, {"create_supervisor", 2},
}

var isLangChains = framework.NamedLike("langchain*", "langgraph*", "deepagents*")

// undecorated is a function that LangChain is left to make a tool of.
var undecorated = &functiontools.Form{
	Kind: functiontools.Registration, Docstring: docstring.Raw, DocstringOption: parseDocstring,
	Finish: finishDescription,
}

// readGiven reads the undecorated functions that are given to a model, a ToolNode or an agent. It leaves out
// those behind the tools that are already made.
func readGiven(s *functiontools.Spec, source *framework.Source, made []framework.Tool) []framework.Tool {
	if source.Preferred != "" && source.Preferred != s.Framework.Name {
		return nil
	}
	g := &givenReader{spec: s, source: source, seen: map[python.Value]bool{}}
	for _, tool := range made {
		g.seen[tool.Entry] = true
		if tool.Input != nil {
			g.seen[tool.Input.Class] = true
		}
	}
	for _, taker := range takers {
		for _, site := range source.CallsSpelled(taker.name) {
			call := site.Node.(*syntax.Call)
			list := call.Keyword("tools")
			if list == nil {
				list = call.Argument(taker.position, "")
			}
			if list != nil && (taker.name == bindTools || isLangChains(site.Scope().Eval(call.Func))) {
				g.list(site.Beside(list), taker.name == bindTools || taker.name == "create_tool_calling_agent")
			}
		}
	}
	// The graph that takes such a list may be in another project.
	for _, item := range source.Listed() {
		if function, ok := item.Value.(*python.Function); ok && needsLangChain(function) {
			g.item(item, false)
		}
	}
	return g.tools
}

type givenReader struct {
	spec   *functiontools.Spec
	source *framework.Source
	seen   map[python.Value]bool
	tools  []framework.Tool
}

func (g *givenReader) list(list *framework.Site, toModel bool) {
	items, unknown := g.source.Flatten(list)
	for _, item := range items {
		g.item(item, toModel)
	}
	// Most lists that cannot be seen into hold tools that are read where they are made, or another package's.
	for _, part := range unknown {
		if isReflection(part) {
			g.source.AddGap(g.spec.Framework.Name, part, "these tools are looked up by name as the code runs", nil)
		}
	}
}

func isReflection(site *framework.Site) bool {
	return framework.ContainsNode([]syntax.Node{site.Node}, func(call *syntax.Call) bool {
		return python.Is(site.Scope().Eval(call.Func),
			"builtins.globals", "builtins.vars", "inspect.getmembers") ||
			python.Is(site.Scope().Eval(call.Func), "builtins.getattr") && !isLiteral(call.Argument(1, ""))
	})
}

func isLiteral(expr syntax.Expr) bool {
	_, isText := expr.(*syntax.Str)
	return isText
}

func (g *givenReader) item(item framework.Listed, toModel bool) {
	if class, ok := item.Value.(*python.Class); ok && toModel {
		g.remarkOnSchema(class)
		return
	}
	origin := framework.OriginOfValue(item.Value)
	if origin.Function == nil {
		g.checkUnknown(item)
		return
	}
	if origin.Renamed || g.seen[origin.Function] || mayBeTool(origin.Function) {
		return
	}
	g.seen[origin.Function] = true
	use := functiontools.Use{Form: undecorated}.From(origin)
	if toModel {
		use.Set("parse_docstring", true)
	}
	r := g.spec.Read(g.source, use)
	r.OfferIf(item.Guards())
	if toModel {
		r.DescribeParam = `describe it in the docstring, under Args:, as "%s: ..."`
	}
	r.Recipe = r.Recipe.With("undecorated", true).With("parse_docstring", toModel)
	if r.Owner != nil {
		g.source.Construction(r.Owner, true).Apply(&r.Tool)
	}
	g.tools = append(g.tools, r.Tool)
}

// checkUnknown records a gap for an item that is a function which a factory returns, or that is looked up by name. Any
// other is a tool that is read where it is made, or another package's.
func (g *givenReader) checkUnknown(item framework.Listed) {
	maker, _, _ := python.CallOf(item.Value)
	isUnread := maker == python.External("builtins.getattr")
	if factory, _ := framework.Callable(maker); factory != nil {
		isUnread = slices.ContainsFunc(framework.ReturnedValues(factory), func(value python.Value) bool {
			function, ok := value.(*python.Function)
			return ok && !g.seen[function] && !mayBeTool(function)
		})
	}
	if isUnread {
		g.source.AddGap(g.spec.Framework.Name, item.Site, "this function is chosen as the code runs", nil)
	}
}

// mayBeTool reports whether a function has @tool, or a decorator of the tree's own that applies that.
func mayBeTool(function *python.Function) bool {
	return Decorator.DecoratorOn(function) != nil ||
		slices.ContainsFunc(function.Def.Decorators, func(decorator syntax.Expr) bool {
			own, ok := function.Scope.Eval(framework.Uncalled(decorator)).(*python.Function)
			return ok && framework.ContainsNode(own.Def.Body, func(name *syntax.Name) bool {
				return isLangChains(own.Body().Eval(name))
			})
		})
}

// remarkOnSchema tells of a class that a model is offered as a tool, which has nothing to run.
func (g *givenReader) remarkOnSchema(class *python.Class) {
	if g.seen[class] || new(hints.Reader).Model(class.Scope, class) == nil {
		return
	}
	g.seen[class] = true
	g.source.Remarks = append(g.source.Remarks, framework.Remark{
		Location: framework.Locate(class.Scope.Module, class.Def.Name.Span),
		Message:  class.Def.Name.ID + " is given to a model as a schema with no code, so it is not listed",
	})
}

// checkOtherMakers records a gap at a subclass of the classes that wrap a function, and where a chain is made a tool.
func checkOtherMakers(name string, source *framework.Source) {
	wrappers := framework.Family{
		Bases: append(framework.Exports(Modules, "StructuredTool"), framework.Exports(Modules, "Tool")...),
	}
	for _, lineage := range source.Subclasses(wrappers) {
		if !source.IsHost(lineage.Scope.Module) {
			source.AddGap(name, framework.SiteOf(lineage.Class), "the tools of this class are made as the code runs", nil)
		}
	}
	for _, site := range source.CallsNamed("as_tool") {
		if framework.Imports(site.Module, "langchain", "langchain_core", "langgraph") &&
			site.Node.(*syntax.Call).Keyword("tool_name") == nil { // as another framework's agents have
			source.AddGap(name, site, "as_tool() makes a tool of a chain as the code runs", nil)
		}
	}
}
