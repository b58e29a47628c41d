package langchain

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// maker is a call that makes a tool, with the names of the arguments that it takes by position.
type maker struct {
	called, dotted string
	positions      []string
	// single marks Tool, which takes one string unless it has an args_schema.
	single bool
}

var makers = []maker{
	{"from_function", "StructuredTool.from_function", []string{"func", "coroutine", "name", "description"}, false},
	{"StructuredTool", "StructuredTool", nil, false},
	{"from_function", "Tool.from_function", []string{"func", "name", "description"}, true},
	{"Tool", "Tool", []string{"name", "func", "description"}, true},
}

func readObjects(source *framework.Source) (tools []framework.Tool) {
	for _, m := range makers {
		spellings := Spellings(m.dotted)
		for _, site := range source.Calls(m.called,
			func(callee python.Value) bool { return python.Is(callee, spellings...) }) {
			arguments := site.Scope().Arguments(site.Node.(*syntax.Call))
			for i, value := range arguments.Positional[:min(len(m.positions), len(arguments.Positional))] {
				arguments.Set(m.positions[i], value)
			}
			if tool, ok := readObject(site, arguments, m.single); ok {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

func readObject(site *framework.Site, arguments python.Arguments, single bool) (framework.Tool, bool) {
	function, owner := framework.Callable(arguments.Named.Get("func"))
	if function == nil {
		function, owner = framework.Callable(arguments.Named.Get("coroutine"))
	}
	given, named := arguments.Get(-1, "name")
	if _, known := given.(string); function == nil && !known {
		return framework.Tool{}, false // A factory, whose tools are its callers'.
	}
	tool := framework.OfCall(name, site, function)
	if named && given != (python.None{}) {
		tool.Rename(given)
		if site.Variable == "" && tool.ModelName != "" {
			tool.Symbol = tool.Name
		}
	}
	readFunction(&tool, site.Scope(), arguments, site.Node.Range(), owner != nil)
	if schema := arguments.Named.Get("args_schema"); single && (schema == nil || schema == python.None{}) {
		takeOneString(&tool)
	}
	// Only StructuredTool.from_function falls back on the docstring.
	_, described := arguments.Get(-1, "description")
	if !described && !arguments.Open && (single || syntax.LastName(site.Node.(*syntax.Call).Func) != "from_function") {
		tool.Description = ""
	}
	return tool, true
}

// SingleArgument is the name under which a model is offered the one input of a Tool.
const SingleArgument = "__arg1"

func takeOneString(tool *framework.Tool) {
	schema := func(text spec.Object) spec.Object {
		return hints.Typed("object").With("properties", spec.Object{{Key: SingleArgument, Value: text}}).With("required",
			[]any{SingleArgument})
	}
	tool.Unresolved = slices.DeleteFunc(tool.Unresolved, func(field string) bool { return field == "input_schema" })
	tool.SetSchema(schema(hints.Typed("string")), tool.Location)
	// The name is not the author's to choose, and there is nowhere to describe it.
	tool.Input, tool.Params[0].DescriptionUnknown = nil, true
	own := tool.Tool
	tool.Send = func() framework.Sent {
		return framework.Sent{Name: own.ModelName, Description: own.Description, Schema: schema(
			hints.Typed("string").With("title", SingleArgument))}
	}
}
