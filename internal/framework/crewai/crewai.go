// Package crewai reads CrewAI's tools: BaseTool classes, @tool functions and Tool objects.
package crewai

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "crewai"

// Framework is CrewAI.
var Framework = framework.Framework{
	Hosted: true,
	Name:   name, Title: "CrewAI", Markers: []string{"crewai"}, Discover: discover, Runtime: runtime, Place: place,
	Delivery: framework.Delivery{
		Instruct: framework.AsPackage("CrewAI", "they give an instance of each tool to Agent(tools=[...])"),
	},
	DescribeParam:  `give %s a Field(description="...")`,
	DeclareKey:     `add EnvVar(name=%q, description="...") to env_vars`,
	ReservedParams: append([]string{"model_config", "model_fields"}, framework.ReservedByPydantic...),
	Exports:        map[string]string{"BaseTool": "crewai.tools", "tool": "crewai.tools", "EnvVar": "crewai.tools"},
	Host: framework.Host{
		Pydantic: 2, Modules: []string{"crewai"}, Siblings: []string{"crewai_tools", "crewai_core", "crewai_cli"},
		Packages: `crewai pydantic pydantic-settings httpx requests openai mcp pyyaml
			python-dotenv aiofiles chromadb click instructor json5 openpyxl pdfplumber pyjwt regex tomli typing-extensions`,
	},
}

var contract = &framework.Contract{
	Entry: "_run", Caller: "run", Pydantic: 2, Async: python.Maybe, FillsDefaults: true,
	Fields: map[string]string{
		"name": "str", "description": "str", "env_vars": "list", "args_schema": "", "result_schema": "",
		"description_updated": "bool",
		"cache_function":      "", "result_as_answer": "bool", "max_usage_count": "int", "current_usage_count": "int",
		"tool_failure_policy": "",
	},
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
	Decorators = []python.External{"crewai.tools.tool", "crewai.tools.base_tool.tool", "crewai.tool", "crewai_tools.tool"}
)

func runtime(tool *spec.Tool) pydeps.Runtime {
	packages := []string{"crewai"}
	if tool.Recipe.Get("imports_builtins") == true {
		packages = append(packages, "crewai-tools")
	}
	return pydeps.Runtime{Packages: packages, Python: ">=3.10,<3.14", Environment: map[string]string{
		// Only the word counts: "1" leaves telemetry on.
		"CREWAI_DISABLE_TELEMETRY": "true", "CREWAI_DISABLE_TRACKING": "true", "OTEL_SDK_DISABLED": "true",
		"CREWAI_TRACING_ENABLED": "false", "CREWAI_DISABLE_VERSION_CHECK": "true",
		// For chromadb and litellm, which it loads.
		"ANONYMIZED_TELEMETRY": "false", "LITELLM_LOCAL_MODEL_COST_MAP": "true",
	}}
}

func discover(source *framework.Source) (tools []framework.Tool) {
	for _, lineage := range source.Derived(family) {
		tools = append(tools, readInstances(source, lineage)...)
	}
	for _, function := range source.DecoratedWith(Decorators...) {
		tools = append(tools, readDecorated(function))
	}
	tools = append(tools, readObjects(source)...)
	importsBuiltins := source.Mentions("from crewai_tools", "import crewai_tools")
	for i := range tools {
		tool := &tools[i]
		tool.ApplyPatches(source)
		if !slices.Contains(tool.Unresolved, "name") {
			tool.ModelName = cleanName(tool.ModelName)
			if tool.ModelName == "" || tool.ModelName[0] <= '9' {
				tool.Remark(fmt.Sprintf("CrewAI makes %q of the name %q and then stops the crew; start it with an ASCII letter",
					tool.ModelName, tool.Name))
			}
		}
		if importsBuiltins {
			tool.Recipe = tool.Recipe.With("imports_builtins", true)
		}
	}
	return tools
}

// readInstances gives one tool for a class or, if it leaves its name to several callers, one for each.
func readInstances(source *framework.Source, lineage *framework.Lineage) (tools []framework.Tool) {
	var named []*framework.Site
	if lineage.Declarations("name")[0].Missing {
		named = slices.DeleteFunc(source.Instantiations(lineage.Class), func(site *framework.Site) bool {
			_, known := site.Scope().Eval(site.Node.(*syntax.Call).Keyword("name")).(string)
			return !known
		})
	}
	if len(named) < 2 {
		if tool, ok := readClass(source, lineage,
			source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))); ok {
			return []framework.Tool{tool}
		}
		return nil
	}
	for _, site := range named {
		if tool, ok := readClass(source, lineage,
			framework.Construction{Arguments: site.Scope().Arguments(site.Node.(*syntax.Call))}); ok {
			made := framework.OfCall(name, site, nil)
			tool.Location, tool.Symbol, tool.Recipe, tool.Uses = made.Location, made.Symbol, made.Recipe, made.Uses
			tools = append(tools, tool)
		}
	}
	return tools
}

func readClass(
	source *framework.Source, lineage *framework.Lineage, construction framework.Construction,
) (framework.Tool, bool) {
	object, entry := lineage.Construct(construction.Arguments), lineage.Method("_run")
	if object.IsBase(entry) {
		return framework.Tool{}, false
	}
	tool := object.Tool(name, entry)
	tool.Contract = contract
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
	tool := function.Tool(name)
	if given, ok := function.Arguments.Get(0, "name"); ok {
		tool.Rename(given)
	}
	tool.Description = tool.Doc(function.Function)
	setInferred(&tool, function.Function,
		framework.Signature(new(hints.Reader), function.Function, false, tool.Description), true)
	return tool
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
	if hint := UnresolvableHint(function); hint != "" {
		tool.Send = sendNothing(tool.Tool, hint)
	}
}
