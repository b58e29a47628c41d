package apitools

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/openapi"
	"toolkit/spec"
)

// This file judges a document's examples, since many do not fit their own schemas.

// typeOfValue calls a number an integer only if it is written as one.
func typeOfValue(value any) string {
	switch v := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") {
			return "number"
		}
		return "integer"
	case []any:
		return "array"
	case spec.Object:
		return "object"
	}
	return "null"
}

func hasType(value any, types ...string) bool {
	own := typeOfValue(value)
	return slices.Contains(types, own) || own == "integer" && slices.Contains(types, "number")
}

// matches counts the shapes of a schema that a value fits.
func (s *sampler) matches(schema *openapi.Schema, value any) (count int) {
	for _, each := range s.shapes(schema) {
		if s.fits(each, value) {
			count++
		}
	}
	return count
}

func (s *sampler) fits(each *shape, value any) bool {
	s.steps++
	switch {
	case s.steps > maxSteps:
		return false
	case value == nil:
		return each.Nullable
	case typeOf(each) != "" && !hasType(value, typeOf(each)):
		return false
	case len(each.Enum) > 0:
		return hasValue(each.Enum, value)
	}
	switch v := value.(type) {
	case string:
		return textFits(each, v)
	case json.Number:
		return numberFits(each, v)
	case []any:
		return s.listFits(each, v)
	case spec.Object:
		return s.objectFits(each, v)
	}
	return true
}

func isWithin(length, least int, most *int) bool {
	return length >= least && (most == nil || length <= *most)
}

func textFits(each *shape, text string) bool {
	if !isWithin(utf8.RuneCountInString(text), each.MinLength, each.MaxLength) || !hasFormat(text, each.Format) {
		return false
	}
	pattern, err := regexp.Compile(goPattern(each.Pattern))
	return err != nil || pattern.MatchString(text)
}

func hasFormat(text, format string) bool {
	var err error
	switch format {
	case "date":
		_, err = time.Parse(time.DateOnly, text)
	case "date-time":
		_, err = time.Parse(time.RFC3339, text)
	case "time":
		_, err = time.Parse("15:04:05Z07:00", text)
	case "byte":
		_, err = base64.StdEncoding.DecodeString(text)
	case "email":
		address, err := mail.ParseAddress(text)
		return err == nil && address.Address == text
	case "ipv4", "ipv6":
		address, err := netip.ParseAddr(text)
		return err == nil && address.Is4() == (format == "ipv4")
	case "uri", "url":
		address, err := url.Parse(text)
		return err == nil && address.IsAbs() && !strings.ContainsAny(text, " {}<>")
	case "uuid":
		return len(text) == 36 && strings.Count(text, "-") == 4 && strings.Trim(text, "-0123456789abcdefABCDEF") == ""
	}
	return err == nil
}

func numberFits(each *shape, text json.Number) bool {
	number, err := text.Float64()
	tooLow := each.Minimum != nil && (number < *each.Minimum || each.ExclusiveMinimum && number == *each.Minimum)
	tooHigh := each.Maximum != nil && (number > *each.Maximum || each.ExclusiveMaximum && number == *each.Maximum)
	offStep := each.MultipleOf != nil && math.Mod(number, *each.MultipleOf) != 0
	overflows := each.Format == "int32" && math.Abs(number) > math.MaxInt32
	return err == nil && !tooLow && !tooHigh && !offStep && !overflows
}

func (s *sampler) listFits(each *shape, items []any) bool {
	for i, item := range items {
		isRepeat := each.UniqueItems && slices.ContainsFunc(items[:i], func(v any) bool { return jsondata.Equal(v, item) })
		if isRepeat || s.matches(itemSchema(each, i), item) == 0 {
			return false
		}
	}
	return isWithin(len(items), each.MinItems, each.MaxItems)
}

func itemSchema(list *shape, position int) *openapi.Schema {
	if position < len(list.PrefixItems) {
		return list.PrefixItems[position]
	}
	return list.Items
}

func (s *sampler) objectFits(each *shape, object spec.Object) bool {
	for _, name := range each.Required {
		if _, isGiven := object.Lookup(name); !isGiven && !s.isHidden(propertyOf(each, name)) {
			return false
		}
	}
	for _, member := range object {
		schema := propertyOf(each, member.Key)
		if schema == nil && each.Closed {
			return false
		}
		if schema == nil {
			schema = each.Additional
		}
		if schema != nil && s.matches(schema, member.Value) == 0 {
			return false
		}
	}
	return len(object) >= each.MinProperties
}
