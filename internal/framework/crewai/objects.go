package crewai

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// readObjects reads Tool(name=, description=, func=) and CrewStructuredTool.from_function(f).
func readObjects(source *framework.Source) (tools []framework.Tool) {
	const structured = "crewai.tools.structured_tool.CrewStructuredTool"
	calls := func(short string, names ...python.External) []*framework.Site {
		return source.Calls(short, func(callee python.Value) bool { return python.Is(callee, names...) })
	}
	for _, site := range slices.Concat(
		calls("Tool", "crewai.tools.base_tool.Tool"), calls("CrewStructuredTool", structured),
		calls("from_function", structured+".from_function"),
	) {
		call := site.Node.(*syntax.Call)
		arguments := site.Scope().Arguments(call)
		given, _ := arguments.Get(0, "func")
		function, _ := given.(*python.Function)
		if _, named := arguments.Get(-1, "name"); function == nil && (site.Within != nil || !named) {
			continue // A factory, whose tools are its callers'.
		}
		tools = append(tools, readObject(site, arguments, function))
	}
	return tools
}

func readObject(site *framework.Site, arguments python.Arguments, function *python.Function) framework.Tool {
	tool := framework.OfCall(name, site, function)
	callee := site.Text(site.Node.(*syntax.Call).Func)
	fromFunction := strings.HasSuffix(callee, "from_function")
	if given, ok := arguments.Get(1, "name"); ok && given != (python.None{}) {
		tool.Rename(given)
	}
	if given, ok := arguments.Get(2, "description"); ok && given != (python.None{}) {
		tool.Description = tool.Text("description", framework.Attribute{Value: given})
	} else if function != nil {
		tool.Description = tool.Doc(function)
		if fromFunction {
			tool.Description = python.GetDoc(tool.Description)
		}
	}
	if fromFunction {
		tool.Description = strings.TrimSpace(python.Dedent(tool.Description))
	}
	if fromFunction || strings.HasSuffix(callee, "StructuredTool") {
		tool.Remark(
			"an Agent refuses a CrewStructuredTool in its tools; write it with @tool, or wrap it in Tool.from_langchain(...)")
	}
	reader := new(hints.Reader)
	switch schema, stated := arguments.Get(-1, "args_schema"); {
	case stated && schema != python.None{}:
		setModel(&tool, reader.Model(site.Scope(), schema))
	case function == nil:
		setModel(&tool, nil)
	case fromFunction:
		setModel(&tool, withoutStars(framework.Signature(reader, function, false, "")))
	default:
		// Tool infers its schema from its own _run, which takes only *args and **kwargs.
		record := framework.Signature(reader, function, false, "")
		tool.SetInput(record, false)
		tool.Send = send(tool.Tool, &hints.Record{})
	}
	return tool
}

func withoutStars(record *hints.Record) *hints.Record {
	record.Open = false
	return record
}
