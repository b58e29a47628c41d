// Package googleadk reads the tools of Google ADK: the functions in an agent's tools, FunctionTool, and subclasses of
// that and of BaseTool.
package googleadk

import (
	"cmp"
	"slices"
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

// Framework is Google ADK.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "google-adk", Title: "Google ADK", Hosted: true, Markers: []string{"google.adk", "import adk"},
		SendsJSON: true, Runtime: runtime, Inject: []string{"state", "user_id"},
		DescribeParam:  `describe it in the docstring, under Args:, as "%s: ..."`,
		ReservedParams: []string{"self", "tool_context", "input_stream", "model_config"},
		Exports:        map[string]string{"ToolContext": home, "FunctionTool": home, "BaseTool": home},
		Older: framework.Older{
			Package: "google-adk", Before: "2",
			Difference: "a function's schema is in Gemini's own dialect, and may lack defaults, limits and descriptions",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"google.adk"},
			Packages: "google-adk google-genai google-auth pydantic fastapi starlette uvicorn httpx requests pyyaml " +
				"python-dotenv click tenacity typing-extensions",
		},
		Delivery: framework.AsPackage("Google ADK", "they give the tools to Agent(tools=[...])"),
	},
	Forms:       []*functiontools.Form{functionTool, longRunningTool, authenticatedTool},
	Undecorated: function,
	Takers: []functiontools.Taker{
		{Name: "Agent", Position: -1, ReadOther: noteCallable}, {Name: "LlmAgent", Position: -1, ReadOther: noteCallable},
	},
	Classes:  []*functiontools.ClassForm{baseTool},
	Injected: functiontools.Injection{Hints: contextHints, Override: isInjected},
	Mistakes: &functiontools.Mistakes{
		BareWrapper:   "The model is offered the wrapper's name, with no description and no parameters.",
		Reserved:      "Every request to the model fails.",
		ReservedNames: []string{"model_config"},
		Moved: []functiontools.MovedImport{
			{From: home, To: home + ".base_toolset", Names: []string{"BaseToolset"}},
			{From: "google.adk.agents", To: home, Names: []string{"agent_tool", "AgentTool", "ToolContext"}},
			{From: "google.adk", To: home, Names: []string{"FunctionTool", "BaseTool", "ToolContext"}},
		},
	},
	Aliases: true, MergesRepeats: true, ParamsInDescription: true,
	Send: send, Discover: discover,
	AgentTools: functiontools.AgentTools{Wrappers: []string{"AgentTool"}},
}).Build()

const (
	home            = "google.adk.tools"
	longRunningNote = "NOTE: This is a long-running operation. Do not call this tool again if it has already " +
		"returned some intermediate or pending status."
)

// BaseToolset is the base of the classes that hold several tools.
const BaseToolset = home + ".base_toolset.BaseToolset"

// These are three names of one class.
var contextHints = []string{"google.adk*.ToolContext", "google.adk*.CallbackContext", "google.adk*.Context"}

var (
	function = &functiontools.Form{
		Docstring: docstring.Cleaned, ReadInput: readSignature, Finish: readAssignedName,
	}
	functionTool      = wrapper("FunctionTool", "function_tool", "require_confirmation")
	longRunningTool   = wrapper("LongRunningFunctionTool", "long_running_tool")
	authenticatedTool = wrapper("AuthenticatedFunctionTool", "authenticated_function_tool", "auth_config",
		"response_for_auth_required")
)

func wrapper(class, module string, keywords ...string) *functiontools.Form {
	return &functiontools.Form{
		Kind: functiontools.Constructor, Name: class, Modules: []string{home, home + "." + module},
		Positional: []string{"func"}, Keywords: append([]string{"func"}, keywords...), Required: []string{"func"},
		Options: functiontools.Options{Function: []string{"func"}}, Decorates: true, FollowsLoops: true,
		Docstring: docstring.Cleaned, Prepare: unwrap, ReadInput: readSignature, Finish: finishWrapper,
	}
}

