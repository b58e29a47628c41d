// Package crewai reads CrewAI's tools: BaseTool classes, @tool functions and Tool objects.
package crewai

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
	"toolkit/spec"
)

const name = "crewai"

// Framework is CrewAI.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: name, Title: "CrewAI", Hosted: true, Markers: []string{"crewai"}, Runtime: runtime, Place: place,
		CleanName:      cleanName,
		DescribeParam:  `give %s a Field(description="...")`,
		DeclareKey:     `add EnvVar(name=%q, description="...") to env_vars`,
		ReservedParams: append([]string{"model_config", "model_fields"}, framework.ReservedByPydantic...),
		Exports:        map[string]string{"BaseTool": "crewai.tools", "tool": "crewai.tools", "EnvVar": "crewai.tools"},
		Older: framework.Older{
			Package: "crewai", Before: "1.9",
			Difference: "a tool is a few lines in the prompt, under its name as written and with no strict schema",
		},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"crewai"}, Siblings: []string{"crewai_tools", "crewai_core", "crewai_cli"},
			Packages: `crewai pydantic pydantic-settings httpx requests openai mcp pyyaml python-dotenv aiofiles chromadb
				click instructor json5 openpyxl pdfplumber pyjwt regex tomli typing-extensions`,
		},
		Delivery: framework.AsPackage("CrewAI", "they give an instance of each tool to Agent(tools=[...])"),
	},
	Forms: []*functiontools.Form{
		decorator,
		constructor("crewai.tools.base_tool", "Tool", docstring.Raw),
		constructor("crewai.tools.structured_tool", "CrewStructuredTool", docstring.Raw),
		constructor("crewai.tools.structured_tool", fromFunction, docstring.Cleaned),
	},
	Mistakes: &functiontools.Mistakes{
		OnMethod: functiontools.Mistake{
			Cost:   "self becomes a parameter that the model is asked for.",
			Advice: "make it a function, or the _run of a BaseTool",
		},
		Called: functiontools.Mistake{Cost: "The call fails with a TypeError.", Advice: "call its run method"},
	},
	KeepsEmptyDescription: true,
	ParamsInDescription:   true,
	Discover:              discover,

	Result: func(r *functiontools.Reading) framework.Result { return r.StatedResult(r.Use.Option("result_schema")) },
}).Build()

const fromFunction = "CrewStructuredTool.from_function"

// modules export BaseTool and tool. The last two no longer do, but what is imported from them is still meant as a tool.
var modules = []string{"crewai.tools", "crewai.tools.base_tool", "crewai", "crewai_tools"}

// decorator is @tool.
var decorator = &functiontools.Form{
	Kind: functiontools.Decorator, Name: "tool", Modules: modules, Positional: []string{"name"},
	Keywords: []string{"result_as_answer", "max_usage_count", "result_schema"},
	Options:  functiontools.Options{Name: "name"}, Docstring: docstring.Raw,
	ReadInput: func(r *functiontools.Reading) {
		setInferred(&r.Tool, r.Entry, framework.Signature(new(hints.Reader), r.Entry, r.Use.Bound, r.Docstring), true)
	},
}

func constructor(module, name string, dialect docstring.Dialect) *functiontools.Form {
	return &functiontools.Form{
		Kind: functiontools.Constructor, Name: name, Modules: []string{module},
		Positional: []string{"func", "name", "description"},
		Options:    functiontools.Options{Function: []string{"func"}, Name: "name", Description: "description"},
		Docstring:  dialect, ReadInput: readObjectInput, Finish: finishObject,
		// Any other is in a factory, whose tools are its callers'.
		Accepts: func(use functiontools.Use) bool {
			return use.Function != nil && !use.Bound || use.Site.Within == nil && use.Option("name") != nil
		},
	}
}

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

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := append(readClasses(source), s.ReadAll(source)...)
	importsBuiltins := len(tools) > 0 && source.Imports("crewai_tools")
	for i := range tools {
		tool := &tools[i]
		tool.ApplyPatches(source)
		// Findings on a name are at the def, where an ignore comment for them stands.
		tool.NameAt = spec.Location{}
		if !slices.Contains(tool.Unresolved, "name") {
			tool.ModelName = cleanName(tool.ModelName)
			if tool.ModelName == "" || tool.ModelName[0] <= '9' {
				tool.Remarkf("CrewAI makes %q of the name %q and then stops the crew; start it with an ASCII letter",
					tool.ModelName, tool.Name)
			}
		}
		if importsBuiltins {
			tool.Recipe = tool.Recipe.With("imports_builtins", true)
		}
	}
	return tools
}

func readObjectInput(r *functiontools.Reading) {
	reader := new(hints.Reader)
	if schema := r.Use.Option("args_schema"); schema != nil {
		r.MarkResolved("input_schema")
		setModel(&r.Tool, reader.Model(r.Use.Site.Scope(), schema))
		return
	}
	if r.Entry == nil {
		setModel(&r.Tool, nil)
		return
	}
	record := framework.Signature(reader, r.Entry, r.Use.Bound, "")
	if r.Use.Form.Name == fromFunction {
		record.Open = false
		setModel(&r.Tool, record)
		return
	}
	// Tool infers its schema from its own _run, which takes only *args and **kwargs.
	r.SetInput(record, false)
	r.Send = send(r.Tool.Tool, &hints.Record{})
}

func finishObject(r *functiontools.Reading) {
	if r.Use.Form.Name == fromFunction {
		r.Description = strings.TrimSpace(python.Dedent(r.Description))
	} else if r.Entry == nil && r.Use.Option("description") == nil && !r.Use.Open {
		r.MarkResolved("description") // Only from_function would look for one in the function.
	}
	if r.Use.Form.Name != "Tool" {
		r.Remark("an Agent refuses a CrewStructuredTool in its tools; " +
			"write it with @tool, or wrap it in Tool.from_langchain(...)")
	}
}

// setModel gives the tool an args_schema. It takes nil for a model that could not be read.
func setModel(tool *framework.Tool, record *hints.Record) {
	record = cmp.Or(record, &hints.Record{Incomplete: true})
	tool.SetInput(record, false)
	tool.Send = send(tool.Tool, record)
}

// setInferred gives the tool the schema that CrewAI infers from a function's signature.
func setInferred(tool *framework.Tool, function *python.Function, signature *hints.Record, prose bool) {
	// With no fields nothing is validated, so **kwargs gets whatever is sent.
	signature.Open = signature.Open && len(signature.Fields) == 0
	tool.SetInput(signature, prose)
	tool.Send = send(tool.Tool, signature)
	if hint := UnresolvableHint(function); hint != "" {
		tool.Send = sendNothing(tool.Tool, hint)
	}
}
