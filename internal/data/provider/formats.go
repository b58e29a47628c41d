package provider

import (
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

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

func formatGemini(d Definition) spec.Object {
	// Gemini refuses an object with no properties.
	if properties, _ := d.Schema.Get("properties").(spec.Object); len(properties) == 0 {
		return d.heading()
	}
	return d.heading().With("parameters", geminiSchema(d.Schema))
}

var geminiKeywords = []string{
	"type", "format", "title", "description", "nullable", "default", "minItems", "maxItems", "minLength", "maxLength",
	"minProperties", "maxProperties", "minimum", "maximum", "pattern", "required",
}

// geminiSchema keeps the subset of OpenAPI that Gemini's "parameters" field takes.
func geminiSchema(schema spec.Object) spec.Object {
	kept := spec.Object{}
	nullable := schematext.Nullable(schema)
	if alternatives := schematext.Alternatives(schema); len(alternatives) > 1 {
		var members []any
		for _, alternative := range alternatives {
			members = append(members, geminiSchema(alternative))
		}
		kept = kept.With("anyOf", members)
		schema = schema.Without("type")
	} else if len(alternatives) == 1 {
		schema = slices.Concat(schema, alternatives[0])
	}
	for _, member := range schema {
		inner, _ := member.Value.(spec.Object)
		switch {
		case member.Key == "properties":
			properties := spec.Object{}
			for _, property := range inner {
				own, _ := property.Value.(spec.Object)
				properties = append(properties, spec.Member{Key: property.Key, Value: geminiSchema(own)})
			}
			kept = kept.With("properties", properties)
		case member.Key == "items":
			kept = kept.With("items", geminiSchema(inner))
		case member.Key == "$ref":
			kept = kept.With("type", "object")
		case member.Key == "const" && schema.Text("const") != "":
			kept = kept.With("enum", []any{member.Value})
		case member.Key == "enum" && schema.Text("type") == "string",
			slices.Contains(geminiKeywords, member.Key) && member.Value != nil:
			kept = kept.With(member.Key, member.Value)
		}
	}
	if nullable {
		return kept.With("nullable", true)
	}
	return kept
}
