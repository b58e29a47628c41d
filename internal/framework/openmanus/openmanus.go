// Package openmanus reads OpenManus's tools, and the dialect that a tutorial teaches in their place.
package openmanus

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

const name = "openmanus"

// Framework is OpenManus.
var Framework = framework.Framework{
	Hosted: true,
	Name:   name, Title: "OpenManus", Discover: discover, Runtime: runtime, Place: place, Delivery: delivery,
	DescribeParam:  `give %s a "description" in parameters`,
	ReservedParams: []string{"self"},
	Output:         framework.OutputLimit{Limit: 10_000, Cost: "Manus cuts the rest off, and does not tell the model."},
	Exports: map[string]string{
		"BaseTool": "app.tool.base", "ToolResult": "app.tool.base", "ToolError": "app.exceptions",
	},
	Host: framework.Host{Pydantic: 2, Impostors: []string{"openmanus"}, Modules: []string{"app", "openmanus"},
		Packages: `pydantic openai tenacity pyyaml loguru numpy datasets fastapi
		tiktoken html2text gymnasium pillow browsergym uvicorn unidiff browser-use googlesearch-python baidusearch duckduckgo-search aiofiles colorama
		playwright docker pytest mcp httpx tomli boto3 requests beautifulsoup4 crawl4ai huggingface-hub setuptools typing-extensions`},
}

var contract = &framework.Contract{
	Entry: "execute", Caller: "__call__", Pydantic: 2, Async: python.Always,
	Fields: map[string]string{"name": "str", "description": "str", "parameters": "dict"},
}

var upstream = framework.Family{
	Bases: []python.External{"app.tool.base.BaseTool", "app.tool.BaseTool"},
	Builtin: func(class python.External) bool {
		return slices.ContainsFunc([]string{
			"SandboxToolsBase", "Bash", "BrowserUseTool", "Crawl4aiTool", "CreateChatCompletion", "PlanningTool",
			"PythonExecute", "StrReplaceEditor", "Terminate", "WebSearch", "AskHuman",
		}, func(short string) bool {
			return strings.HasPrefix(string(class), "app.") && strings.HasSuffix(string(class), "."+short)
		})
	},
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	// The package called openmanus on PyPI is not upstream's.
	needs := pydeps.Runtime{
		Skipped: []string{"openmanus"}, Environment: map[string]string{"ANONYMIZED_TELEMETRY": "false"},
	}
	if tool.Recipe.Get("tutorial") != true {
		// Tools count on the application's HTTP clients and PyYAML.
		needs.Packages, needs.Preferred = []string{"pydantic>=2.10,<3", "requests", "httpx", "pyyaml"}, ">=3.12"
	}
	return needs
}

func place(source *framework.Source, draft framework.Draft) framework.Placement {
	placement := framework.Placement{File: path.Join(draft.Beside, draft.Name+"_tool.py")}
	if len(source.Derived(tutorial)) > 0 {
		placement.Notes = []string{
			"The new tool uses upstream's API, not the tutorial's that others here use, so config.yaml was not changed.",
		}
	}
	return placement
}

func discover(source *framework.Source) (tools []framework.Tool) {
	registry := readRegistry(source, ".")
	if !source.Mentions("BaseTool", "app.tool", "app.daytona") {
		return nil
	}
	for _, lineage := range source.Derived(upstream) {
		construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
		object, entry := lineage.Construct(construction.Arguments), lineage.Method("execute")
		if !object.IsBase(entry) {
			tool := readUpstream(object, entry)
			object.LeaveToCaller(source, &tool)
			construction.Apply(&tool)
			tools = append(tools, tool)
		}
	}
	inDialect := readTutorialTools(source, registry)
	if len(tools) > 0 && len(inDialect) == 0 && len(registry.entries) > 0 {
		source.Remarks = append(source.Remarks, framework.Remark{
			Rule: TutorialRule, Location: spec.Location{File: registry.file, Line: registry.entries[0].line, Column: 1},
			Message: "upstream OpenManus reads no tools: list; add the tool to the agent's available_tools",
		})
	}
	return append(tools, inDialect...)
}

func readUpstream(object *framework.Object, entry *python.Function) framework.Tool {
	tool := object.Tool(name, entry)
	tool.Contract = contract
	parameters := object.Attribute("parameters")
	tool.Settle("input_schema", parameters, true)
	if object.Method("to_param") != nil {
		tool.Unresolved = []string{"name", "description", "input_schema"}
	}
	tool.Send = framework.AsDeclared(tool.Tool)
	if !parameters.Missing && parameters.Value != (python.None{}) {
		tool.SetWrittenSchema(parameters.Value, framework.Locate(parameters.Scope.Module, parameters.At))
		tool.SetWritten(framework.Display(parameters.Scope, parameters.At))
		if tool.InputSchema.Get("properties") == nil && tool.InputSchema.Get("type") == nil && len(tool.InputSchema) > 0 {
			tool.Remark(
				`parameters must be a JSON Schema, as in {"type": "object", "properties": {...}}; this one names no parameter`)
		}
		return tool
	}
	record := &hints.Record{}
	if entry != nil {
		record = framework.Signature(new(hints.Reader), entry, true, "")
	}
	tool.SetInput(record, false)
	tool.Send = func() framework.Sent { return framework.Sent{Name: tool.ModelName, Description: tool.Description} }
	return tool
}
