package apitools

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/data/openapi"
	"toolkit/internal/data/schematext"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

const (
	// maxSteps bounds the work on one value, whatever its schema.
	maxSteps       = 50_000
	maxSampleDepth = 12
	maxSampleItems = 100
	maxSampleText  = 2000
	// maxAnswerFields is for an answer that is made up. Required fields come on top.
	maxAnswerFields = 12
)

// sampler makes values that fit schemas, for a case's arguments and a mock's answer. It prefers the document's own
// examples.
type sampler struct {
	*shaper
	isAnswer bool
	steps    int
}

// isHidden holds for a property that goes only the other way.
func (s *sampler) isHidden(schema *openapi.Schema) bool {
	first := s.shapes(schema)[0]
	return first.ReadOnly && !s.isAnswer || first.WriteOnly && s.isAnswer
}

// value keeps as much of an example, which may be nil, as fits. It prefers a value that only one member of a union
// takes, which oneOf demands.
func (s *sampler) value(name string, schema *openapi.Schema, example any, depth int) any {
	shapes := s.shapes(schema)
	if len(shapes) == 1 {
		return s.valueOf(name, shapes[0], example, depth, false)
	}
	if i := slices.IndexFunc(shapes, func(each *shape) bool { return example != nil && s.fits(each, example) }); i > 0 {
		shapes = slices.Concat(shapes[i:], shapes[:i])
	}
	first := s.valueOf(name, shapes[0], example, depth, false)
	if s.isAnswer || s.matches(schema, first) == 1 {
		return first
	}
	for _, full := range []bool{false, true} {
		for _, each := range shapes {
			if made := s.valueOf(name, each, nil, depth, full); s.matches(schema, made) == 1 {
				return made
			}
		}
	}
	return first
}

// valueOf gives an object its optional fields too, if full is set.
func (s *sampler) valueOf(name string, each *shape, example any, depth int, full bool) any {
	s.steps++
	examples := slices.Concat([]any{example}, each.Examples, []any{each.Default}, each.Enum)
	if kind := typeOf(each); len(each.Enum) == 0 && (kind == "object" || kind == "array") {
		i := slices.IndexFunc(examples, func(example any) bool { return hasType(example, kind) })
		if kind == "array" {
			items, _ := examples[max(i, 0)].([]any)
			return s.list(name, each, items, depth)
		}
		object, _ := examples[max(i, 0)].(spec.Object)
		return s.object(each, object, depth, full)
	}
	for _, example := range examples {
		if isUsable(example) && s.fits(each, example) {
			return example
		}
	}
	if len(each.Enum) > 0 {
		return each.Enum[0]
	}
	if each.Nullable && typeOf(each) == "" {
		return nil
	}
	return madeUp(name, each)
}

// isUsable leaves out examples that a path or a header cannot carry, and those that look like real credentials.
func isUsable(example any) bool {
	text, isText := example.(string)
	if !isText {
		return example != nil
	}
	return strings.Trim(text, ". ") != "" && len(text) <= maxSampleText && secrets.FindIn(text) == ""
}

func (s *sampler) list(name string, each *shape, example []any, depth int) []any {
	count := max(each.MinItems, len(each.PrefixItems), min(len(example), 2))
	if depth < 3 {
		count = max(count, 1)
	}
	if each.MaxItems != nil {
		count = min(count, *each.MaxItems)
	}
	items := []any{}
	for i := 0; i < min(count, maxSampleItems) && depth < maxSampleDepth && s.steps < maxSteps; i++ {
		var given any
		if i < len(example) {
			given = example[i]
		}
		item := s.value(name, itemSchema(each, i), given, depth+1)
		if each.UniqueItems && hasValue(items, item) {
			item = s.value(name, itemSchema(each, i), another(s.shapes(itemSchema(each, i))[0], item, i), depth+1)
		}
		items = append(items, item)
	}
	return items
}

// another varies an item of a list that takes no repeats.
func another(each *shape, item any, position int) any {
	if len(each.Enum) > 0 {
		return each.Enum[position%len(each.Enum)]
	}
	if text, isText := item.(string); isText {
		return text[:max(len(text)-1, 0)] + strconv.Itoa(position)
	}
	number, _ := item.(json.Number)
	whole, _ := number.Int64()
	return json.Number(strconv.FormatInt(whole+int64(position), 10))
}

func (s *sampler) object(each *shape, example spec.Object, depth int, full bool) spec.Object {
	object := spec.Object{}
	if depth >= maxSampleDepth {
		return object
	}
	// An object with nothing in it would show little.
	least := each.MinProperties
	switch {
	case full:
		least = maxSampleItems
	case s.isAnswer && example == nil && depth <= 2:
		least = maxAnswerFields
	case depth <= 1:
		least = max(least, 1)
	}
	var spare []openapi.Property
	add := func(property openapi.Property) {
		value := s.value(property.Name, property.Schema, example.Get(property.Name), depth+1)
		object = append(object, spec.Member{Key: property.Name, Value: value})
	}
	for _, property := range withUndeclared(each) {
		switch {
		case s.isHidden(property.Schema) || s.steps > maxSteps:
		case slices.Contains(each.Required, property.Name):
			add(property)
		case s.shapes(property.Schema)[0].Deprecated:
		case example.Get(property.Name) != nil:
			add(property)
		case !s.isAnswer || !isTrouble(property.Name):
			spare = append(spare, property)
		}
	}
	for i := 0; i < len(spare) && len(object) < least; i++ {
		add(spare[i])
	}
	if len(each.Properties) == 0 && !each.Closed {
		for _, member := range example {
			if _, isSet := object.Lookup(member.Key); !isSet && member.Value != nil {
				add(openapi.Property{Name: member.Key, Schema: each.Additional})
			}
		}
	}
	for i := len(object); i < min(each.MinProperties, maxSampleItems); i++ {
		add(openapi.Property{Name: "key" + strconv.Itoa(i+1), Schema: each.Additional})
	}
	return object
}

// isTrouble names the optional fields that would make a made-up answer read as a failure, or as one page of many.
func isTrouble(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "error") || strings.Contains(name, "next") || strings.Contains(name, "cursor")
}

func madeUp(name string, each *shape) any {
	bounds := spec.Object{{Key: "format", Value: each.Format}, {Key: "minLength", Value: each.MinLength}}
	if each.MaxLength != nil {
		bounds = bounds.With("maxLength", *each.MaxLength)
	}
	switch typeOf(each) {
	case "boolean":
		return slices.Contains([]string{"ok", "success"}, strings.ToLower(name))
	case "integer", "number":
		for _, b := range numberBounds(each) {
			bounds = bounds.With(b.keyword, b.limit)
		}
		if each.MultipleOf != nil {
			bounds = bounds.With("multipleOf", *each.MultipleOf)
		}
		return schematext.MadeUpNumber(bounds, typeOf(each) == "integer")
	}
	formats := map[string]string{
		"byte": "ZXhhbXBsZQ==", "time": "10:30:00Z", "duration": "P1D", "hostname": "example.test",
		"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "json-pointer": "/example",
	}
	text := cmp.Or(formats[each.Format], schematext.MadeUpText(name, bounds))
	if each.Pattern == "" || textFits(each, text) {
		return text
	}
	for _, repeats := range []int{3, 1, each.MinLength, 8, each.MinLength - 1, each.MinLength / 2} {
		if matching := textMatching(each.Pattern, max(repeats, 1)); matching != "" && textFits(each, matching) {
			return matching
		}
	}
	return text
}
