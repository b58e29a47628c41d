package llamaindex

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// MetadataFields are the arguments of ToolMetadata, in order.
var MetadataFields = []string{"description", "name", "fn_schema", "return_direct"}

// IsMetadata recognises the class ToolMetadata.
func IsMetadata(value python.Value) bool { return framework.IsExport(value, modules, "ToolMetadata") }

// HasMetadata reports whether a tool's arguments include a ToolMetadata.
func HasMetadata(arguments python.Arguments) bool { return metadataIn(arguments) != nil }

func metadataIn(arguments python.Arguments) python.Value {
	use := functiontools.Use{Arguments: arguments}
	if metadata := use.Option("tool_metadata"); metadata != nil {
		return metadata
	}
	return use.Option("metadata")
}

// applyMetadata puts the fields of a ToolMetadata in place of the options, which LlamaIndex then ignores.
func applyMetadata(use functiontools.Use) functiontools.Use {
	metadata := metadataIn(use.Arguments)
	if metadata == nil {
		return use
	}
	fields := python.Arguments{Open: true}
	if callee, call, scope := python.CallOf(metadata); IsMetadata(callee) {
		fields = functiontools.BindArguments(scope, call, MetadataFields...)
	}
	for _, name := range MetadataFields {
		if value, given := fields.Get(-1, name); given || fields.Open {
			use.Set(name, value)
		} else if name == "name" || name == "description" {
			use.Set(name, "")
		} else if use.Option(name) != nil {
			use.Set(name, python.None{})
		}
	}
	return use
}

// engineForm is a tool around a query engine or a retriever. It has the author's name and description, and
// LlamaIndex's own code.
func engineForm(name, parameters string) *functiontools.Form {
	return &functiontools.Form{
		Kind: functiontools.Constructor, Name: name, Modules: modules,
		Positional: strings.Fields(parameters), Keywords: strings.Fields(parameters),
		Options:   functiontools.Options{Name: "name", Description: "description", Schema: "fn_schema"},
		Prepare:   func(use functiontools.Use) functiontools.Use { return applyDefaults(applyMetadata(use)) },
		ReadInput: readSchemaOrText, Finish: (*functiontools.Reading).NameSymbol,
	}
}

// loaderTool indexes what a reader loads. Its parameters are the reader's.
var loaderTool = &functiontools.Form{
	Kind: functiontools.Constructor, Name: "OnDemandLoaderTool.from_defaults",
	Modules: []string{home + ".ondemand_loader_tool"}, Finish: (*functiontools.Reading).NameSymbol,
	Options: functiontools.Options{Name: "name", Description: "description"},
}

// The names that a tool around a query engine or a retriever has by default.
const (
	queryEngineName = "query_engine_tool"
	retrieverName   = "retriever_tool"
)

func applyDefaults(use functiontools.Use) functiontools.Use {
	name, purpose := queryEngineName, "get back a natural language response"
	if strings.HasPrefix(use.Form.Name, "Retriever") {
		name, purpose = retrieverName, "retrieving a set of relevant documents"
	}
	if use.Option("name") == nil && !use.Open {
		use.Set("name", name)
	}
	if use.Option("description") == nil && !use.Open {
		use.Set("description", "Useful for running a natural language query\nagainst a knowledge base and "+purpose+".\n")
	}
	return use
}

func readSchemaOrText(r *functiontools.Reading) {
	if r.Use.Option("fn_schema") == nil {
		readOneText(r)
	} else {
		r.ReadInput()
	}
}

// routers choose among query engines by their descriptions. No model calls what they are given as a tool.
var routers = []functiontools.Taker{
	{Name: "RouterQueryEngine", Keyword: "query_engine_tools", Position: 1},
	{Name: "RouterRetriever", Keyword: "retriever_tools", Position: 1},
	{Name: "RouterQueryEngine.from_defaults", Keyword: "query_engine_tools"},
	{Name: "RouterRetriever.from_defaults", Keyword: "retriever_tools"},
	{Name: "SubQuestionQueryEngine.from_defaults", Keyword: "query_engine_tools"},
}

// OlderAgents take only tool objects, and ended with version 0.12.
var OlderAgents = functiontools.Taker{Name: "from_tools"}

// withoutRoutes leaves out the tools around an engine that no agent is given, if they have no name or go to a router.
func withoutRoutes(s *functiontools.Spec, source *framework.Source, tools []framework.Tool) []framework.Tool {
	offered := callsGivenTo(s, source, append([]functiontools.Taker{OlderAgents}, s.Takers...))
	routed := callsGivenTo(s, source, routers)
	return slices.DeleteFunc(tools, func(tool framework.Tool) bool {
		if tool.Entry != nil || len(tool.Uses) == 0 {
			return false
		}
		_, call, _ := python.CallOf(tool.Uses[0])
		isUnnamed := tool.ModelName == queryEngineName || tool.ModelName == retrieverName
		return !offered[call] && (routed[call] || isUnnamed)
	})
}

// callsGivenTo holds each call whose result is in a list that one of the takers gets.
func callsGivenTo(s *functiontools.Spec, source *framework.Source, takers []functiontools.Taker) map[*syntax.Call]bool {
	calls := map[*syntax.Call]bool{}
	for _, taker := range takers {
		for _, list := range s.Lists(source, taker) {
			items, _ := source.Flatten(list.Items)
			for _, item := range items {
				_, call, _ := python.CallOf(item.Value)
				calls[call] = true
			}
		}
	}
	return calls
}
