// Package schematext reads a parameter's JSON Schema, and describes it for help and error messages.
package schematext

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"toolkit/spec"
)

// Alternatives lists the members of a union other than null. A schema that is no union is its own only alternative.
func Alternatives(schema spec.Object) (alternatives []spec.Object) {
	if types, several := schema.Get("type").([]any); several {
		for _, name := range types {
			if name != "null" {
				alternatives = append(alternatives, schema.With("type", name))
			}
		}
		return alternatives
	}
	members := unionMembers(schema)
	if members == nil {
		return []spec.Object{schema}
	}
	for _, member := range members {
		if object, ok := member.(spec.Object); ok && object.Text("type") != "null" {
			alternatives = append(alternatives, object)
		}
	}
	return alternatives
}

// unionMembers returns anyOf or oneOf. It is nil if the schema has a type, since those then only add conditions.
func unionMembers(schema spec.Object) []any {
	if schema.Text("type") != "" {
		return nil
	}
	members, _ := schema.Get("anyOf").([]any)
	if members == nil {
		members, _ = schema.Get("oneOf").([]any)
	}
	return members
}

// Required gives the names that an object's schema requires.
func Required(schema spec.Object) map[string]bool {
	list, _ := schema.Get("required").([]any)
	names := make(map[string]bool, len(list))
	for _, item := range list {
		if name, ok := item.(string); ok {
			names[name] = true
		}
	}
	return names
}

// Nullable reports whether the schema names null as an alternative.
func Nullable(schema spec.Object) bool {
	if schema.Get("nullable") == true {
		return true
	}
	types, _ := schema.Get("type").([]any)
	return slices.Contains(types, any("null")) || slices.ContainsFunc(unionMembers(schema), func(member any) bool {
		object, _ := member.(spec.Object)
		return object.Text("type") == "null"
	})
}

// DefaultsToNull reports whether the default is null, as for "x: int = None". Such a parameter accepts null too.
func DefaultsToNull(schema spec.Object) bool {
	value, hasDefault := schema.Lookup("default")
	return hasDefault && value == nil
}

// Enum lists the values of a schema's enum other than null.
func Enum(schema spec.Object) []any {
	values, _ := schema.Get("enum").([]any)
	return slices.DeleteFunc(slices.Clone(values), func(value any) bool { return value == nil })
}

// Choices lists the enum values of a schema and of its items, as they are typed on a command line.
func Choices(schema spec.Object) (choices []string) {
	for _, alternative := range Alternatives(schema) {
		for _, value := range Enum(alternative) {
			choices = append(choices, fmt.Sprint(value))
		}
		if items, ok := alternative.Get("items").(spec.Object); ok {
			choices = append(choices, Choices(items)...)
		}
	}
	return choices
}

// Type is a short name such as "integer", "metric|imperial" or "string...".
func Type(schema spec.Object) string {
	var names []string
	for _, alternative := range Alternatives(schema) {
		name := alternative.Text("type")
		items, _ := alternative.Get("items").(spec.Object)
		switch {
		case alternative.Get("enum") != nil:
			name = strings.Join(Choices(alternative), "|")
		case name == "array":
			name = Type(items) + "..."
		case name == "object" || alternative.Get("$ref") != nil:
			name = "JSON"
		case name == "":
			name = "value"
		case alternative.Text("format") != "":
			name = alternative.Text("format")
		}
		names = append(names, name)
	}
	return strings.Join(slices.Compact(names), "|")
}

// FlagName is the flag for a parameter, with its dashes.
func FlagName(param spec.Param) string {
	words := strings.Trim(param.Name, "_")
	return "--" + strings.Replace(param.Name, words, strings.ReplaceAll(words, "_", "-"), 1)
}

// Flag is a parameter's flag as usage shows it, such as "--days <integer>".
func Flag(param spec.Param) string {
	if Type(param.Schema) == "boolean" {
		return FlagName(param) + "[=false]"
	}
	return fmt.Sprintf("%s <%s>", FlagName(param), Type(param.Schema))
}

var limits = []struct{ keyword, phrase string }{
	{"minimum", "at least %s"}, {"exclusiveMinimum", "more than %s"}, {"maximum", "at most %s"},
	{"exclusiveMaximum", "less than %s"}, {"multipleOf", "a multiple of %s"}, {"minLength", "at least %s characters"},
	{"maxLength", "at most %s characters"}, {"minItems", "at least %s items"}, {"maxItems", "at most %s items"},
	{"pattern", "matching %s"},
}

// Limits describes each of the schema's bounds, as in "at least 1".
func Limits(schema spec.Object) (phrases []string) {
	for _, limit := range limits {
		if value, has := schema.Lookup(limit.keyword); has {
			text, _ := json.Marshal(value)
			phrases = append(phrases, fmt.Sprintf(limit.phrase, text))
		}
	}
	return phrases
}

// Expected completes the sentence "it must be ...".
func Expected(schema spec.Object) string {
	var phrases []string
	for _, alternative := range Alternatives(schema) {
		phrase := map[string]string{
			"string": "a string", "integer": "an integer", "number": "a number", "boolean": "true or false", "null": "null",
			"array": "a list of " + strings.TrimSuffix(Type(alternative), "..."),
		}[alternative.Text("type")]
		if alternative.Get("enum") != nil {
			phrase = "one of " + strings.Join(Choices(alternative), ", ")
		} else if phrase == "" {
			phrase = strings.TrimSpace("a JSON object " + Shape(alternative))
		}
		phrases = append(phrases, phrase)
	}
	expected := strings.Join(phrases, " or ")
	if bounds := Limits(schema); len(bounds) > 0 {
		expected += " (" + strings.Join(bounds, ", ") + ")"
	}
	return expected
}

// Shape sketches the keys of an object, or of a list's objects, with ? after the optional ones.
func Shape(schema spec.Object) string {
	var keys []string
	for _, alternative := range Alternatives(schema) {
		if items, ok := alternative.Get("items").(spec.Object); ok {
			return Shape(items)
		}
		properties, _ := alternative.Get("properties").(spec.Object)
		required := Required(alternative)
		for _, property := range properties {
			inner, _ := property.Value.(spec.Object)
			optional := "?"
			if required[property.Key] {
				optional = ""
			}
			keys = append(keys, fmt.Sprintf("%q%s: %s", property.Key, optional, Type(inner)))
		}
		if len(keys) > 0 {
			return "{" + strings.Join(keys, ", ") + "}"
		}
	}
	return ""
}
