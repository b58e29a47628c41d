// Package claudeagent reads the tools of the Claude Agent SDK: @tool functions and SdkMcpTool objects. Their name,
// description and schema are all arguments, and their function takes one dict.
package claudeagent

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const (
	home = "claude_agent_sdk"
	// formerHome is the module of the package before it was renamed.
	formerHome = "claude_code_sdk"
)

// Modules are those from which the SDK's names are imported. In its own repository they are defined in __init__.
var Modules = []string{home, home + ".types", home + ".__init__", formerHome}

// Framework is the Claude Agent SDK.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "claude-agent-sdk", Title: "Claude Agent SDK", Hosted: true, Markers: []string{home, formerHome},
		OnlyProvider: "anthropic", SendsJSON: true, PassesAsGiven: true, Runtime: runtime,
		DescribeParam: `hint %s as Annotated[HINT, "..."] in the schema`,
		ReservedTools: []string{"tool"},
		Exports:       map[string]string{"tool": home, "create_sdk_mcp_server": home, "SdkMcpTool": home},
		Host:          framework.Host{Pydantic: 2, Modules: []string{home}, Packages: "claude-agent-sdk mcp anyio pydantic"},
		Delivery: framework.AsPackage("Claude Agent SDK",
			"they give the tools to create_sdk_mcp_server(name, tools=[...])"),
	},
	Forms: []*functiontools.Form{
		form(functiontools.Decorator, "tool", "name", "description", "input_schema"),
		form(functiontools.Constructor, "SdkMcpTool", "name", "description", "input_schema", "handler"),
	},
	Takers: []functiontools.Taker{{Name: "create_sdk_mcp_server", Position: 2}},
	Mistakes: &functiontools.Mistakes{
		OnMethod: functiontools.Mistake{
			Cost:   "Nothing gives it self, so every call fails.",
			Advice: "make it a function, or use tool(name, description, input_schema)(instance.METHOD)",
		},
		Called: functiontools.Mistake{
			Cost: "The call fails with a TypeError.", Advice: "await its handler, as in: await NAME.handler(args)",
		},
		Undecorated: functiontools.Mistake{
			Cost:   "Making the server fails with an AttributeError.",
			Advice: "put @tool(name, description, input_schema) above it",
		},
	},
	KeepsEmptyDescription: true, ParamsInDescription: true, Discover: discover,
	// A handler's dict only carries content blocks.
	Result: func(*functiontools.Reading) framework.Result { return framework.Result{} },
}).Build()

func form(kind functiontools.Kind, name string, required ...string) *functiontools.Form {
	all := slices.Concat(required, []string{"annotations"})
	return &functiontools.Form{
		Kind: kind, Name: name, Modules: Modules, Positional: all, Keywords: all, Required: required, IsHandler: true,
		Options: functiontools.Options{
			Function: []string{"handler"}, Name: "name", Description: "description", Schema: "input_schema",
		},
		ReadInput: readInput, Finish: finish,
	}
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := append(s.ReadAll(source), readLoadedLate(s, source)...)
	source.Gaps = slices.DeleteFunc(source.Gaps, func(gap framework.Gap) bool { return IsOwnFile(gap.File) })
	return tools
}

// IsOwnFile reports whether a file is a part of the SDK, as in its repository or a vendored copy.
func IsOwnFile(file string) bool { return strings.Contains("/"+file, "/"+home+"/") }

