// Package llamaindex reads LlamaIndex's tools: FunctionTool objects, tools around a query engine or a retriever, the
// methods of tool specs, BaseTool classes, and the undecorated functions that are given to an agent.
package llamaindex

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Framework is LlamaIndex.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "llamaindex", Title: "LlamaIndex", Hosted: true, Markers: []string{"llama_index"},
		Runtime: runtime, Inject: []string{"state", "store", "human"}, PassesAsGiven: true,
		DescribeParam:  `hint %s as Annotated[HINT, "..."]`,
		ReservedParams: []string{"self", "model_config"},
		Exports: map[string]string{
			"FunctionTool": home, "ToolMetadata": home, "BaseToolSpec": specHome, "Context": "llama_index.core.workflow",
		},
		Older: framework.Older{
			Package: Package, Before: "0.14.24", Difference: "a docstring does not describe parameters in the schema",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"llama_index"},
			Packages: Package + " llama-index-workflows pydantic aiohttp httpx numpy pillow pyyaml requests sqlalchemy " +
				"tenacity tiktoken typing-extensions",
		},
		Delivery: framework.AsPackage("LlamaIndex", "they give the tools to FunctionAgent(tools=[...])"),
	},
	Forms: []*functiontools.Form{
		FromDefaults, functionTool,
		engineForm("QueryEngineTool.from_defaults", "query_engine name description return_direct resolve_input_errors"),
		engineForm("QueryEngineTool", "query_engine metadata resolve_input_errors"),
		engineForm("RetrieverTool.from_defaults", "retriever node_postprocessors name description"),
		engineForm("RetrieverTool", "retriever metadata node_postprocessors"),
		loaderTool,
	},
	Undecorated: undecorated,
	Takers: []functiontools.Taker{
		{Name: "FunctionAgent", Position: 3}, {Name: "ReActAgent", Position: -1}, {Name: "CodeActAgent", Position: -1},
		{Name: "from_tools_or_functions", Keyword: "tools_or_functions"},
	},
	Injected: functiontools.Injection{Hints: []string{"llama_index.*.Context", "workflows*.Context"}},
	Mistakes: &functiontools.Mistakes{
		BareWrapper:    "The model is offered the wrapper's name, with no description and no parameters.",
		SyncWrapper:    "Nothing awaits it, so its body never runs.",
		PositionalOnly: "Every call fails.",
		Reserved:       "Making the tool fails.",
		ReservedNames:  []string{"model_config", "model_dump", "model_validate"},
		Moved: []functiontools.MovedImport{
			{From: "llama_index.core", To: home, Names: toolNames},
			{From: "llama_index.tools", To: home, Names: toolNames, Package: "llama-index", Since: "0.10"},
			{From: home, To: specHome, Names: []string{"BaseToolSpec"}},
			{From: home + ".tool_spec", To: specHome, Names: []string{"BaseToolSpec"}},
		},
	},
	Aliases: true, KeepsEmptyDescription: true, MergesRepeats: true,
	Send:     send,
	Result:   readResult,
	Discover: discover,
}).Build()

const (
	// Package is the one that has the tool classes and the agents.
	Package  = "llama-index-core"
	home     = "llama_index.core.tools"
	specHome = home + ".tool_spec.base"
)

var (
	toolNames = []string{"FunctionTool", "QueryEngineTool", "RetrieverTool", "ToolMetadata", "BaseTool"}
	// modules are those from which the tool classes can be imported, or once could.
	modules = []string{
		home, home + ".function_tool", home + ".query_engine", home + ".retriever_tool", home + ".types",
		"llama_index.tools", "llama_index.tools.function_tool", "llama_index.tools.query_engine",
		"llama_index.tools.types",
	}
)

// FromDefaults is FunctionTool.from_defaults.
var FromDefaults = functionForm("FunctionTool.from_defaults",
	"fn name description return_direct fn_schema async_fn tool_metadata callback async_callback partial_params")

var functionTool = functionForm("FunctionTool", "fn metadata async_fn callback async_callback partial_params")

// undecorated is a function that an agent or a tool spec gives to from_defaults.
var undecorated = &functiontools.Form{Kind: functiontools.Registration, Docstring: readDocstring}

func functionForm(name, parameters string) *functiontools.Form {
	form := &functiontools.Form{
		Kind: functiontools.Constructor, Name: name, Modules: modules, Decorates: true, FollowsLoops: true,
		Positional: strings.Fields(parameters), Keywords: strings.Fields(parameters),
		Options: functiontools.Options{
			Function: []string{"fn", "async_fn"}, Name: "name", Description: "description", Schema: "fn_schema",
		},
		Docstring: readDocstring, Prepare: applyMetadata, ReadInput: readInput, Finish: (*functiontools.Reading).NameSymbol,
	}
	if slices.Contains(form.Keywords, "metadata") {
		form.Required = []string{"metadata"}
	}
	return form
}

// readInput leaves out the parameters that partial_params fills in.
func readInput(r *functiontools.Reading) {
	partial, isKnown := r.Use.Option("partial_params").(*python.Dict)
	if isKnown {
		for _, key := range partial.Keys {
			r.Injected = append(r.Injected, python.Str(key))
		}
	}
	if r.Use.Option("fn_schema") == nil && HasMetadata(r.Use.Arguments) {
		readOneText(r)
		return
	}
	r.ReadInput()
	if !isKnown && r.Use.Option("partial_params") != nil {
		r.MarkUnresolved("input_schema")
	}
}

// readOneText gives a tool the default schema, which is one text called input.
func readOneText(r *functiontools.Reading) {
	input := hints.Typed("string").With("title", "Input")
	if schema, _ := r.Use.Get(-1, "fn_schema"); schema == (python.None{}) {
		input = input.With("title", "input query string")
	}
	r.MarkResolved("input_schema")
	r.SetSchema(hints.Typed("object").With("properties", spec.Object{}.With("input", input)).
		With("required", []any{"input"}), r.Location)
	// The tool's description is the only place to explain it.
	r.Params[0].DescriptionUnknown = true
}

func runtime(*spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{
		Packages: []string{Package}, Python: ">=3.10",
		Placeholders: []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"},
	}
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := withoutRoutes(s, source, s.ReadAll(source))
	tools = append(tools, readToolSpecs(s, source, tools)...)
	tools = append(tools, readToolClasses(s, source)...)
	addInitialStates(s, source, tools)
	return tools
}
