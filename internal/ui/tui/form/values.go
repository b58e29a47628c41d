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

// check works out the value. A missing one is the form's to mention, once a call is tried.
func (f *field) check(tool *spec.Tool) {
	typed := f.editor.Text()
	f.value, f.given, f.problem = nil, true, ""
	switch {
	case f.held != nil:
		f.value = *f.held
	case f.isPicked() || typed == "" || f.kind != text && strings.TrimSpace(typed) == "":
		f.given = false
	default:
		f.value, f.problem = f.parse(typed)
	}
	// Any text fits a bare string, and checking a long one on each key would be slow.
	if _, isText := f.value.(string); f.given && f.problem == "" && (!isText || !f.takesAnyText()) {
		f.problem = strings.TrimPrefix(toolargs.Problem(tool, f.Param, f.value), f.Name+" ")
	}
	if f.problem != "" && f.editor.Hidden {
		f.problem = "must be " + schematext.Expected(f.Schema)
	}
}

func (f *field) takesAnyText() bool {
	return len(schematext.Limits(f.Schema)) == 0 && slices.ContainsFunc(schematext.Alternatives(f.Schema),
		func(schema spec.Object) bool {
			return f.kind == text && schema.Text("type") == "string" && schema.Get("enum") == nil &&
				len(schematext.Limits(schema)) == 0
		})
}

func (f *field) parse(typed string) (value any, problem string) {
	if f.kind != text {
		typed = strings.TrimSpace(typed)
	}
	structured, isJSON := jsondata.Decode([]byte(typed))
	switch {
	case f.kind == structure || f.kind == list && strings.HasPrefix(typed, "["):
		if !isJSON {
			return nil, fmt.Sprint("is not JSON: ", json.Unmarshal([]byte(typed), new(any)))
		}
		return structured, ""
	case f.kind == list:
		return f.parseItems(typed)
	case f.kind == number && typed == "null":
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
	// Every value has the types that a stored one has.
	value, _ = jsondata.Decode(jsondata.Encode(value))
	return value, ""
}

func (f *field) parseItems(typed string) (any, string) {
	separator, items := ",", []any{}
	if strings.Contains(typed, "\n") {
		separator = "\n"
	}
	schema, _ := schematext.Alternatives(f.Schema)[0].Get("items").(spec.Object)
	for part := range strings.SplitSeq(typed, separator) {
		if part = strings.TrimSpace(part); part == "" {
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
