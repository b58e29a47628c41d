// Package langchain reads LangChain's tools: @tool functions, BaseTool classes, StructuredTool and Tool objects, and
// the undecorated functions that are given to a model or an agent.
package langchain

import (
	"cmp"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Framework is LangChain.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "langchain", Title: "LangChain", Hosted: true, Markers: []string{"langchain", "langgraph", "deepagents"},
		SendsJSON: true, Runtime: runtime, Inject: []string{"context", "state", "configurable", "injected"},
		DescribeParam: `describe it in the docstring, under Args:, as "%s: ...", and use @tool(parse_docstring=True)`,
		ReservedTools: []string{"tool"},
		ReservedParams: []string{
			"self", "run_manager", "callbacks", "config", "runtime", "args", "kwargs", "model_config",
		},
		Exports: map[string]string{"BaseTool": home, "tool": home, "StructuredTool": home},
		Older: framework.Older{
			Package: "langchain-core", Before: "1",
			Difference: "a parameter that is a model or an enum may lose its own description and default",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"langchain_core"},
			Packages: "langchain-core pydantic langsmith httpx requests pyyaml tenacity typing-extensions",
		},
		Delivery: framework.AsPackage("LangChain", "they give the tools to create_agent(model, tools=[...])"),
	},
	Forms: []*functiontools.Form{
		Decorator,
		constructor("StructuredTool.from_function", finishObject, "func", "coroutine", "name", "description"),
		constructor("StructuredTool", finishUndocumented),
		constructor("Tool.from_function", finishOneString, "func", "name", "description"),
		constructor("Tool", finishOneString, "name", "func", "description"),
		retrieverTool,
	},
	Classes: []*functiontools.ClassForm{baseTool},
	Takers:  takers,
	Result:  readResult,
	Injected: functiontools.Injection{
		Names:    []string{"run_manager", "callbacks"},
		Hints:    injectedHints,
		Override: overrideInjection,
	},
	Mistakes: &functiontools.Mistakes{
		OnMethod: functiontools.Mistake{
			Cost:   "Nothing gives it self, so every call fails.",
			Advice: "make it a function, or use StructuredTool.from_function(instance.METHOD)",
		},
		Called: functiontools.Mistake{
			Cost: "The call fails with a TypeError.", Advice: "call its invoke method, with a dict of arguments",
		},
		CallableBefore: map[string]string{"langchain": "1", "langchain-core": "1"},
		BareWrapper:    "Importing the file fails for want of a description, or the model is offered only args and kwargs.",
		SyncWrapper:    "Nothing awaits it, so its body never runs.",
		Starred:        "The model cannot tell what belongs in it.",
		PositionalOnly: "Every call fails.",
		Reserved:       "The import fails, or every call does.",
		ReservedNames:  []string{"args", "kwargs", "model_config"},
	},
	KeepsEmptyDescription: true,
	Send:                  schemaWriter.Send,
	Discover:              discover,
}).Build()

const (
	home           = "langchain_core.tools"
	runnableConfig = "lang*.RunnableConfig"
)

var injectedHints = []string{runnableConfig, "lang*.ToolRuntime", "lang*.Injected*"}

// Modules are those from which the tool classes can be imported, or once could.
var Modules = []string{
	home, "langchain.tools", "langchain.agents", "langchain_community.tools", "langchain_classic.tools",
	"langchain_classic.agents", "langchain.tools.base", home + ".base", home + ".convert", home + ".structured",
	home + ".simple", "langchain.agents.tools",
}

var parseDocstring = functiontools.DocstringOption{
	Keyword: "parse_docstring", Value: true, Dialect: docstring.Paragraphs,
}

// Decorator is @tool.
var Decorator = &functiontools.Form{
	Kind: functiontools.Decorator, Name: "tool", Modules: Modules,
	Positional: []string{"name_or_callable", "runnable"},
	Keywords: []string{
		"name_or_callable", "runnable", "description", "return_direct", "args_schema", "infer_schema", "response_format",
		"parse_docstring", "error_on_invalid_docstring", "extras",
	},
	Options:   functiontools.Options{Name: "name_or_callable", Description: "description", Schema: "args_schema"},
	Docstring: docstring.Raw, DocstringOption: parseDocstring, Finish: finishDescription, TakesClasses: true,
}

func constructor(name string, finish func(*functiontools.Reading), positional ...string) *functiontools.Form {
	return &functiontools.Form{
		Kind: functiontools.Constructor, Name: name, Modules: Modules, Positional: positional,
		Options: functiontools.Options{
			Function: []string{"func", "coroutine"}, Name: "name", Description: "description", Schema: "args_schema",
		},
		Docstring: docstring.Raw, DocstringOption: parseDocstring, Finish: finish,
	}
}