// readLoadedLate reads @tool and @sdk.tool where a function imports the SDK and returns it, which hides what they are.
// No other library's decorator of that name takes these three arguments.
func readLoadedLate(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	form := s.Decorator()
	for _, def := range source.DecoratedFunctions() {
		call, ok := def.Node.(*syntax.FunctionDef).Decorators[0].(*syntax.Call)
		if !ok || !slices.Contains([]string{"tool", "sdk.tool"}, def.Text(call.Func)) {
			continue
		}
		callee := def.Scope().Eval(call.Func)
		_, isOpaque := callee.(python.Opaque)
		use := functiontools.Use{
			Form: form, Function: def.Definition().(*python.Function), Site: def.Beside(call), Decorator: call,
			Arguments: functiontools.BindArguments(def.Scope(), call, form.Positional...),
		}
		_, isNamed := use.Option("name").(string)
		if (callee == nil || isOpaque) && isNamed && use.Option("input_schema") != nil {
			tools = append(tools, s.Read(source, use).Tool)
		}
	}
	return tools
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{Packages: []string{packageOf(tool)}, Python: ">=3.10"}
}

func packageOf(tool *spec.Tool) string {
	return strings.ReplaceAll(cmp.Or(tool.Recipe.Text("module"), home), "_", "-")
}

// argumentAt gives the range of one of the form's arguments, or else that of the whole use.
func argumentAt(r *functiontools.Reading, name string) syntax.Span {
	call, _ := r.Use.Site.Node.(*syntax.Call)
	if call == nil {
		return r.Use.Site.Node.Range()
	}
	if inner, isChained := call.Func.(*syntax.Call); isChained {
		call = inner
	}
	return cmp.Or[syntax.Expr](call.Argument(slices.Index(r.Use.Form.Positional, name), name), call).Range()
}

// readInput gives the tool the schema that the SDK sends, and not the one that its author may have meant.
func readInput(r *functiontools.Reading) {
	if framework.Imports(r.Use.Site.Module, formerHome) && !framework.Imports(r.Use.Site.Module, home) {
		r.Recipe = r.Recipe.With("module", formerHome)
	}
	scope, at := r.Use.Site.Scope(), argumentAt(r, "input_schema")
	in := Convert(r.Source, r.Tool)
	if in == nil {
		r.ReadSchema(scope, r.Use.Option("input_schema"), at)
		return
	}
	if in.Unresolved {
		r.MarkUnresolved("input_schema")
	}
	r.SetSchema(in.Schema, framework.Locate(scope.Module, at))
	keyAt := framework.DictKeyLocator(scope, at)
	r.SetWritten(func(path ...string) spec.Location {
		if len(path) < 2 {
			return keyAt()
		}
		if field := in.field(path[1]); field.Module != nil {
			return framework.Locate(field.Module, field.At)
		}
		return keyAt(path[1])
	})
	// A description that is lost has a rule of its own.
	for i, param := range r.Params {
		r.Params[i].DescriptionUnknown = param.DescriptionUnknown || in.Loses(param.Name, LostDescription)
	}
	if in.isBasic {
		r.DescribeParam = "describe %s in the tool's description, or write a whole JSON Schema"
	}
}

func finish(r *functiontools.Reading) {
	r.DescriptionAt = framework.Locate(r.Use.Site.Module, argumentAt(r, "description"))
	r.NameSymbol()
	// A wrapper may give the function other arguments, and the SDK another result.
	r.Wrappers.Replaced = r.Use.Wrapped || r.Entry != nil && isDecoratedFurther(r.Entry, r.Use.Decorator)
	annotations := framework.Annotations(r.Use.Option("annotations"), nil)
	r.Effect, r.EffectUnread = framework.EffectOf(annotations), framework.AreComputed(r.Use.Option("annotations"))
	r.Send = func() framework.Sent {
		sent := framework.Sent{Name: r.ModelName, Description: r.Description, Schema: r.InputSchema, Annotations: annotations}
		if r.Dumped != nil {
			sent.Schema = r.Dumped
		}
		if in := Convert(r.Source, r.Tool); in != nil {
			sent.Version, sent.Dropped = in.Version.String(), in.dropped()
		}
		return sent
	}
}

func isDecoratedFurther(function *python.Function, own syntax.Expr) bool {
	return slices.ContainsFunc(function.Def.Decorators, func(decorator syntax.Expr) bool {
		return decorator != own && !python.Is(function.Scope.Eval(decorator), "builtins.staticmethod")
	})
}
