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

// takers start with a model's own method, since what that makes is what the model is sent.
var takers = []functiontools.Taker{
	{Name: "bind_tools", Position: 0, Form: boundToModel, AnyReceiver: true},
	{Name: "create_tool_calling_agent", Position: 1, Form: boundToModel},
	{Name: "ToolNode", Position: 0, Form: givenToGraph},
	{Name: "create_agent", Position: 1, Form: givenToGraph},
	{Name: "create_react_agent", Position: 1, Form: givenToGraph},
	{Name: "create_deep_agent", Position: 0, Form: givenToGraph},
	{Name: "create_deep_agent", Position: 1, Form: givenToGraph},
	{Name: "create_supervisor", Position: 2, Form: givenToGraph},
}

var (
	givenToGraph = undecorated(docstring.Raw, false)
	boundToModel = undecorated(docstring.Paragraphs, true)
)

// undecorated is a function that LangChain is left to make a tool of.
func undecorated(dialect docstring.Dialect, parsesDocstring bool) *functiontools.Form {
	finish := func(r *functiontools.Reading) {
		finishDescription(r)
		r.Recipe = r.Recipe.With("undecorated", true).With("parse_docstring", parsesDocstring)
		if parsesDocstring {
			r.Options.Set("parse_docstring", true)
			r.DescribeParam = `describe it in the docstring, under Args:, as "%s: ..."`
		}
	}
	return &functiontools.Form{Kind: functiontools.Registration, Docstring: dialect, Finish: finish}
}

// readGraphFunctions reads the listed functions that can run only in a graph, which may be in another project.
func readGraphFunctions(
	s *functiontools.Spec, source *framework.Source, made []framework.Tool,
) (tools []framework.Tool) {
	if source.Preferred != "" && source.Preferred != s.Framework.Name {
		return nil
	}
	for _, item := range source.Listed() {
		function, ok := item.Value.(*python.Function)
		isMade := func(tool framework.Tool) bool { return tool.Entry == function }
		if ok && !s.MayBeTool(function) && needsLangChain(function) && !slices.ContainsFunc(made, isMade) {
			use := functiontools.Use{Form: givenToGraph, Function: function}
			tools = append(tools, s.ReadFunction(source, use, item.Site))
		}
	}
	return tools
}

// remarkOnSchemas tells of each class that a model is offered as a tool, which has nothing to run.
func remarkOnSchemas(s *functiontools.Spec, source *framework.Source, made []framework.Tool) {
	seen := map[*python.Class]bool{}
	for _, tool := range made {
		if tool.Input != nil {
			seen[tool.Input.Class] = true
		}
	}
	for _, list := range slices.Concat(s.Lists(source, takers[0]), s.Lists(source, takers[1])) {
		items, _ := source.Flatten(list.Items)
		for _, item := range items {
			class, ok := item.Value.(*python.Class)
			if !ok || seen[class] || new(hints.Reader).Model(class.Scope, class) == nil {
				continue
			}
			seen[class] = true
			source.Remarks = append(source.Remarks, framework.Remark{
				Location: framework.Locate(class.Scope.Module, class.Def.Name.Span),
				Message:  class.Def.Name.ID + " is given to a model as a schema with no code, so it is not listed",
			})
		}
	}
}

// checkOtherMakers records a gap at a subclass of the classes that wrap a function, and where a chain is made a tool.
func checkOtherMakers(name string, source *framework.Source) {
	wrappers := append(framework.Exports(Modules, "StructuredTool"), framework.Exports(Modules, "Tool")...)
	functiontools.ReportSubclasses(name, source, wrappers)
	for _, site := range source.CallsNamed("as_tool") {
		if framework.Imports(site.Module, "langchain", "langchain_core", "langgraph") &&
			site.Node.(*syntax.Call).Keyword("tool_name") == nil { // as another framework's agents have
			source.AddGap(name, site, "as_tool() makes a tool of a chain as the code runs", nil)
		}
	}
}
