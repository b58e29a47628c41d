// Package strands reads the tools of Strands Agents: @tool functions and methods, TOOL_SPEC modules, PythonAgentTool
// objects and AgentTool classes.
package strands

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Package is its name on PyPI.
const Package = "strands-agents"

// Framework is Strands Agents.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "strands", Title: "Strands", Hosted: true, Markers: []string{"strands", specVariable},
		SendsJSON: true, Runtime: runtime, Inject: []string{"state", "invocation_state", "interrupts"},
		MatchName:      func(name string) string { return strings.ReplaceAll(name, "-", "_") },
		DescribeParam:  `describe it in the docstring, under Args:, as "%s: ..."`,
		ReservedTools:  []string{"tool"},
		ReservedParams: []string{"self", "cls", "agent", "tool_context", "model_config", "model_dump", "model_validate"},
		Exports:        map[string]string{"tool": "strands", "Agent": "strands", "ToolContext": "strands"},
		Older: framework.Older{
			Package: Package, Before: "1.45",
			Difference: "a Field that is a parameter's default is not read, and descriptions and optional types may differ",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"strands"}, Siblings: []string{"strands_tools"}, Impostors: []string{"strands"},
			Packages: Package + " boto3 botocore docstring-parser httpx jsonschema mcp opentelemetry-api " +
				"opentelemetry-sdk pydantic pyyaml typing-extensions watchdog",
		},
		Delivery: framework.AsPackage("Strands", "they give the tools to Agent(tools=[...])"),
	},
	Forms:    []*functiontools.Form{Decorator, handler},
	Takers:   takers,
	Injected: functiontools.Injection{Names: []string{"self", "cls", "agent"}, Override: injectContext},
	Mistakes: &functiontools.Mistakes{
		BareWrapper:    "The model is offered the wrapper's name, and none of the parameters.",
		PositionalOnly: "Every call fails.",
		Reserved:       "Importing the file fails.",
		ReservedNames:  []string{"model_config", "model_dump", "model_validate"},
		Undecorated:    functiontools.Mistake{Cost: NotOffered, Advice: "put Strands' @tool above it"},
		Moved: []functiontools.MovedImport{
			{From: "strands", To: toolTypes, Names: []string{"ToolResult", "ToolUse", "ToolSpec", "AgentTool"}},
			{From: "strands.tools", To: toolTypes, Names: []string{"ToolContext", "ToolResult", "ToolUse", "ToolSpec"}},
			{From: "strands.types", To: toolTypes, Names: []string{"ToolContext", "ToolResult", "ToolUse", "ToolSpec"}},
			{From: "strands_agents", To: "strands", Names: []string{"tool", "Agent", "ToolContext"}},
			{From: "strands_tools", To: "strands", Names: []string{"tool"}},
		},
	},
	Aliases: true, KeepsEmptyDescription: true,
	Send:       send,
	Result:     readResult,
	Discover:   discover,
	AgentTools: functiontools.AgentTools{Wrappers: []string{"as_tool"}, Lists: takers},
}).Build()

// NotOffered is what comes of giving an agent something that is not a valid tool.
const NotOffered = "Strands only logs a warning, and the model is never offered the tool."

const toolTypes = "strands.types.tools"

// Decorator is @tool.
var Decorator = &functiontools.Form{
	Kind: functiontools.Decorator, Name: "tool",
	// The last two do not have it. A tool that is read all the same gets lint's finding on its import.
	Modules:  []string{"strands", "strands.tools", "strands.tools.decorator", "strands_agents", "strands_tools"},
	Keywords: []string{"name", "description", "inputSchema", "context", "typed_input"},
	Options:  functiontools.Options{Name: "name", Description: "description", Schema: "inputSchema"},

	TakesMethods: true, Docstring: readDocstring, ReadInput: readInput,
}

var takers = []functiontools.Taker{{Name: "Agent", Position: 2}}

func runtime(*spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{
		Packages: []string{Package}, Python: ">=3.10",
		// An Agent with no model makes a Bedrock client, which asks EC2's metadata server for the keys that it lacks.
		Placeholders: []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION"},
		Environment:  map[string]string{"AWS_EC2_METADATA_DISABLED": "true", "OTEL_SDK_DISABLED": "true"},
	}
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := append(s.ReadAll(source), readClasses(s, source)...)
	tools = append(tools, readModules(s, source, tools)...)
	markEdited(source, tools)
	return tools
}

// ContextName gives the parameter that @tool(context=...) fills in, or "" if there is none.
func ContextName(options python.Arguments) (name string, known bool) {
	given, isGiven := options.Get(-1, "context")
	switch given := given.(type) {
	case string:
		return strings.TrimSpace(given), true
	case bool:
		if given {
			return "tool_context", true
		}
		return "", true
	}
	return "", !isGiven && !options.Open
}

// Context recognises the hint of a context.
var Context = functiontools.Injection{Hints: []string{"strands.*ToolContext"}}

// injectContext also hides a ToolContext that is not filled in, since no model could give one. Lint reports that.
func injectContext(r *functiontools.Reading, param *syntax.Param) python.Certainty {
	name, known := ContextName(r.Options)
	if param.Name == name || !known && param.Name == "tool_context" || Context.IsHinted(r.Entry.Scope, param.Annotation) {
		return python.Always
	}
	return python.Maybe
}

func readInput(r *functiontools.Reading) {
	schema := r.Use.Option("inputSchema")
	if schema == nil {
		r.ReadInput()
		return
	}
	r.MarkResolved("input_schema")
	at := r.Use.Site.Node.Range()
	if call, ok := r.Use.Site.Node.(*syntax.Call); ok && call.Keyword("inputSchema") != nil {
		at = call.Keyword("inputSchema").Range()
	}
	readSchema(r, schema, framework.DictKeyLocator(r.Use.Site.Scope(), at))
}

// markEdited marks the tools whose spec is written to, as in search.tool_spec["description"] = text.
func markEdited(source *framework.Source, tools []framework.Tool) {
	edited := map[string]bool{}
	for _, module := range source.Modules {
		framework.WalkWords(module, []string{"tool_spec", "_tool_spec"}, func(node syntax.Node, _ *framework.Site) {
			assign, ok := node.(*syntax.Assign)
			if !ok {
				return
			}
			syntax.WalkAll(assign.Targets, func(target syntax.Node) bool {
				if attribute, ok := target.(*syntax.Attribute); ok && strings.TrimPrefix(attribute.Attr, "_") == "tool_spec" {
					edited[syntax.LastName(attribute.Value)] = true
				}
				return true
			})
		})
	}
	for i, tool := range tools {
		if edited[tool.Symbol[strings.LastIndexByte(tool.Symbol, '.')+1:]] {
			tools[i].MarkUnresolved("description")
			tools[i].MarkUnresolved("input_schema")
		}
	}
}
