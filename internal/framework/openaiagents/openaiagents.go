// Package openaiagents reads the tools of the OpenAI Agents SDK: function_tool, and FunctionTool objects.
package openaiagents

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Package is the SDK's name on PyPI. It is imported as agents.
const Package = "openai-agents"

// Framework is the OpenAI Agents SDK.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "openai-agents", Title: "OpenAI Agents SDK", Hosted: true, Markers: []string{"agents"},
		Runtime: runtime, Inject: []string{"context"},
		DescribeParam: `describe it in the docstring, under Args:, as "%s: ..."`,
		ReservedTools: []string{"function_tool"}, ReservedParams: reserved,
		Exports: map[string]string{
			"function_tool": "agents", "FunctionTool": "agents", "RunContextWrapper": "agents", "Agent": "agents",
			"Runner": "agents", "ToolContext": "agents.tool_context",
		},
		Older: framework.Older{
			Package: Package, Before: "0.4",
			Difference: "a parameter may lose what Field or Annotated says of it, and a FunctionTool may not be made strict",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"agents"}, Siblings: []string{"openai"}, Impostors: []string{"agents"},
			Packages: "openai-agents openai pydantic requests typing-extensions mcp",
		},
		Delivery: framework.AsPackage("the OpenAI Agents SDK", "they give the tools to Agent(tools=[...])"),
	},
	Forms: []*functiontools.Form{
		// The last two modules do not exist. A file that imports from one is read, so that lint can say so.
		decorator("function_tool", "agents", "agents.tool", "agents.decorators", "openai_agents", "openai.agents"),
		decorator("tool", "agents.decorators"), Constructor,
	},
	Takers: []functiontools.Taker{
		{Name: "Agent", Position: -1}, {Name: "RealtimeAgent", Position: -1}, {Name: "SandboxAgent", Position: -1},
	},
	Injected: functiontools.Injection{
		Hints: []string{"agents.*RunContextWrapper", "agents.*ToolContext"}, First: true, Override: injectFromCopy,
	},
	Mistakes: &functiontools.Mistakes{
		OnMethod: functiontools.Mistake{
			Cost:   "The model is asked for self, and OpenAI refuses the request since that has no type.",
			Advice: "make it a function, or use function_tool(instance.METHOD)",
		},
		Called: functiontools.Mistake{
			Cost: "The call fails with a TypeError.", Advice: "move its body to a plain function, and call that from both",
		},
		Undecorated: functiontools.Mistake{
			Cost: "Every run of the agent fails before the model is asked.", Advice: "put @function_tool on it",
		},
		BareWrapper: "Importing the file fails or, outside strict mode, the model is offered only args and kwargs.",
		SyncWrapper: "Nothing awaits it, so its body never runs.",
		Reserved:    "Importing the file fails.", ReservedNames: reserved,
		Moved: []functiontools.MovedImport{
			{From: "agents", To: "agents.tool_context", Names: []string{"ToolContext"}},
			{From: "openai_agents", To: "agents", Names: commonNames},
			{From: "openai.agents", To: "agents", Names: commonNames},
		},
	},
	Aliases: true, MergesRepeats: true, Send: send, Result: readResult, Discover: discover,
	AgentTools: functiontools.AgentTools{Wrappers: []string{"as_tool"}},
}).Build()

var (
	reserved    = []string{"model_config", "model_dump", "model_validate"}
	commonNames = []string{"function_tool", "Agent", "Runner", "RunContextWrapper", "FunctionTool"}
)

// sharedKeywords are those that both function_tool and FunctionTool take.
const sharedKeywords = ` is_enabled needs_approval tool_input_guardrails tool_output_guardrails timeout_behavior
	timeout_error_function defer_loading custom_data_extractor allowed_callers output_json_schema`

func readResult(r *functiontools.Reading) framework.Result {
	return r.StatedResult(cmp.Or(r.Use.Option("output_type"), r.Use.Option("output_json_schema")))
}

