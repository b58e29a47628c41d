package form

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// validate parses and checks the field's input. A missing value is not a problem here; errorText adds that.
func (f *field) validate(tool *spec.Tool) {
	typed := f.editor.Text()
	f.value, f.given, f.problem = nil, true, ""
	switch {
	case f.exact != nil:
		f.value = *f.exact
	case f.hasOptions() || typed == "" || f.kind != textField && strings.TrimSpace(typed) == "":
		f.given = false
	default:
		f.value, f.problem = f.parse(typed)
	}
	// Any text fits a bare string, and checking a long one on each key would be slow.
	_, isText := f.value.(string)
	if f.given && f.problem == "" && (!isText || !f.takesAnyText()) {
		f.problem = strings.TrimPrefix(toolargs.Problem(tool, f.Param, f.value), f.Name+" ")
	}
	if f.problem != "" && f.editor.Hidden {
		f.problem = "must be " + schematext.Expected(f.Schema)
	}
}

func (f *field) takesAnyText() bool {
	isBareString := func(schema spec.Object) bool {
		return schema.Text("type") == "string" && schema.Get("enum") == nil && len(schematext.Limits(schema)) == 0
	}
	return f.kind == textField && len(schematext.Limits(f.Schema)) == 0 &&
		slices.ContainsFunc(schematext.Alternatives(f.Schema), isBareString)
}

func (f *field) parse(typed string) (value any, problem string) {
	if f.kind != textField {
		typed = strings.TrimSpace(typed)
	}
	structured, isJSON := jsondata.Decode([]byte(typed))
	switch {
	case f.kind == jsonField || f.kind == listField && strings.HasPrefix(typed, "["):
		if !isJSON {
			return nil, fmt.Sprint("is not JSON: ", json.Unmarshal([]byte(typed), new(any)))
		}
		return structured, ""
	case f.kind == listField:
		return f.parseItems(typed)
	case f.kind == numberField && typed == "null":
		return nil, ""
	}
	value, fits := toolargs.ParseValue(f.Schema, typed)
	if !fits {
		return nil, "must be " + schematext.Expected(f.Schema)
	}
	switch value.(type) {
	case string:
		return value, ""
	case map[string]any:
		return structured, "" // This has the keys in their order.
	}
	// The round trip gives the value the types that it has when read from the history.
	value, _ = jsondata.Decode(jsondata.Encode(value))
	return value, ""
}

// parseItems reads a list with one item on each line, or else with commas.
func (f *field) parseItems(typed string) (any, string) {
	separator, items := ",", []any{}
	if strings.Contains(typed, "\n") {
		separator = "\n"
	}
	schema, _ := schematext.Alternatives(f.Schema)[0].Get("items").(spec.Object)
	for part := range strings.SplitSeq(typed, separator) {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		item, fits := toolargs.ParseValue(schema, part)
		if !fits {
			return nil, fmt.Sprintf("each item must be %s, not %.40q", schematext.Expected(schema), part)
		}
		items = append(items, item)
	}
	return items, ""
}
