package schematext

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/spec"
)

const maxMadeUpLength = 1000

// Bound is the number under a keyword, or the fallback.
func Bound(schema spec.Object, keyword string, fallback float64) float64 {
	if number, err := strconv.ParseFloat(fmt.Sprint(schema.Get(keyword)), 64); err == nil {
		return number
	}
	return fallback
}

// MadeUpNumber is 1, or the nearest number that a schema allows.
func MadeUpNumber(schema spec.Object, whole bool) json.Number {
	step := Bound(schema, "multipleOf", 1)
	above, below := Bound(schema, "exclusiveMinimum", math.Inf(-1)), Bound(schema, "exclusiveMaximum", math.Inf(1))
	low, high := max(Bound(schema, "minimum", above), above), min(Bound(schema, "maximum", below), below)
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

// MadeUpText goes by the format or the name. Its addresses lead nowhere, and its paths stay in the scratch copy.
func MadeUpText(name string, schema spec.Object) string {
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
	text += strings.Repeat("x", int(max(min(Bound(schema, "minLength", 0), maxMadeUpLength)-float64(len(text)), 0)))
	return text[:int(max(min(Bound(schema, "maxLength", math.Inf(1)), float64(len(text))), 0))]
}
