// Package crewai reads CrewAI's tools: BaseTool classes, @tool functions and Tool objects.
package crewai

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/hints"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "crewai"

// Framework is CrewAI.
var Framework = framework.Framework{
	Name: name, Title: "CrewAI", Markers: []string{"crewai"}, Discover: discover, Runtime: runtime, Place: place,
	DescribeParam:  `give %s a Field(description="...")`,
	ReservedParams: []string{"self", "model_config", "model_fields", "json", "schema", "copy", "dict", "validate", "construct"},
}

// The imports from crewai and crewai_tools no longer work, but what uses them is still meant as a tool.
var (
	family = framework.Family{
		Bases: []python.External{
			"crewai.tools.BaseTool", "crewai.tools.base_tool.BaseTool",
			"crewai.BaseTool", "crewai_tools.BaseTool", "crewai_tools.tools.base_tool.BaseTool",
		},
		Builtin: func(class python.External) bool {
			return strings.HasPrefix(string(class), "crewai_tools.") && strings.HasSuffix(string(class), "Tool")
		},
	}
	decorators = []python.External{"crewai.tools.tool", "crewai.tools.base_tool.tool", "crewai.tool", "crewai_tools.tool"}
)

func runtime(tool *spec.Tool) framework.Runtime {
	packages := []string{"crewai"}
	if tool.Recipe.Get("imports_builtins") == true {
		packages = append(packages, "crewai-tools")
	}
	return framework.Runtime{Packages: packages, Python: ">=3.10,<3.14", Environment: map[string]string{
		// Only the word counts: "1" leaves telemetry on.
		"CREWAI_DISABLE_TELEMETRY": "true", "CREWAI_DISABLE_TRACKING": "true", "OTEL_SDK_DISABLED": "true",
		"CREWAI_TRACING_ENABLED": "false", "CREWAI_DISABLE_VERSION_CHECK": "true",
		// For chromadb and litellm, which it loads.
		"ANONYMIZED_TELEMETRY": "false", "LITELLM_LOCAL_MODEL_COST_MAP": "true",
	}}
}

func discover(source *framework.Source) (tools []framework.Tool) {
	for _, lineage := range source.Derived(family) {
		if tool, ok := readClass(source, lineage); ok {
			tools = append(tools, tool)
		}
	}
	for _, function := range source.DecoratedWith(decorators...) {
		tools = append(tools, readDecorated(function))
	}
	tools = append(tools, readObjects(source)...)
	importsBuiltins := source.Mentions("from crewai_tools", "import crewai_tools")
	for _, tool := range tools {
		if !slices.Contains(tool.Unresolved, "name") {
			tool.ModelName = cleanName(tool.ModelName)
		}
		if importsBuiltins {
			tool.Recipe = tool.Recipe.With("imports_builtins", true)
		}
	}
	return tools
}

func readClass(source *framework.Source, lineage *framework.Lineage) (framework.Tool, bool) {
	construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
	object, entry := lineage.Construct(construction.Arguments), lineage.Method("_run")
	if object.IsBase(entry) {
		return framework.Tool{}, false
	}
	tool := object.Tool(name, entry)
	construction.Apply(&tool)
	object.LeaveToCaller(source, &tool)
	schema := object.Attribute("args_schema")
	switch reader := new(hints.Reader); {
	case !schema.Missing && schema.Value != python.None{}:
		setModel(&tool, reader.Model(schema.Scope, schema.Value))
	case entry == nil:
		setModel(&tool, &hints.Record{Incomplete: lineage.Foreign()})
	default:
		record := framework.Signature(reader, entry, true, "")
		if async := lineage.Method("_arun"); len(record.Fields) == 0 && async != nil {
			entry, record = async, framework.Signature(reader, async, true, "")
		}
		setInferred(&tool, entry, record, false)
	}
	tool.Settle("input_schema", schema, true)
	declare(&tool, object.Attribute("env_vars"))
	return tool, true
}

func readDecorated(function framework.Decorated) framework.Tool {
	tool := framework.OfFunction(name, function.Function, nil)
	if given, ok := function.Arguments.Get(0, "name"); ok {
		rename(&tool, given)
	}
	tool.Description = tool.Doc(function.Function)
	setInferred(&tool, function.Function, framework.Signature(new(hints.Reader), function.Function, false, tool.Description), true)
	return tool
}

