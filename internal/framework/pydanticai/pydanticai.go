// Package pydanticai reads the tools of Pydantic AI: the functions that are registered with an agent, a toolset or a
// capability, and Tool objects.
package pydanticai

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Package is the one on PyPI that has the code. pydantic-ai is that with every provider's library.
const Package = "pydantic-ai-slim"

// Framework is Pydantic AI.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "pydantic-ai", Title: "Pydantic AI", Hosted: true, Markers: []string{"pydantic_ai", "tool_plain"},
		SendsJSON: true, Runtime: runtime, Inject: []string{"deps"},
		DescribeParam: `describe it in the docstring, under Args:, as "%s: ..."`,
		ReservedTools: []string{"toolset"}, ReservedParams: []string{"func"},
		Exports: map[string]string{
			"Agent": home, "FunctionToolset": home, "ModelRetry": home, "RunContext": home, "Tool": home,
		},
		Older: framework.Older{
			Package: Package, Before: "2.75",
			Difference: "a description may end at the docstring's first section, and word Returns: otherwise",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{home}, Siblings: []string{"pydantic_graph"},
			Packages: Package + " pydantic pydantic-graph anyio typing-extensions",
		},
		Delivery: framework.AsPackage("Pydantic AI", "they give the toolsets to Agent(model, toolsets=[...])"),
	},
	Forms: []*functiontools.Form{
		WithContext, Plain,
		withOptions(functiontools.Form{
			Kind: functiontools.Registration, Name: "add_function", InstanceOf: holders, Registers: true,
			ReceiverWords: []string{"toolset"}, Positional: []string{"func", "takes_ctx", "name", "description", "retries"},
		}, "func takes_ctx retries "+inferring),
		toolClass, FromSchema,
	},
	Undecorated: withOptions(functiontools.Form{}, ""),
	Takers: []functiontools.Taker{
		{Name: "Agent", Position: -1}, {Name: "FunctionToolset", Position: 0}, {Name: "Capability", Position: -1},
	},
	Injected: functiontools.Injection{Hints: []string{contextHint}, First: true, Override: overrideInjection},
	Mistakes: &functiontools.Mistakes{
		OnMethod: functiontools.Mistake{
			Cost:   "Nothing gives it self, so the import fails or every call does.",
			Advice: "make it a function, or register instance.METHOD once there is an instance",
		},
		BareWrapper: "The model is offered the wrapper's name, with only args and no description.",
		Reserved:    "Every call that gives it fails.",
	},
	Aliases: true, OpenKwargs: true, KeepsEmptyDescription: true, MergesRepeats: true,
	Send: send, Discover: discover,
}).Build()

const (
	home        = "pydantic_ai"
	contextHint = home + "*.RunContext"
	// Every form takes the common keywords, and all but from_schema those for inferring a schema.
	common = "name description prepare args_validator strict sequential requires_approval metadata tool_kind " +
		"annotations timeout durable ui_visibility defer_loading include_return_schema"
	inferring = "docstring_format require_parameter_descriptions schema_generator"
)

// The modules that export Tool, and the classes that hold tools.
var (
	ToolModules = []string{home, home + ".tools"}
	Agents      = framework.Exports([]string{home, home + ".agent"}, "Agent")
	Toolsets    = framework.Exports([]string{home, home + ".toolsets", home + ".toolsets.function"}, "FunctionToolset")
	holders     = slices.Concat(Agents, Toolsets, framework.Exports([]string{home, home + ".capabilities"}, "Capability"))
)

// WithContext is @agent.tool, Plain is @agent.tool_plain, and FromSchema is Tool.from_schema.
var (
	WithContext = decorator("tool", "agent", "toolset")
	Plain       = decorator("tool_plain")
	FromSchema  = withOptions(functiontools.Form{
		Kind: functiontools.Constructor, Name: "Tool.from_schema", Modules: ToolModules,
		Positional: []string{"function", "name", "description", "json_schema", "takes_ctx", "sequential", "args_validator"},
		Required:   []string{"function", "name", "description", "json_schema"},
		Options:    functiontools.Options{Schema: "json_schema"},
	}, "function json_schema takes_ctx max_retries")
	toolClass = withOptions(functiontools.Form{
		Kind: functiontools.Constructor, Name: "Tool", Modules: ToolModules, Decorates: true,
		Positional: []string{"function"}, Required: []string{"function"},
	}, "function takes_ctx max_retries function_schema "+inferring)
)

func decorator(name string, receiverWords ...string) *functiontools.Form {
	return withOptions(functiontools.Form{
		Kind: functiontools.Decorator, Name: name, InstanceOf: holders, Registers: true, ReceiverWords: receiverWords,
	}, "retries "+inferring)
}

// withOptions adds what all the forms share.
func withOptions(form functiontools.Form, keywords string) *functiontools.Form {
	form.Keywords = strings.Fields(common + " " + keywords)
	form.Options.Function = []string{"function", "func"}
	form.Options.Name, form.Options.Description = "name", "description"
	form.FollowsLoops = true
	form.Dialect, form.ReadInput, form.Finish = pickDialect, readInput, finish
	return &form
}

func runtime(*spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{
		Packages: []string{Package}, Python: ">=3.10", Preferred: ">=3.11",
		// A model that is given as an object needs its key when it is made.
		Placeholders: []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY", "GROQ_API_KEY"},
		Environment: map[string]string{
			"PYDANTIC_AI_NO_VERSION_CHECK": "1", "PYDANTIC_AI_NO_BANNER": "1", "LOGFIRE_SEND_TO_LOGFIRE": "false",
		},
	}
}

func pickDialect(r *functiontools.Reading) docstring.Dialect {
	given := inherit(r, "docstring_format")
	style, isKnown := given.(string)
	if given != nil && !isKnown {
		r.MarkUnresolved("description")
	}
	inherit(r, "require_parameter_descriptions")
	return Dialect(style, r.Entry.Def.Returns != nil)
}

func finish(r *functiontools.Reading) {
	r.Recipe = r.Recipe.With("form", r.Use.Form.Name)
	if r.Use.Form.Options.Schema != "" && r.Use.Option("description") == nil {
		r.Description = ""
	} else if r.Description == r.Parsed.Description {
		r.Description = withoutTags(r.Description)
	}
	if inherit(r, "schema_generator") != nil || r.Use.Option("function_schema") != nil {
		r.MarkUnresolved("input_schema")
	}
	if given := inherit(r, "include_return_schema"); given != nil && given != false {
		r.MarkUnresolved("description")
	}
	inherit(r, "requires_approval")
	readPrepare(r)
	readHolder(r)
	if _, call, scope := python.CallOf(r.Use.Option("annotations")); call != nil {
		marks := scope.Arguments(call).Named
		r.Effect = framework.EffectOf(
			spec.Object{}.With("readOnlyHint", marks.Get("read_only")).With("destructiveHint", marks.Get("destructive")))
	}
}
