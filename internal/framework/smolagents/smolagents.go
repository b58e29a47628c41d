// Package smolagents reads the tools of Hugging Face's smolagents: @tool functions and Tool classes.
package smolagents

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Framework is smolagents.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "smolagents", Title: "smolagents", Hosted: true, Markers: []string{"smolagents"}, Runtime: runtime,
		DescribeParam:  `describe it in the docstring, under Args:, as "%s: ..."`,
		ReservedTools:  []string{"tool", "final_answer"},
		ReservedParams: []string{"self", "sanitize_inputs_outputs"},
		Exports:        map[string]string{"Tool": "smolagents", "tool": "smolagents"},
		Older: framework.Older{
			Package: "smolagents", Before: "1.20", Difference: "a bare list is sent as an object",
		},
		Host: framework.Host{
			Modules:  []string{"smolagents"},
			Packages: "smolagents huggingface-hub requests rich jinja2 pillow python-dotenv pyyaml tqdm",
		},
		Delivery: framework.AsPackage("smolagents", "they give the tools to CodeAgent(tools=[...], model=model)"),
	},
	Forms: []*functiontools.Form{Decorator},
	Classes: []*functiontools.ClassForm{{
		Family: Family,
		Contract: &framework.Contract{
			Entry: "forward", Caller: "__call__", Async: python.Never, ChecksEntry: true,
			Fields: map[string]string{"name": "str", "description": "str", "inputs": "dict", "output_type": "str"},
		},
		Form: &functiontools.Form{ReadInput: readInputs},
	}},
	Send:     send,
	Result:   readResult,
	Discover: discover,
	AgentTools: functiontools.AgentTools{Lists: []functiontools.Taker{
		{Name: "CodeAgent", Keyword: "managed_agents", Position: -1},
		{Name: "ToolCallingAgent", Keyword: "managed_agents", Position: -1},
	}},
}).Build()

var modules = []string{"smolagents", "smolagents.tools"}

// Decorator is @tool, which takes no arguments.
var Decorator = &functiontools.Form{
	Kind: functiontools.Decorator, Name: "tool", Modules: modules, Docstring: ParseDocstring, Finish: addChoices,
}

// Family is Tool and its subclasses, among them the ready-made tools.
var Family = framework.Family{
	Bases: framework.Exports(modules, "Tool"), Builtin: framework.NamedLike("smolagents.*Tool"),
	IgnoresArguments: true,
}

func runtime(*spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{
		Packages: []string{"smolagents"}, Python: ">=3.10", Placeholders: []string{"HF_TOKEN", "OPENAI_API_KEY"},
		// LiteLLMModel imports litellm, which would download its list of prices.
		Environment: map[string]string{"HF_HUB_DISABLE_TELEMETRY": "1"},
	}
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := s.ReadAll(source)
	// A CodeAgent lists its tools in the prompt, so no provider checks their schemas.
	prompted := len(Agents(source, "CodeAgent")) > 0 && len(Agents(source, "ToolCallingAgent")) == 0
	for i := range tools {
		tools[i].ApplyPatches(source)
		tools[i].Prompted = prompted
	}
	return tools
}

// Agents lists the places that construct one of smolagents' classes of agent.
func Agents(source *framework.Source, class string) []*framework.Site {
	return source.Calls(class, func(callee python.Value) bool {
		return framework.IsExport(callee, []string{"smolagents", "smolagents.agents"}, class)
	})
}
