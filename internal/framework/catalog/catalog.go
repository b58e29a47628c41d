// Package catalog is the one list of frameworks.
package catalog

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/agentica"
	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/framework/crewai"
	"toolkit/internal/framework/googleadk"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/framework/openaiagents"
	"toolkit/internal/framework/openmanus"
	"toolkit/internal/framework/plain"
	"toolkit/internal/framework/pydanticai"
	"toolkit/internal/framework/smolagents"
	"toolkit/internal/framework/strands"
	"toolkit/internal/framework/superagi"
	"toolkit/spec"
)

// Default is the framework of a toolkit that names none.
var Default = &plain.Framework

// All starts with the default.
var All = []*framework.Framework{
	Default, &superagi.Framework, &crewai.Framework, &openmanus.Framework, &agentica.Framework, &mcp.Framework,
	&langchain.Framework, &pydanticai.Framework, &openaiagents.Framework, &googleadk.Framework, &claudeagent.Framework,
	&llamaindex.Framework, &strands.Framework, &smolagents.Framework,
}

// Names lists the frameworks as flags and files name them.
func Names() (names []string) {
	for _, f := range All {
		names = append(names, f.Name)
	}
	return names
}

// Find returns the framework with a name, or nil. The name "" stands for the default.
func Find(name string) *framework.Framework {
	for _, f := range All {
		if f.Name == name || name == "" {
			return f
		}
	}
	return nil
}

// Of returns the framework of a tool that was read from source.
func Of(tool *spec.Tool) *framework.Framework { return Find(tool.Framework) }

// InDiscoveryOrder puts plain functions last, since that reader takes any function in a list called tools.
func InDiscoveryOrder() []*framework.Framework { return slices.Concat(All[1:], All[:1]) }

// NeedsRuntimeSchema reports whether a tool must be built before its schema is known.
func NeedsRuntimeSchema(tool framework.Tool) bool {
	isOverridden := tool.Init != nil && slices.Contains(tool.Overridable, "input_schema")
	return Of(tool.Tool).Hosted && (slices.Contains(tool.Unresolved, "input_schema") || isOverridden)
}

// UsedBy lists the frameworks of some tools.
func UsedBy(tools []*spec.Tool) []*framework.Framework {
	return slices.DeleteFunc(slices.Clone(All), func(f *framework.Framework) bool {
		return !slices.ContainsFunc(tools, func(tool *spec.Tool) bool { return tool.Framework == f.Name })
	})
}

// NeedsDescribing reports whether a tool must be built before it can be offered to a model.
func NeedsDescribing(tool framework.Tool) bool {
	return NeedsRuntimeSchema(tool) || slices.Contains(tool.Unresolved, "name") ||
		slices.Contains(tool.Unresolved, "description")
}
