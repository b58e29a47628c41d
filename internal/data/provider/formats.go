package provider

import "toolkit/spec"

// Definition is a tool before it is written in a provider's format.
type Definition struct {
	Name, Description string
	// Schema is nil for a tool that has none.
	Schema spec.Object
	Strict bool
	// Annotations are MCP's hints to a client, such as readOnlyHint.
	Annotations spec.Object
}

func (d Definition) heading() spec.Object {
	heading := spec.Object{{Key: "name", Value: d.Name}}
	if d.Description == "" {
		return heading
	}
	return heading.With("description", d.Description)
}

func (d Definition) schemaOrEmpty() spec.Object {
	if d.Schema == nil {
		return spec.Object{{Key: "type", Value: "object"}, {Key: "properties", Value: spec.Object{}}}
	}
	return d.Schema
}

func formatOpenAI(d Definition) spec.Object {
	function := d.heading()
	if d.Schema != nil {
		function = function.With("parameters", d.Schema)
	}
	if d.Strict {
		function = function.With("strict", true)
	}
	return spec.Object{{Key: "type", Value: "function"}, {Key: "function", Value: function}}
}

func formatAnthropic(d Definition) spec.Object {
	return d.heading().With("input_schema", d.schemaOrEmpty())
}

func formatMCP(d Definition) spec.Object {
	tool := d.heading().With("inputSchema", d.schemaOrEmpty())
	if len(d.Annotations) > 0 {
		return tool.With("annotations", d.Annotations)
	}
	return tool
}
