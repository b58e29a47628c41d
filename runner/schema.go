package runner

import (
	"bytes"
	"encoding/json"
	"slices"

	"toolkit/internal/framework"
	"toolkit/spec"
)

// withSchema returns a copy of the tool that has the schema that its framework gave.
func withSchema(tool *spec.Tool, text json.RawMessage) *spec.Tool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	schema, _ := decodeInOrder(decoder).(spec.Object)
	resolved := *tool
	resolved.Unresolved = slices.DeleteFunc(slices.Clone(tool.Unresolved), func(field string) bool { return field == "input_schema" })
	(&framework.Tool{Tool: &resolved}).SetSchema(schema, tool.Location)
	return &resolved
}

// decodeInOrder reads JSON that is known to be valid.
func decodeInOrder(decoder *json.Decoder) any {
	token, _ := decoder.Token()
	switch token {
	case json.Delim('{'):
		object := spec.Object{}
		for decoder.More() {
			key, _ := decodeInOrder(decoder).(string)
			object = append(object, spec.Member{Key: key, Value: decodeInOrder(decoder)})
		}
		_, _ = decoder.Token()
		return object
	case json.Delim('['):
		items := []any{}
		for decoder.More() {
			items = append(items, decodeInOrder(decoder))
		}
		_, _ = decoder.Token()
		return items
	}
	return token
}