func runtime(*spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{
		Packages: []string{"google-adk"}, Python: ">=3.10", Placeholders: []string{"GOOGLE_API_KEY"},
		Environment: map[string]string{"OTEL_SDK_DISABLED": "true"},
	}
}

// ContextParam gives the parameter that gets the context: the first with its hint, or else tool_context. It may be nil.
func ContextParam(function *python.Function) (named *syntax.Param) {
	for _, param := range function.Def.Params {
		if hints.Refers(function.Scope, param.Annotation, framework.NamedLike(contextHints...)) {
			return param
		}
		if param.Name == "tool_context" {
			named = param
		}
	}
	return named
}

func isInjected(r *functiontools.Reading, param *syntax.Param) python.Certainty {
	if param == ContextParam(r.Entry) || param.Name == "input_stream" ||
		param.Name == "credential" && r.Use.Form == authenticatedTool {
		return python.Always
	}
	return python.Never
}

// readSignature leaves out the alias and the default of a Field in Annotated, as ADK does.
func readSignature(r *functiontools.Reading) {
	r.ReadSignature(r.Docstring)
	for _, param := range r.Entry.Def.Params {
		if strings.HasPrefix(param.Name, "_") && !framework.IsStarred(param) && !slices.Contains(r.Injected, param.Name) {
			r.Remarkf("ADK 2 leaves %s out of the schema of %s, so a model cannot give it", param.Name, r.Name)
		}
		i := slices.IndexFunc(r.Input.Fields, func(field hints.Field) bool { return field.At == param.Span })
		outer, _ := hints.Generic(r.Entry.Scope, r.Entry.Scope.Eval(param.Annotation))
		if i < 0 || outer != "Annotated" {
			continue
		}
		field := &r.Input.Fields[i]
		field.Name, field.Aliased = param.Name, ""
		if param.Default == nil {
			field.Required, field.HasDefault, field.DefaultUnknown = true, false, false
		}
	}
	r.SetInput(r.Input, true)
}

// unwrap follows FunctionTool(logged(f)) to f, if that keeps its name.
func unwrap(use functiontools.Use) functiontools.Use {
	if origin := framework.OriginOfValue(use.Option("func")); use.Function == nil && !origin.Renamed {
		return use.From(origin)
	}
	return use
}

func readAssignedName(r *functiontools.Reading) {
	if name := r.Source.Reassigned(r.Entry.Scope, r.Entry, "__name__"); name != nil {
		r.Rename(name)
	}
}

func finishWrapper(r *functiontools.Reading) {
	r.DescriptionAt = framework.OfFunction(r.Framework, r.Entry, nil).DescriptionAt
	method := r.Use.Site.Function()
	if method != nil && method.Class() != nil && method.Class().Inherits(BaseToolset) &&
		r.Source.Mentions("tool_name_prefix") {
		r.Remark("if its toolset has a tool_name_prefix, the model is sent the name with that before it")
	}
}

var schemaWriter = functiontools.Pydantic{References: true, Fields: []functiontools.FieldEdit{dropPrivate}}

func dropPrivate(_ *functiontools.Reading, model *hints.Record) {
	model.Fields = slices.DeleteFunc(model.Fields, func(field hints.Field) bool { return field.Name[0] == '_' })
}

func send(r *functiontools.Reading) framework.Sent {
	sent := schemaWriter.Send(r)
	sent.WholeForGemini = r.Options.Named.Get("parameters") == nil
	switch {
	case r.Dumped != nil:
		sent.Schema = r.Dumped
	case r.WrittenAt == nil && len(r.Params) == 0:
		sent.Schema = nil
	case r.Object == nil:
		sent.Schema = sent.Schema.With("title", cmp.Or(r.ModelName, r.Name)+"Params")
	}
	if r.Use.Form == longRunningTool {
		sent.Description = strings.TrimLeft(sent.Description+"\n\n"+longRunningNote, "\n")
	}
	return sent
}
