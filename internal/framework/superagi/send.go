package superagi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// withoutSchema is the signature of BaseTool.execute, which a tool with no args_schema advertises.
func withoutSchema() *hints.Record {
	text, mapping := &hints.Type{Kind: hints.Scalar, JSON: "string"}, &hints.Type{Kind: hints.Mapping}
	return &hints.Record{Fields: []hints.Field{
		{Name: "tool_input", Type: &hints.Type{Kind: hints.Union, Args: []*hints.Type{text, mapping}}},
		{Name: "kwargs", Type: &hints.Type{Kind: hints.Any}},
	}}
}

// send gives the tool's line in the prompt. Of pydantic's schema, only the properties are in it.
func send(tool *spec.Tool, record *hints.Record) func() framework.Sent {
	return func() framework.Sent {
		w := &writer{}
		record = cmp.Or(record, withoutSchema())
		properties := spec.Object{}
		for _, field := range record.Fields {
			properties = append(properties, spec.Member{Key: field.Name, Value: w.field(field)})
		}
		sent := framework.Sent{
			Name: tool.ModelName, Description: tool.Description, Schema: hints.Typed("object").With("properties", properties),
			Unresolved: w.Unresolved || record.Incomplete,
		}
		sent.Prompt = promptLine(sent)
		if strings.Contains(dumps(properties), `\u`) {
			sent.Dropped = append(sent.Dropped, `text outside ASCII in the parameters is sent as \uXXXX escapes`)
		}
		return sent
	}
}

func promptLine(sent framework.Sent) string {
	properties, _ := sent.Schema.Get("properties").(spec.Object)
	return fmt.Sprintf("1. \"%s\": %s, args json schema: %s", sent.Name, sent.Description, dumps(properties))
}

// writer writes schemas as pydantic 1 does, with its order of keys.
type writer struct{ hints.Budget }

var limitOrder = []string{
	"minLength", "maxLength", "pattern", "exclusiveMinimum", "exclusiveMaximum", "minimum", "maximum", "multipleOf",
}

func (w *writer) field(field hints.Field) spec.Object {
	t := field.Type
	if members, _ := t.Members(); len(members) == 1 {
		t = members[0]
	}
	w.Check(field.Details)
	w.Check(field.Type.Details)
	w.Unresolved = w.Unresolved || field.DefaultUnknown || field.OfText && t.Kind != hints.Scalar
	schema := spec.Object{}
	if title := cmp.Or(field.Title, field.Type.Title); title != "" || t.Kind != hints.Enum {
		schema = schema.With("title", cmp.Or(title, hints.Title(field.Name)))
	}
	titled := len(schema)
	if description := cmp.Or(field.Description, field.Type.Description); description != "" {
		schema = schema.With("description", description)
	}
	if field.Default != nil {
		schema = schema.With("default", field.Default)
	}
	own := w.schema(t)
	limits := slices.Concat(field.Type.Limits, field.Limits)
	slices.SortStableFunc(limits,
		func(a, b spec.Member) int { return slices.Index(limitOrder, a.Key) - slices.Index(limitOrder, b.Key) })
	if t.Kind == hints.Scalar && t.JSON == "string" && len(limits) > 1 && limits[1].Key == "maxLength" {
		limits[0], limits[1] = limits[1], limits[0]
	}
	for _, member := range slices.Concat(hints.Limit(own, limits)[len(own):], field.Type.Extra, field.Extra) {
		schema = schema.With(member.Key, member.Value)
	}
	if own.Get("$ref") != nil {
		if len(schema) == titled && field.Title == "" {
			return own
		}
		return schema.With("allOf", []any{own})
	}
	for _, member := range own {
		schema = schema.With(member.Key, member.Value)
	}
	return schema
}

func (w *writer) schema(t *hints.Type) spec.Object {
	if !w.Admits(t) {
		return spec.Object{}
	}
	switch t.Kind {
	case hints.Scalar:
		return t.ScalarSchema()
	case hints.Tuple:
		schema := hints.Typed("array").With("minItems", len(t.Args)).With("maxItems", len(t.Args))
		return schema.With("items", hints.Schemas(t.Args, w.schema))
	case hints.Union:
		members, _ := t.Members()
		return hints.AnyOf(hints.Schemas(members, w.schema))
	case hints.Literal:
		return literal(t.Choices)
	case hints.Enum, hints.Object:
		return spec.Object{{Key: "$ref", Value: "#/definitions/" + t.Name}}
	}
	return t.BasicSchema(w.schema)
}

// literal has one alternative for each type among the choices.
func literal(choices []any) spec.Object {
	var byType spec.Object
	for _, choice := range choices {
		kind := hints.ChoiceType([]any{choice})
		if choice != nil {
			alike, _ := byType.Get(kind).([]any)
			byType = byType.With(kind, append(alike, choice))
		}
	}
	var alternatives []any
	for _, group := range byType {
		alternatives = append(alternatives, spec.Object{{Key: "enum", Value: group.Value}, {Key: "type", Value: group.Key}})
	}
	return hints.AnyOf(alternatives)
}

// dumps is Python's json.dumps.
func dumps(value any) string {
	var parts []string
	switch v := value.(type) {
	case spec.Object:
		for _, member := range v {
			parts = append(parts, dumps(member.Key)+": "+dumps(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, dumps(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return quote(v)
	case float64:
		return python.Str(v)
	case nil:
		return "null"
	}
	return fmt.Sprint(value)
}

func quote(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if i := strings.IndexRune("\"\\\n\r\t\b\f", rune(unit)); i >= 0 {
			out.WriteString(`\` + `"\nrtbf`[i:i+1])
		} else if unit < ' ' || unit > '~' {
			fmt.Fprintf(&out, `\u%04x`, unit)
		} else {
			out.WriteByte(byte(unit))
		}
	}
	return `"` + out.String() + `"`
}