// landmark tells a copy of the SDK from a project's own agents/tool.py.
const landmark = "default_tool_error_function"

func decorator(name string, modules ...string) *functiontools.Form {
	return &functiontools.Form{
		Kind: functiontools.Decorator, Name: name, Modules: modules, Landmark: landmark, FollowsLoops: true,
		Positional: []string{"func"},
		Keywords: strings.Fields(`func name_override description_override docstring_style use_docstring_info strict_mode
			failure_error_function timeout output_type` + sharedKeywords),
		Options: functiontools.Options{Name: "name_override", Description: "description_override"},
		Dialect: dialect, DocstringOption: withoutDocstring, ReadInput: readSignature, Finish: finish,
	}
}

var required = []string{"name", "description", "params_json_schema", "on_invoke_tool"}

// Constructor is FunctionTool(...), whose function is given the context and the arguments as JSON text.
var Constructor = &functiontools.Form{
	Kind: functiontools.Constructor, Name: "FunctionTool", Modules: []string{"agents", "agents.tool"}, Landmark: landmark,
	Required: required, IsHandler: true, Finish: finish,
	Positional: slices.Concat(required, strings.Fields(`strict_json_schema is_enabled tool_input_guardrails
		tool_output_guardrails needs_approval timeout_seconds timeout_behavior timeout_error_function defer_loading`)),
	Keywords: slices.Concat(required, strings.Fields("strict_json_schema timeout_seconds"+sharedKeywords)),
	Options: functiontools.Options{
		Function: []string{"on_invoke_tool"}, Name: "name", Description: "description", Schema: "params_json_schema",
	},
}

func runtime(*spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{
		Packages: []string{Package}, Python: ">=3.10", Placeholders: []string{"OPENAI_API_KEY"},
		Environment: map[string]string{"OPENAI_AGENTS_DISABLE_TRACING": "1"},
	}
}

// injectFromCopy recognises the context in a project that has its own copy of the SDK.
func injectFromCopy(r *functiontools.Reading, param *syntax.Param) python.Certainty {
	isContext := func(value python.Value) bool {
		return python.Is(value, "agents.run_context.RunContextWrapper", "agents.tool_context.ToolContext")
	}
	if hints.Refers(r.Entry.Scope, param.Annotation, isContext) {
		return python.Always
	}
	return python.Maybe
}

// readSignature makes a list of *args and a dict of **kwargs, each of which is one parameter.
func readSignature(r *functiontools.Reading) {
	r.ReadInput()
	if r.Entry == nil {
		return
	}
	model, scope := r.Input, r.Entry.Scope
	for _, param := range r.Entry.Def.Params {
		if !framework.IsStarred(param) {
			continue
		}
		collection := &hints.Type{Kind: hints.Array}
		if param.Kind == syntax.VarKeyword {
			collection.Kind, model.Extra = hints.Mapping, "forbid"
		}
		if param.Annotation != nil {
			collection.Args = []*hints.Type{new(hints.Reader).Type(scope, scope.Eval(param.Annotation))}
		}
		field := hints.Field{Name: param.Name, Type: collection, Module: scope.Module, At: param.Span}
		field.Prose = r.Parsed.Params[param.Name]
		model.Fields = append(model.Fields, field)
		slices.SortFunc(model.Fields, func(a, b hints.Field) int { return cmp.Compare(a.At.Start, b.At.Start) })
		r.SetInput(model, true)
	}
}

func finish(r *functiontools.Reading) {
	if enabled := r.Use.Option("is_enabled"); enabled != nil && enabled != true {
		r.OfferIf([]framework.Guard{{Text: "its is_enabled is true"}})
	}
	if r.Dispatched {
		r.NameSymbol()
	}
	remarkOnOpenObjects(r)
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	functiontools.ReportSubclasses(s.Framework.Name, source, []python.External{"agents.FunctionTool"})
	return s.ReadAll(source)
}
