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

	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// DecodeJSON reads exactly one value, and keeps the digits of its numbers.
func DecodeJSON(text string) (value any, err error) {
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

// TypeOf gives a schema's JSON type, or "". It reads the type of an unannotated parameter from its default.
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

func isBooleanWord(word string) bool {
	return strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
}

func takesList(schema spec.Object) bool {
	return slices.ContainsFunc(schematext.Alternatives(schema), func(s spec.Object) bool { return TypeOf(s) == "array" })
}

// Typed reads a flag's text as the first alternative of the schema that it fits.
func Typed(schema spec.Object, text string) (any, bool) {
	alternatives := schematext.Alternatives(schema)
	if structured, err := DecodeJSON(text); err == nil {
		_, isList := structured.([]any)
		_, isObject := structured.(map[string]any)
		for _, alternative := range alternatives {
			kind := TypeOf(alternative)
			if kind == "array" && isList || kind == "object" && isObject || kind == "" && (isList || isObject) {
				return structured, true
			}
		}
	}
	// Where several fit, as with int | str, 02134 stays text: the reading that loses nothing wins.
	var lossy any
	for _, alternative := range alternatives {
		value, ok := scalar(alternative, text)
		if number, isWhole := value.(json.Number); ok && (!isWhole || string(number) == text) {
			return value, true
		} else if ok {
			lossy = value
		}
	}
	return lossy, lossy != nil
}

func scalar(schema spec.Object, text string) (any, bool) {
	if choices, ok := schema.Get("enum").([]any); ok {
		i := slices.IndexFunc(choices, func(choice any) bool { return choice != nil && fmt.Sprint(choice) == text })
		if i >= 0 {
			return choices[i], true
		}
		if TypeOf(schema) != "number" {
			return nil, false
		}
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
		item, ok := Typed(items, text)
		return []any{item}, ok
	case "object", "null":
		return nil, false
	}
	return text, true
}
