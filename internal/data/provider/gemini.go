package provider

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

func formatGemini(d Definition) spec.Object {
	schema := schematext.Inline(d.Schema)
	// Gemini refuses an object with no properties.
	if properties, _ := schema.Get("properties").(spec.Object); len(properties) == 0 {
		return d.heading()
	}
	return d.heading().With("parameters", geminiSchema(schema))
}

var (
	// geminiAnnotations are the keywords that any type can have.
	geminiAnnotations = []string{"title", "description", "nullable", "default", "example"}
	// geminiKeywords are the others, by the type that they apply to.
	geminiKeywords = map[string][]string{
		"string":  {"format", "enum", "minLength", "maxLength", "pattern"},
		"integer": {"format", "enum", "minimum", "maximum"},
		"number":  {"format", "enum", "minimum", "maximum"},
		"array":   {"items", "minItems", "maxItems"},
		"object":  {"properties", "required", "minProperties", "maxProperties", "propertyOrdering"},
	}
)

// geminiSchema writes an inlined schema in the subset of OpenAPI that Gemini's "parameters" field takes. What the
// subset has no way to say is left out.
func geminiSchema(schema spec.Object) spec.Object {
	var members []spec.Object
	nullable := false
	for _, alternative := range splitByType(schema) {
		if alternative.Text("type") == "null" {
			nullable = true
		} else {
			members = append(members, geminiAlternative(alternative))
		}
	}
	kept := anyOf(members)
	for _, member := range schema {
		if slices.Contains(geminiAnnotations, member.Key) && member.Value != nil {
			kept = kept.With(member.Key, member.Value)
		}
	}
	if examples, _ := schema.Get("examples").([]any); len(examples) > 0 && examples[0] != nil {
		kept = kept.With("example", examples[0])
	}
	if nullable {
		return kept.With("nullable", true)
	}
	return kept
}

// splitByType takes apart unions, lists of types and mixed choices, so that each schema has one type at most.
func splitByType(schema spec.Object) (alternatives []spec.Object) {
	shared := schema.Without(geminiAnnotations...)
	members, isUnion := schema.Get("anyOf").([]any)
	if !isUnion {
		members, isUnion = schema.Get("oneOf").([]any)
	}
	choices, _ := schema.Get("enum").([]any)
	if only, has := schema.Lookup("const"); has {
		choices = []any{only}
	}
	types, _ := schema.Get("type").([]any)
	switch {
	// Beside properties or items, the members only add conditions.
	case isUnion && schema.Get("properties") == nil && schema.Get("items") == nil:
		for _, member := range members {
			own, _ := member.(spec.Object)
			alternative := shared.Without("anyOf", "oneOf")
			for _, keyword := range own {
				alternative = alternative.With(keyword.Key, keyword.Value)
			}
			parts := splitByType(alternative)
			if description := own.Text("description"); description != "" && len(parts) == 1 {
				parts[0] = parts[0].With("description", description)
			}
			alternatives = append(alternatives, parts...)
		}
	case len(choices) > 0:
		alternatives = splitChoices(shared, choices)
		if slices.Contains(types, any("null")) {
			alternatives = append(alternatives, spec.Object{{Key: "type", Value: "null"}})
		}
	case len(types) > 0:
		for _, name := range []string{"string", "integer", "number", "boolean", "array", "object", "null"} {
			if slices.Contains(types, any(name)) {
				alternatives = append(alternatives, shared.With("type", name))
			}
		}
	default:
		alternatives = []spec.Object{schema}
	}
	return alternatives
}

// splitChoices gives a schema for each type among the choices. Gemini takes every choice as a string, and a number's
// with the format "enum".
func splitChoices(schema spec.Object, choices []any) (alternatives []spec.Object) {
	var types []string
	texts := map[string][]any{}
	for _, choice := range choices {
		name := typeOf(choice)
		if name == "integer" && typeName(schema) == "number" {
			name = "number"
		} else if name == "string" && schema.Text("format") == "enum" && typeName(schema) != "" {
			name = typeName(schema) // It is in Gemini's form already.
		}
		text, isText := choice.(string)
		if !isText {
			text = string(jsondata.Encode(choice))
		}
		if texts[name] == nil {
			types = append(types, name)
		}
		texts[name] = append(texts[name], text)
	}
	for _, name := range types {
		alternative := schema.With("type", name)
		if name == "integer" || name == "number" {
			alternative = alternative.With("format", "enum")
		}
		alternatives = append(alternatives, alternative.With("enum", texts[name]))
	}
	return alternatives
}

