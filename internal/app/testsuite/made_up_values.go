package testsuite

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

const (
	maxMadeUpDepth  = 5
	maxMadeUpLength = 1000
)

// madeUpArguments gives each required parameter a value that fits its schema.
func madeUpArguments(params []spec.Param) spec.Object {
	arguments := spec.Object{}
	for _, param := range params {
		if param.Required {
			arguments = append(arguments, spec.Member{Key: param.Name, Value: madeUp(param.Name, param.Schema, 0)})
		}
	}
	return arguments
}

func madeUp(name string, schema spec.Object, depth int) any {
	outer := schema
	if alternatives := schematext.Alternatives(schema); len(alternatives) > 0 {
		schema = slices.Concat(alternatives[0], outer)
	}
	for _, keyword := range []string{"const", "default", "examples", "enum"} {
		value := schema.Get(keyword)
		if list, isList := value.([]any); isList && (keyword == "examples" || keyword == "enum") && len(list) > 0 {
			value = list[0]
		}
		if value != nil {
			return value
		}
	}
	switch kind := schema.Text("type"); {
	case kind == "boolean":
		return false
	case kind == "integer" || kind == "number":
		return madeUpNumber(schema, kind == "integer")
	case kind == "array":
		items, _ := schema.Get("items").(spec.Object)
		made := []any{}
		if positions, isTuple := schema.Get("prefixItems").([]any); isTuple {
			for _, position := range positions {
				items, _ = position.(spec.Object)
				made = append(made, madeUp(name, items, depth+1))
			}
		} else if depth < maxMadeUpDepth {
			made = slices.Repeat([]any{madeUp(name, items, depth+1)}, int(min(max(bound(schema, "minItems", 1), 0), 10)))
		}
		return made
	case kind == "object" || schema.Get("$ref") != nil:
		properties, _ := schema.Get("properties").(spec.Object)
		made, required := spec.Object{}, schematext.Required(schema)
		for _, property := range properties {
			inner, _ := property.Value.(spec.Object)
			if required[property.Key] && depth < maxMadeUpDepth {
				made = append(made, spec.Member{Key: property.Key, Value: madeUp(property.Key, inner, depth+1)})
			}
		}
		return made
	}
	return madeUpText(name, schema)
}

func bound(schema spec.Object, keyword string, fallback float64) float64 {
	if number, err := strconv.ParseFloat(fmt.Sprint(schema.Get(keyword)), 64); err == nil {
		return number
	}
	return fallback
}

func madeUpNumber(schema spec.Object, whole bool) json.Number {
	step := bound(schema, "multipleOf", 1)
	above, below := bound(schema, "exclusiveMinimum", math.Inf(-1)), bound(schema, "exclusiveMaximum", math.Inf(1))
	low, high := max(bound(schema, "minimum", above), above), min(bound(schema, "maximum", below), below)
	number := math.Ceil(min(max(1, low), high)/step) * step
	if number <= above {
		number += step
	} else if number >= below || number > high {
		number -= step
	}
	if !whole && (number < low || number > high || number == above || number == below) {
		number = (low + high) / 2
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		number = 1
	}
	return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
}

// madeUpText goes by the format or the name. Its addresses lead nowhere, and its paths stay in the scratch copy.
func madeUpText(name string, schema spec.Object) string {
	text := "example"
	for _, hint := range append(words.Split(name), schema.Text("format")) {
		switch strings.TrimSuffix(hint, "s") {
		case "url", "uri", "link", "website":
			text = "https://example.test/page"
		case "email":
			text = "someone@example.test"
		case "date":
			text = "2024-01-15"
		case "date-time", "datetime":
			text = "2024-01-15T10:30:00Z"
		case "time":
			text = "10:30:00"
		case "uuid":
			text = "123e4567-e89b-42d3-a456-426614174000"
		case "file", "filename", "path":
			text = "example.txt"
		}
	}
	text += strings.Repeat("x", int(max(min(bound(schema, "minLength", 0), maxMadeUpLength)-float64(len(text)), 0)))
	return text[:int(max(min(bound(schema, "maxLength", math.Inf(1)), float64(len(text))), 0))]
}
