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
	Name: name, Title: "OpenManus", Hosted: true,
	Discover: discover, Runtime: runtime, Place: place, Delivery: delivery,
	DescribeParam:  `give %s a "description" in parameters`,
	ReservedParams: []string{"self"},
	Output:         framework.OutputLimit{Limit: 10_000, Cost: "Manus cuts the rest off, and does not tell the model."},
	Exports: map[string]string{
		"BaseTool": "app.tool.base", "ToolResult": "app.tool.base", "ToolError": "app.exceptions",
	},
	Host: framework.Host{
		Pydantic: 2, Impostors: []string{"openmanus"}, Modules: []string{"app", "openmanus"},
		Packages: `pydantic openai tenacity pyyaml loguru numpy datasets fastapi tiktoken html2text gymnasium pillow
			browsergym uvicorn unidiff browser-use googlesearch-python baidusearch duckduckgo-search aiofiles colorama
			playwright docker pytest mcp httpx tomli boto3 requests beautifulsoup4 crawl4ai huggingface-hub setuptools
			typing-extensions`,
	},
}

var contract = &framework.Contract{
	Entry: "execute", Caller: "__call__", Pydantic: 2, Async: python.Always,
	Fields: map[string]string{"name": "str", "description": "str", "parameters": "dict"},
}

// builtins are upstream's own subclasses of BaseTool.
var builtins = []string{
	"SandboxToolsBase", "Bash", "BrowserUseTool", "Crawl4aiTool", "CreateChatCompletion", "PlanningTool",
	"PythonExecute", "StrReplaceEditor", "Terminate", "WebSearch", "AskHuman",
}

var upstream = framework.Family{
	Bases: []python.External{"app.tool.base.BaseTool", "app.tool.BaseTool"},
	Builtin: func(class python.Value) bool {
		dotted, _ := class.(python.External)
		parts := strings.Split(string(dotted), ".")
		return parts[0] == "app" && slices.Contains(builtins, parts[len(parts)-1])
	},
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	// The package called openmanus on PyPI is not upstream's.
	needs := pydeps.Runtime{
		Skipped: []string{"openmanus"}, Environment: map[string]string{"ANONYMIZED_TELEMETRY": "false"},
	}
	if !isTutorial(tool) {
		// Tools count on the application's HTTP clients and PyYAML.
		needs.Packages = []string{"pydantic>=2.10,<3", "requests", "httpx", "pyyaml"}
		needs.Preferred = ">=3.12"
	}
	return needs
}

func place(source *framework.Source, draft framework.Draft) framework.Placement {
	placement := framework.Placement{File: path.Join(draft.Beside, draft.Name+"_tool.py")}
	if len(source.Subclasses(tutorial)) > 0 {
		placement.Notes = []string{
			"The new tool uses upstream's API, not the tutorial's that others here use, so config.yaml was not changed.",
		}
	}
	return placement
}

func discover(source *framework.Source) (tools []framework.Tool) {
	registry := readRegistry(source, ".")
	// A tool's ancestry must name one of these classes.
	if !source.Mentions("BaseTool") && !source.Mentions(builtins...) {
		return nil
	}
	for _, lineage := range source.Subclasses(upstream) {
		construction := source.Construction(lineage.Class, lineage.NeedsArguments("name", "description"))
		if tool, ok := source.ReadClass(name, lineage, contract, construction); ok {
			readParameters(&tool)
			tools = append(tools, tool)
			source.CheckInstances(name, lineage, tool)
		}
	}
	source.CheckMadeClasses(name, upstream)
	inDialect := readTutorialTools(source, registry)
	if len(tools) > 0 && len(inDialect) == 0 && len(registry.entries) > 0 {
		source.Remarks = append(source.Remarks, framework.Remark{
			Rule: TutorialRule, Location: spec.Location{File: registry.file, Line: registry.entries[0].line, Column: 1},
			Message: "upstream OpenManus reads no tools: list; add the tool to the agent's available_tools",
		})
	}
	return append(tools, inDialect...)
}

// readParameters reads the schema that a class has in its parameters field. Without one, no schema is sent.
func readParameters(tool *framework.Tool) {
	parameters := tool.Object.Attribute("parameters")
	tool.MarkUnsettled("input_schema", parameters, true)
	if tool.Object.Method("to_param") != nil {
		tool.Unresolved = []string{"name", "description", "input_schema"}
	}
	if !parameters.IsSet() {
		record := &hints.Record{}
		if tool.Entry != nil {
			record = framework.Signature(new(hints.Reader), tool.Entry, true, "")
		}
		tool.SetInput(record, false)
		tool.Send = func() framework.Sent { return framework.Sent{Name: tool.ModelName, Description: tool.Description} }
		return
	}
	tool.SetWrittenSchema(parameters.Value, framework.Locate(parameters.Scope.Module, parameters.At))
	tool.SetWritten(framework.DictKeyLocator(parameters.Scope, parameters.At))
	tool.Send = framework.AsDeclared(tool.Tool)
	if tool.InputSchema.Get("properties") == nil && tool.InputSchema.Get("type") == nil && len(tool.InputSchema) > 0 {
		tool.Remark(`parameters must be a JSON Schema, as in {"type": "object", "properties": {...}}; ` +
			"this one names no parameter")
	}
}
