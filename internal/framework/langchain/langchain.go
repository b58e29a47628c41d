// Package langchain reads LangChain's tools: @tool functions, BaseTool classes, and StructuredTool and Tool objects.
package langchain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "langchain"

// Framework is LangChain.
var Framework = framework.Framework{
	Hosted: true,
	Name:   name, Title: "LangChain", Markers: []string{"langchain"}, Discover: discover, Runtime: runtime, SendsJSON: true,
	Place: func(_ *framework.Source, draft framework.Draft) framework.Placement {
		return framework.Placement{File: path.Join(draft.Beside, draft.Name+"_tool.py")}
	},
	Delivery: framework.Delivery{
		Instruct: framework.AsPackage("LangChain", "they give the tools to create_agent(model, tools=[...])"),
	},
	DescribeParam:  `describe it in the docstring, under Args:, as "%s: ...", and use @tool(parse_docstring=True)`,
	ReservedTools:  []string{"tool"},
	ReservedParams: []string{"self", "run_manager", "callbacks", "config", "runtime", "args", "kwargs", "model_config"},
	Exports: map[string]string{
		"BaseTool": "langchain_core.tools", "tool": "langchain_core.tools", "StructuredTool": "langchain_core.tools",
	},
	Host: framework.Host{
		Pydantic: 2, Modules: []string{"langchain_core"},
		Packages: "langchain-core pydantic langsmith httpx requests pyyaml tenacity typing-extensions",
	},
}

var contract = &framework.Contract{
	Entry: "_run", Caller: "run", Pydantic: 2, Async: python.Maybe, FillsDefaults: true,
	Fields: map[string]string{
		"name": "str", "description": "str", "args_schema": "", "return_direct": "bool", "verbose": "bool",
		"callbacks": "", "tags": "list",
		"metadata": "dict", "handle_tool_error": "", "handle_validation_error": "", "response_format": "str",
		"extras": "dict",
	},
}

// Modules are those from which the tool classes can be imported, or once could.
var Modules = []string{
	"langchain_core.tools", "langchain.tools", "langchain.agents", "langchain_community.tools", "langchain_classic.tools",
	"langchain_classic.agents",
	"langchain.tools.base", "langchain_core.tools.base", "langchain_core.tools.convert", "langchain_core.tools.structured",
	"langchain_core.tools.simple",
}

// Spellings gives each dotted name under which one of LangChain's names is imported.
func Spellings(name string) (names []python.External) {
	for _, module := range Modules {
		names = append(names, python.External(module+"."+name))
	}
	return names
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	packages := []string{"langchain-core"}
	if tool.Recipe.Get("imports_langchain") == true {
		packages = append(packages, "langchain")
	}
	return pydeps.Runtime{Packages: packages, Python: ">=3.10", Environment: map[string]string{
		"LANGSMITH_TRACING": "false", "LANGSMITH_TRACING_V2": "false", "LANGCHAIN_TRACING_V2": "false",
	}, Placeholders: []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"}}
}

func discover(source *framework.Source) (tools []framework.Tool) {
	for _, lineage := range source.Derived(framework.Family{Bases: Spellings("BaseTool"), Builtin: isBuiltin}) {
		if tool, ok := readClass(source, lineage); ok {
			tools = append(tools, tool)
		}
	}
	for _, function := range source.DecoratedWith(Spellings("tool")...) {
		tools = append(tools, readDecorated(function))
	}
	tools = append(tools, readObjects(source)...)
	importsLangChain := len(tools) > 0 && source.Mentions("from langchain.", "from langchain ", "import langchain.")
	for i := range tools {
		tool := &tools[i]
		tool.ApplyPatches(source)
		if importsLangChain {
			tool.Recipe = tool.Recipe.With("imports_langchain", true)
		}
	}
	return tools
}

func isBuiltin(class python.External) bool {
	return strings.HasPrefix(string(class), "langchain_community.tools.")
}

func readClass(source *framework.Source, lineage *framework.Lineage) (framework.Tool, bool) {
	construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
	object, entry := lineage.Construct(construction.Arguments), lineage.Method("_run")
	if object.IsBase(entry) {
		return framework.Tool{}, false
	}
	tool := object.Tool(name, entry)
	tool.Contract, tool.DescribeParam = contract, describeField
	construction.Apply(&tool)
	object.LeaveToCaller(source, &tool)
	// A class with an empty name is one that its callers fill in.
	if object.Attribute("name").Value == "" {
		tool.MarkUnresolved("name")
		tool.MarkUnresolved("description")
	}
	// An agent prefers _arun, and a class that has it often makes _run only raise.
	if async := lineage.Method("_arun"); entry != nil && async != nil && onlyRaises(entry) {
		tool.Entry = async
	}
	schema := object.Attribute("args_schema")
	if !schema.Missing && schema.Value != (python.None{}) {
		setSchema(&tool, schema.Scope, schema.Value, schema.At)
	} else if entry == nil {
		setInput(&tool, &hints.Record{Incomplete: lineage.Foreign()}, nil)
	} else {
		tool.Entry = entry
		setSignature(&tool, true, nil)
	}
	tool.Settle("input_schema", schema, true)
	return tool, true
}

func onlyRaises(function *python.Function) bool {
	_, raises := function.Def.Body[len(function.Def.Body)-1].(*syntax.Raise)
	return raises && len(function.Def.Body) <= 2
}

func readDecorated(function framework.Decorated) framework.Tool {
	tool := function.Tool(name)
	if given, ok := function.Arguments.Get(0, "name_or_callable"); ok {
		tool.Rename(given)
		tool.NameAt = framework.Locate(function.Module(), function.Decorator.Range())
	}
	readFunction(&tool, function.Module().Scope(), function.Arguments, function.Decorator.Range(), false)
	return tool
}

// readFunction reads the description and schema of a tool that is made from a function, with arguments that are written
// at a place.
func readFunction(tool *framework.Tool, scope *python.Scope, arguments python.Arguments, at syntax.Span, bound bool) {
	var docs map[string]string
	doc := ""
	if tool.Entry != nil {
		doc = tool.Doc(tool.Entry)
	}
	tool.Description = doc
	if parses, _ := arguments.Get(-1, "parse_docstring"); parses == true {
		parsed := ParseDoc(doc)
		tool.Description, docs = cmp.Or(parsed.Description, doc), parsed.Params
	}
	if schema, stated := arguments.Get(-1, "args_schema"); stated && schema != (python.None{}) {
		setSchema(tool, scope, schema, at)
		if tool.Input != nil {
			tool.Description = cmp.Or(doc, tool.Input.Doc)
		}
	} else if tool.Entry != nil {
		setSignature(tool, bound, docs)
	} else {
		setInput(tool, &hints.Record{Incomplete: true}, nil)
	}
	if given, ok := arguments.Get(-1, "description"); ok && given != (python.None{}) {
		tool.Unresolved = slices.DeleteFunc(tool.Unresolved, func(field string) bool { return field == "description" })
		tool.Description = tool.Text("description", framework.Attribute{Value: given})
	} else if arguments.Open || tool.Entry == nil {
		tool.MarkUnresolved("description")
	}
	tool.Description = strings.TrimSpace(python.Dedent(tool.Description))
}
