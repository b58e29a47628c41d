// Package present says what a model is sent for a tool: its size, what was lost on the way,
// and the same definition in each provider's format.
package present

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/internal/framework"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// Dropped lists what the author wrote and the model does not get.
func Dropped(tool *spec.Tool, sent framework.Sent) []string {
	dropped := append([]string{}, sent.Dropped...)
	if sent.Name != tool.Name && !slices.Contains(tool.Unresolved, "name") {
		dropped = slices.Insert(dropped, 0, fmt.Sprintf("the name %q becomes %q", tool.Name, sent.Name))
	}
	if sent.Schema == nil {
		if len(tool.Params) > 0 && len(sent.Dropped) == 0 {
			dropped = append(dropped, "every parameter: no schema is sent")
		}
		return dropped
	}
	properties, _ := sent.Schema.Get("properties").(spec.Object)
	required, hasRequired := sent.Schema.Get("required").([]any)
	for _, param := range tool.Params {
		schema, kept := properties.Get(param.Name).(spec.Object)
		if !kept {
			if param.Schema != nil {
				dropped = append(dropped, param.Name+": the whole parameter")
			}
			continue
		}
		losses := losses(param.Schema, withDefinitions(schema, sent.Schema), sent.Description)
		isRequired := slices.Contains(required, any(param.Name))
		if isRequired && !param.Required {
			losses = append(losses, "that it is optional")
		} else if !isRequired && param.Required && hasRequired {
			losses = append(losses, "that it is required")
		}
		if len(losses) > 0 {
			dropped = append(dropped, param.Name+": "+strings.Join(losses, "; "))
		}
	}
	if !hasRequired && slices.ContainsFunc(tool.Params, func(p spec.Param) bool { return p.Required }) {
		dropped = append(dropped, "which parameters are required")
	}
	for _, name := range required {
		if text, _ := name.(string); properties.Get(text) == nil && !reflect.DeepEqual(sent.Schema, tool.InputSchema) {
			dropped = append(dropped, fmt.Sprintf("%s is listed as required, with no property to describe it", text))
		}
	}
	return dropped
}

// withDefinitions replaces each $ref in a parameter's schema with its definition, if the root schema has that.
func withDefinitions(param, root spec.Object) spec.Object {
	definitions, _ := root.Get("$defs").(spec.Object)
	return hints.Rewrite(param, func(_ string, schema spec.Object) (spec.Object, bool) {
		definition, sent := definitions.Get(strings.TrimPrefix(schema.Text("$ref"), "#/$defs/")).(spec.Object)
		if !sent {
			return schema, true
		}
		for _, member := range schema.Without("$ref") {
			definition = definition.With(member.Key, member.Value)
		}
		return definition, false
	})
}

func losses(written, sent spec.Object, toolDescription string) (lost []string) {
	if reflect.DeepEqual(written, sent) {
		return nil
	}
	if losesDescription(written, sent, toolDescription) {
		lost = append(lost, "its description")
	}
	if value := written.Get("default"); value != nil && sent.Get("default") == nil {
		lost = append(lost, "its default")
	}
	if schematext.Nullable(written) && !schematext.Nullable(sent) {
		lost = append(lost, "that it may be null")
	}
	if len(schematext.Limits(written)) > len(schematext.Limits(sent)) && !hasLimitsInside(sent) {
		lost = append(lost, "its limits")
	}
	return append(lost, lostShape(written, sent)...)
}

// LosesDescription reports whether a parameter is sent without any of what its author wrote of it.
func LosesDescription(param spec.Param, sent framework.Sent) bool {
	properties, _ := sent.Schema.Get("properties").(spec.Object)
	schema, kept := properties.Get(param.Name).(spec.Object)
	return kept && schema.Text("description") == "" && losesDescription(param.Schema, schema, sent.Description)
}

func losesDescription(written, sent spec.Object, toolDescription string) bool {
	text := written.Text("description")
	return text != "" && !containsWords(sent.Text("description"), text) && !containsWords(toolDescription, text)
}

func hasLimitsInside(schema spec.Object) bool {
	return slices.ContainsFunc(schematext.Alternatives(schema),
		func(s spec.Object) bool { return len(schematext.Limits(s)) > 0 })
}

// lostShape says what is lost of a type, its choices or its fields. It gives at most one loss.
func lostShape(written, sent spec.Object) []string {
	before, after := schematext.Alternatives(written), schematext.Alternatives(sent)
	if len(before) != 1 || len(after) != 1 {
		if len(after) < len(before) {
			return []string{fmt.Sprintf("its type, %s, which becomes %s", schematext.Type(written), typeName(sent))}
		}
		return nil
	}
	was, is := before[0], after[0]
	wasItems, _ := was.Get("items").(spec.Object)
	isItems, _ := is.Get("items").(spec.Object)
	fields, _ := is.Get("properties").(spec.Object)
	switch {
	case is.Get("$ref") != nil || is.Get("allOf") != nil:
		return []string{"its choices or fields, which become a reference to a definition that is not sent"}
	case was.Get("enum") != nil && is.Get("enum") == nil && is.Get("const") == nil:
		return []string{"its choices"}
	case was.Text("type") != is.Text("type") && was.Text("type") != "":
		return []string{fmt.Sprintf("its type, %s, which becomes %s", was.Text("type"), typeName(is))}
	case was.Text("type") == "object" && len(fields) == 0 && is.Get("additionalProperties") == false:
		return []string{"its keys: the object that is sent allows none"}
	case was.Get("properties") != nil && fields == nil:
		return []string{"its fields"}
	case was.Text("format") != is.Text("format"):
		return []string{"its format, " + was.Text("format")}
	case wasItems != nil && isItems != nil:
		if inner := lostShape(wasItems, isItems); len(inner) > 0 {
			return []string{"of each item, " + inner[0]}
		}
	}
	return nil
}

func typeName(schema spec.Object) string {
	return strings.Replace(schematext.Type(schema), "JSON", "object", 1)
}

func containsWords(text, part string) bool {
	return strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(part), " "))
}
