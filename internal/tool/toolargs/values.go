package toolargs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// DecodeJSON reads exactly one value, and keeps the digits of its numbers.
func DecodeJSON(text string) (value any, err error) {
	if err := bounded.CheckJSON(text, bounded.MaxValues); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more text after the JSON value")
	}
	return value, nil
}

// TypeOf returns a schema's JSON type, or "". An unannotated parameter has the type of its default.
func TypeOf(schema spec.Object) string {
	if schema.Get("$ref") != nil {
		return "object"
	}
	if declared := schema.Text("type"); declared != "" {
		return declared
	}
	switch schema.Get("default").(type) {
	case bool:
		return "boolean"
	case int64, float64, json.Number:
		return "number"
	case []any:
		return "array"
	case spec.Object:
		return "object"
	}
	return ""
}

func isBoolean(schema spec.Object) bool {
	alternatives := schematext.Alternatives(schema)
	return len(alternatives) == 1 && TypeOf(alternatives[0]) == "boolean"
}

// HasType reports whether any alternative of a schema has a JSON type.
func HasType(schema spec.Object, name string) bool {
	return slices.ContainsFunc(schematext.Alternatives(schema), func(s spec.Object) bool { return TypeOf(s) == name })
}

// ParseValue reads a text as the first alternative of the schema that it fits.
func ParseValue(schema spec.Object, text string) (any, bool) {
	decoded, _ := DecodeJSON(text)
	_, isList := decoded.([]any)
	_, isObject := decoded.(map[string]any)
	takesAny := HasType(schema, "")
	if isList && (takesAny || HasType(schema, "array")) || isObject && (takesAny || HasType(schema, "object")) {
		return decoded, true
	}
	// Where several fit, as with int | str, 02134 stays text: the reading that loses nothing wins.
	var lossy any
	for _, alternative := range schematext.Alternatives(schema) {
		value, fits := parseScalar(alternative, text)
		if !fits {
			continue
		}
		if number, isWhole := value.(json.Number); !isWhole || string(number) == text {
			return value, true
		}
		lossy = value
	}
	return lossy, lossy != nil
}

// parseScalar reads a text that is not a JSON list or object. For an array, the text is one item.
func parseScalar(schema spec.Object, text string) (any, bool) {
	for _, choice := range schematext.Enum(schema) {
		if fmt.Sprint(choice) == text {
			return choice, true
		}
	}
	// A number may still be a choice that is written another way, as 1.0 is 1.
	if _, isEnum := schema.Get("enum").([]any); isEnum && TypeOf(schema) != "number" {
		return nil, false
	}
	switch kind := TypeOf(schema); kind {
	case "boolean":
		value, err := strconv.ParseBool(text)
		return value, err == nil
	case "integer", "number":
		if whole, ok := new(big.Int).SetString(text, 10); ok {
			return json.Number(whole.String()), true
		}
		number, err := strconv.ParseFloat(text, 64)
		return number, kind == "number" && err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
	case "array":
		// Text that opens like a JSON list but is not one is a mistake, not an item.
		if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "[") && strings.HasSuffix(trimmed, "]") {
			return nil, false
		}
		items, _ := schema.Get("items").(spec.Object)
		item, ok := ParseValue(items, text)
		return []any{item}, ok
	case "object", "null":
		return nil, false
	}
	return text, true
}