// retrieverTool has the author's name and description, and LangChain's own code and input.
var retrieverTool = &functiontools.Form{
	Kind: functiontools.Constructor, Name: "create_retriever_tool",
	Positional: []string{"retriever", "name", "description"},
	Modules: []string{
		home, home + ".retriever", "langchain.tools.retriever", "langchain_classic.tools.retriever",
		"langchain.agents.agent_toolkits",
	},
	Options: functiontools.Options{Name: "name", Description: "description"},
	ReadInput: func(r *functiontools.Reading) {
		query := hints.Typed("string").With("description", "query to look up in retriever")
		r.SetSchema(hints.Typed("object").With("properties", spec.Object{}.With("query", query)).
			With("required", []any{"query"}), r.Location)
	},
	Finish: finishObject,
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	needs := pydeps.Runtime{
		Packages: []string{"langchain-core"}, Python: ">=3.10",
		Placeholders: []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"},
		Environment: map[string]string{
			"LANGSMITH_TRACING": "false", "LANGSMITH_TRACING_V2": "false", "LANGCHAIN_TRACING_V2": "false",
		},
	}
	keys, _ := tool.Recipe.Get("integration_keys").([]string)
	needs.Placeholders = append(needs.Placeholders, keys...)
	if tool.Recipe.Get("imports_langchain") == true {
		needs.Packages = append(needs.Packages, "langchain")
	}
	if tool.Recipe.Get("in_graph") == true {
		needs.Packages = append(needs.Packages, "langgraph")
	}
	return needs
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := s.ReadAll(source)
	tools = append(tools, readGraphFunctions(s, source, tools)...)
	remarkOnSchemas(s, source, tools)
	checkOtherMakers(s.Framework.Name, source)
	addGraphs(source, tools)
	if len(tools) == 0 {
		return nil
	}
	importsLangChain, keys := source.Imports("langchain"), keysOfIntegrations(source)
	for i := range tools {
		tools[i].ApplyPatches(source)
		if len(keys) > 0 {
			tools[i].Recipe = tools[i].Recipe.With("integration_keys", keys)
		}
		if importsLangChain {
			tools[i].Recipe = tools[i].Recipe.With("imports_langchain", true)
		}
	}
	return tools
}

// overrideInjection hides a method's self, which LangChain knows by that name, and shows an optional config.
func overrideInjection(r *functiontools.Reading, param *syntax.Param) python.Certainty {
	if r.Entry.Class() != nil && param == r.Entry.Def.Params[0] && param.Name == "self" {
		return python.Always
	}
	if IsOptionalConfig(r.Entry.Scope, param) {
		return python.Never
	}
	return python.Maybe
}

// IsOptionalConfig recognises a RunnableConfig in a union, which LangChain neither fills in nor hides.
func IsOptionalConfig(scope *python.Scope, param *syntax.Param) bool {
	return hints.Refers(scope, param.Annotation, framework.NamedLike(runnableConfig)) &&
		new(hints.Reader).Type(scope, scope.Eval(param.Annotation)).Kind == hints.Union
}

// finishDescription follows LangChain when there is an args_schema: it takes the whole docstring, or else the model's.
func finishDescription(r *functiontools.Reading) {
	if r.Use.Option("description") == nil && r.Input != nil && !r.Input.OfFunction {
		r.Description = cmp.Or(r.Docstring, r.Input.Doc)
	}
	r.Description = strings.TrimSpace(python.Dedent(r.Description))
}

func finishObject(r *functiontools.Reading) {
	finishDescription(r)
	r.NameSymbol()
}

// finishUndocumented is for the constructors that never read the function's docstring.
func finishUndocumented(r *functiontools.Reading) {
	finishObject(r)
	if r.Use.Option("description") == nil && !r.Use.Open {
		r.Description = ""
	}
}

// SingleArgument is the name under which a model is offered the one input of a Tool.
const SingleArgument = "__arg1"

// finishOneString is for Tool, which takes one string unless it has an args_schema.
func finishOneString(r *functiontools.Reading) {
	finishUndocumented(r)
	if r.Use.Option("args_schema") != nil {
		return
	}
	schema := func(argument spec.Object) spec.Object {
		properties := spec.Object{{Key: SingleArgument, Value: argument}}
		return hints.Typed("object").With("properties", properties).With("required", []any{SingleArgument})
	}
	r.MarkResolved("input_schema")
	r.SetSchema(schema(hints.Typed("string")), r.Location)
	r.Input = nil
	// The name is not the author's to choose, and there is nowhere to describe it.
	r.Params[0].DescriptionUnknown = true
	r.Send = func() framework.Sent {
		titled := hints.Typed("string").With("title", SingleArgument)
		return framework.Sent{Name: r.ModelName, Description: r.Description, Schema: schema(titled)}
	}
}