func rename(tool *framework.Tool, given python.Value) {
	text := tool.Text("name", framework.Attribute{Value: given})
	tool.Name, tool.ModelName = cmp.Or(text, tool.Name), text
}

// readObjects reads Tool(name=, description=, func=), CrewStructuredTool.from_function(f) and tool(f).
func readObjects(source *framework.Source) (tools []framework.Tool) {
	const structured = "crewai.tools.structured_tool.CrewStructuredTool"
	calls := func(short string, names ...python.External) []*framework.Site {
		return source.Calls(short, func(callee python.Value) bool { return python.Is(callee, names...) })
	}
	for _, site := range slices.Concat(
		calls("Tool", "crewai.tools.base_tool.Tool"), calls("CrewStructuredTool", structured),
		calls("from_function", structured+".from_function"), calls("tool", decorators...),
	) {
		call := site.Node.(*syntax.Call)
		arguments := site.Scope().Arguments(call)
		given, _ := arguments.Get(0, "func")
		function, _ := given.(*python.Function)
		if _, named := arguments.Get(-1, "name"); function == nil && (site.Within != nil || !named) {
			continue // A factory, or tool("name") on its way to a function.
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
		rename(&tool, given)
	}
	if given, ok := arguments.Get(2, "description"); ok && given != (python.None{}) {
		tool.Description = tool.Text("description", framework.Attribute{Value: given})
	} else if function != nil {
		if tool.Description = tool.Doc(function); fromFunction {
			tool.Description = python.GetDoc(tool.Description)
		}
	}
	if fromFunction {
		tool.Description = strings.TrimSpace(python.Dedent(tool.Description))
	}
	if fromFunction || strings.HasSuffix(callee, "StructuredTool") {
		tool.Remark("an Agent refuses a CrewStructuredTool in its tools; write it with @tool, or wrap it in Tool.from_langchain(...)")
	}
	reader := new(hints.Reader)
	switch schema, stated := arguments.Get(-1, "args_schema"); {
	case stated && schema != python.None{}:
		setModel(&tool, reader.Model(site.Scope(), schema))
	case function == nil:
		setModel(&tool, nil)
	case fromFunction:
		setModel(&tool, withoutStars(framework.Signature(reader, function, false, "")))
	case len(arguments.Positional) > 0:
		setInferred(&tool, function, framework.Signature(reader, function, false, tool.Description), true)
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

// setModel takes nil for a model that could not be read.
func setModel(tool *framework.Tool, record *hints.Record) {
	record = cmp.Or(record, &hints.Record{Incomplete: true})
	tool.SetInput(record, false)
	tool.Send = send(tool.Tool, record)
}

func setInferred(tool *framework.Tool, function *python.Function, record *hints.Record, prose bool) {
	// With no fields nothing is validated, so **kwargs gets whatever is sent.
	record.Open = record.Open && len(record.Fields) == 0
	tool.SetInput(record, prose)
	tool.Send = send(tool.Tool, record)
	if hint := unresolvableHint(function); hint != "" {
		tool.Send = sendNothing(tool.Tool, hint)
	}
}

// declare reads env_vars. A default there is never applied, so it only makes the key optional.
func declare(tool *framework.Tool, attribute framework.Attribute) {
	list, _ := attribute.Value.(*python.List)
	if list == nil {
		if attribute.Value != nil && attribute.Value != (python.None{}) {
			tool.MarkUnresolved("config")
		}
		return
	}
	for _, item := range list.Items {
		var arguments python.Arguments
		at := framework.Locate(attribute.Scope.Module, attribute.At)
		if _, call, scope := python.CallOf(item); call != nil {
			arguments, at = scope.Arguments(call), framework.Locate(scope.Module, call.Span)
		} else if dict, ok := item.(*python.Dict); ok {
			arguments.Named = *dict
		}
		key, named := arguments.Named.Get("name").(string)
		if !named {
			tool.MarkUnresolved("config")
			continue
		}
		_, hasDefault := arguments.Named.Get("default").(string)
		required, stated := arguments.Named.Get("required").(bool)
		tool.Declares = append(tool.Declares, framework.Declaration{ConfigKey: spec.ConfigKey{
			Name: key, Description: python.Str(arguments.Named.Get("description")), ReadAt: at,
			Required: required || !stated && !hasDefault,
		}})
	}
}