// geminiAlternative writes a schema that has one type at most.
func geminiAlternative(schema spec.Object) spec.Object {
	name := typeName(schema)
	if name != "" && schema.Get("type") == nil {
		schema = schema.With("type", name)
	}
	if name == "array" {
		schema = withItems(schema)
	}
	schema = inclusive(schema, "exclusiveMinimum", "minimum", 1)
	schema = inclusive(schema, "exclusiveMaximum", "maximum", -1)
	kept := spec.Object{}
	for _, member := range schema {
		isKept := member.Key == "type" || slices.Contains(geminiAnnotations, member.Key) ||
			slices.Contains(geminiKeywords[name], member.Key)
		if !isKept || member.Value == nil {
			continue
		}
		if member.Key == "properties" {
			properties, _ := member.Value.(spec.Object)
			written := make(spec.Object, len(properties))
			for i, property := range properties {
				own, _ := property.Value.(spec.Object)
				written[i] = spec.Member{Key: property.Key, Value: geminiSchema(own)}
			}
			member.Value = written
		}
		kept = append(kept, member)
	}
	return kept
}

// withItems gives an array its items in Gemini's form. There are no tuples, so an item may be of any place's type.
func withItems(schema spec.Object) spec.Object {
	places, _ := schema.Get("prefixItems").([]any)
	switch items := schema.Get("items").(type) {
	case []any:
		places = items
	case spec.Object:
		if len(items) > 0 {
			places = append(slices.Clip(places), items)
		}
	case bool:
		if !items && schema.Get("maxItems") == nil {
			schema = schema.With("maxItems", len(places))
		}
	}
	var members []spec.Object
	for _, place := range places {
		own, _ := place.(spec.Object)
		members = append(members, geminiSchema(own))
	}
	return schema.With("items", anyOf(members))
}

// inclusive replaces an exclusive bound with the nearest inclusive one. Step is 1 for a minimum and -1 for a maximum.
func inclusive(schema spec.Object, exclusive, keyword string, step int) spec.Object {
	bound := numberOf(schema.Get(exclusive))
	if bound == nil {
		return schema
	}
	value := schema.Get(exclusive)
	if bound.IsInt() && typeName(schema) == "integer" {
		bound.Add(bound, big.NewRat(int64(step), 1))
		value = json.Number(bound.RatString())
	}
	if other := numberOf(schema.Get(keyword)); other != nil && other.Cmp(bound) == step {
		return schema
	}
	return schema.With(keyword, value)
}

// anyOf joins schemas, less their repeats. One alone needs no union.
func anyOf(schemas []spec.Object) spec.Object {
	if len(schemas) == 1 {
		return schemas[0]
	}
	var members []any
	seen := map[string]bool{}
	for _, schema := range schemas {
		if text := string(jsondata.Encode(schema)); !seen[text] {
			seen[text] = true
			members = append(members, schema)
		}
	}
	switch len(members) {
	case 0:
		return spec.Object{}
	case 1:
		return schemas[0]
	}
	return spec.Object{{Key: "anyOf", Value: members}}
}

// typeName gives a schema's type in lower case or, if it names none, the one that its keywords imply.
func typeName(schema spec.Object) string {
	switch {
	case schema.Get("type") != nil:
		return strings.ToLower(schema.Text("type"))
	// A reference that is left after inlining is that of an object that contains itself.
	case schema.Get("properties") != nil || schema.Get("$ref") != nil:
		return "object"
	case schema.Get("items") != nil || schema.Get("prefixItems") != nil:
		return "array"
	}
	return ""
}

func typeOf(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return "string"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case spec.Object:
		return "object"
	}
	if bytes.ContainsAny(jsondata.Encode(value), ".eE") {
		return "number"
	}
	return "integer"
}

// numberOf gives nil for a value that is no number.
func numberOf(value any) *big.Rat {
	if name := typeOf(value); name != "integer" && name != "number" {
		return nil
	}
	number, _ := new(big.Rat).SetString(string(jsondata.Encode(value)))
	return number
}
