package langchain

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var (
	// needsRun recognises LangGraph's functions that work only while a graph runs.
	needsRun = framework.NamedLike("langgraph.*.get_runtime", "langgraph.*.get_config", "langgraph.*.get_store",
		"langgraph.*.get_stream_writer", "langgraph.*.interrupt")
	isInjectedHint = framework.NamedLike(injectedHints...)
)

func newFlow() *callflow.Graph { return callflow.New(func(*python.Module) bool { return false }) }

// graphCalls lists the calls that a function reaches which need a running graph.
func graphCalls(flow *callflow.Graph, function *python.Function) (calls []*callflow.Call) {
	for _, visit := range flow.Reach([]*python.Function{function}) {
		for _, call := range visit.Calls {
			if needsRun(python.External(call.Name())) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// needsLangChain reports whether an undecorated function can run only as LangChain's tool.
func needsLangChain(function *python.Function) bool {
	return slices.ContainsFunc(function.Def.Params, func(param *syntax.Param) bool {
		return hints.Refers(function.Scope, param.Annotation, isInjectedHint)
	}) || len(graphCalls(newFlow(), function)) > 0
}

// addGraphs tells the worker which tools must run in a graph, and the class of the context that each expects there.
func addGraphs(source *framework.Source, tools []framework.Tool) {
	if len(tools) == 0 || !source.Mentions("langgraph", "ToolRuntime") {
		return
	}
	flow := newFlow()
	usual := usualContext(source)
	for _, tool := range tools {
		if tool.Entry == nil {
			continue
		}
		context := usual
		for _, param := range tool.Entry.Def.Params {
			if generic, ok := param.Annotation.(*syntax.Subscript); ok && syntax.LastName(generic.Value) == "ToolRuntime" {
				first := generic.Index
				if both, ok := first.(*syntax.Tuple); ok && len(both.Items) > 0 {
					first = both.Items[0]
				}
				context = classOr(tool.Entry.Scope.Eval(first), context)
			}
		}
		for _, call := range graphCalls(flow, tool.Entry) {
			tool.Recipe = tool.Recipe.With("in_graph", true)
			context = classOr(call.In.Scope.Eval(call.Argument(0, "context_schema")), context)
		}
		if context != nil && readsContext(flow, tool.Entry) {
			module := context.Scope.Module
			tool.Recipe = tool.Recipe.With("context", spec.Object{
				{Key: "file", Value: module.Path}, {Key: "import_roots", Value: module.ImportRoots()},
				{Key: "symbol", Value: context.Def.Name.ID},
			})
		}
	}
}

// readsContext reports whether a function, or one that it calls, may use a runtime's context.
func readsContext(flow *callflow.Graph, function *python.Function) bool {
	return slices.ContainsFunc(flow.Reach([]*python.Function{function}), func(visit callflow.Visit) bool {
		return framework.ContainsNode(visit.Function.Def.Body, func(node syntax.Expr) bool {
			text, _ := node.(*syntax.Str)
			return syntax.LastName(node) == "context" || text != nil && text.Value == "context"
		})
	})
}

// classOr gives a value if it is a class at the top level of a module.
func classOr(value python.Value, otherwise *python.Class) *python.Class {
	if class, ok := value.(*python.Class); ok && class.Scope.Owner() == nil {
		return class
	}
	return otherwise
}

// usualContext is the context_schema of the tree's graphs and agents, if they have only one between them.
func usualContext(source *framework.Source) (usual *python.Class) {
	for _, name := range []string{"StateGraph", "create_agent", "create_react_agent", "create_deep_agent"} {
		for _, site := range source.CallsSpelled(name) {
			class := classOr(site.Scope().Eval(site.Node.(*syntax.Call).Keyword("context_schema")), usual)
			if usual != nil && class != usual {
				return nil
			}
			usual = class
		}
	}
	return usual
}
