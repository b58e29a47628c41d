package present

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"toolkit/internal/data/schematext"
	"toolkit/internal/framework"
	"toolkit/spec"
)

// Providers are the formats that As can write.
var Providers = []string{"openai", "anthropic", "gemini", "mcp"}

// Callable gives a tool that its framework lists in a prompt the name and the whole schema that function calling needs.
func Callable(tool *spec.Tool, sent framework.Sent) framework.Sent {
	if sent.Prompt != "" {
		sent.Name, sent.Schema, sent.Prompt = cmp.Or(LegalName(sent.Name), tool.Symbol), tool.InputSchema, ""
	}
	return sent
}

// MaxName is the longest name that every provider takes.
const MaxName = 64

// LegalName keeps of a name what every provider takes, which may be nothing.
func LegalName(name string) string {
	legal := strings.Join(strings.FieldsFunc(norm.NFKD.String(name), func(r rune) bool {
		return r != '_' && r != '-' && !unicode.IsMark(r) &&
			(r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}), "_")
	legal = strings.Trim(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, legal), "_")
	return legal[:min(len(legal), MaxName)]
}

// As writes the definition for one of the Providers.
func As(provider string, sent framework.Sent) spec.Object {
	schema := sent.Schema
	if schema == nil {
		schema = framework.NoParameters()
	}
	switch provider {
	case "anthropic":
		return heading(sent).With("input_schema", schema)
	case "mcp":
		if len(sent.Annotations) > 0 {
			return heading(sent).With("inputSchema", schema).With("annotations", sent.Annotations)
		}
		return heading(sent).With("inputSchema", schema)
	case "gemini":
		// It refuses an object with no properties.
		if properties, _ := schema.Get("properties").(spec.Object); len(properties) == 0 {
			return heading(sent)
		}
		return heading(sent).With("parameters", forGemini(schema))
	}
	return openAI(sent)
}

func heading(sent framework.Sent) spec.Object {
	definition := spec.Object{{Key: "name", Value: sent.Name}}
	if sent.Description == "" {
		return definition
	}
	return definition.With("description", sent.Description)
}

func openAI(sent framework.Sent) spec.Object {
	function := heading(sent)
	if sent.Schema != nil {
		function = function.With("parameters", sent.Schema)
	}
	if sent.Strict {
		function = function.With("strict", true)
	}
	return spec.Object{{Key: "type", Value: "function"}, {Key: "function", Value: function}}
}

var geminiKeywords = strings.Fields(
	"type format title description nullable default minItems maxItems minLength maxLength " +
		"minProperties maxProperties minimum maximum pattern required")

// forGemini keeps the part of OpenAPI that its "parameters" field takes.
func forGemini(schema spec.Object) spec.Object {
	kept, nullable := spec.Object{}, schematext.Nullable(schema)
	if alternatives := schematext.Alternatives(schema); len(alternatives) > 1 {
		var members []any
		for _, alternative := range alternatives {
			members = append(members, forGemini(alternative))
		}
		kept = kept.With("anyOf", members)
		schema = slices.DeleteFunc(slices.Clone(schema), func(m spec.Member) bool { return m.Key == "type" })
	} else if len(alternatives) == 1 {
		schema = slices.Concat(schema, alternatives[0])
	}
	for _, member := range schema {
		switch inner, _ := member.Value.(spec.Object); {
		case member.Key == "properties":
			properties := spec.Object{}
			for _, property := range inner {
				own, _ := property.Value.(spec.Object)
				properties = append(properties, spec.Member{Key: property.Key, Value: forGemini(own)})
			}
			kept = kept.With("properties", properties)
		case member.Key == "items":
			kept = kept.With("items", forGemini(inner))
		case member.Key == "$ref":
			kept = kept.With("type", "object")
		case member.Key == "const" && schema.Text("const") != "":
			kept = kept.With("enum", []any{member.Value})
		case member.Key == "enum" && schema.Text("type") == "string", slices.Contains(geminiKeywords, member.Key) &&
			member.Value != nil:
			kept = kept.With(member.Key, member.Value)
		}
	}
	if nullable {
		return kept.With("nullable", true)
	}
	return kept
}
