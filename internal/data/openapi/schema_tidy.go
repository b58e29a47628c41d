package openapi

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/utils"
)

// form is the kind of value that the library needs for a keyword.
type form int

const (
	unused form = iota
	textForm
	flagForm
	numberForm
	countForm
	boundForm
	listForm
	valueForm
	schemaForm
	schemasForm
	// ownForm is for a keyword that is read without the library.
	ownForm
)

func formOf(keyword string) form {
	switch keyword {
	case "title", "description", "format", "pattern", "contentEncoding", "contentMediaType":
		return textForm
	case "nullable", "x-nullable", "readOnly", "writeOnly", "deprecated", "uniqueItems":
		return flagForm
	case "minimum", "maximum", "multipleOf":
		return numberForm
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties":
		return countForm
	case "exclusiveMinimum", "exclusiveMaximum":
		return boundForm
	case "type", "enum", "required", "examples":
		return listForm
	case "const", "default", "example", "x-example":
		return valueForm
	case "items", "additionalProperties", "unevaluatedProperties":
		return schemaForm
	case "allOf", "oneOf", "anyOf", "prefixItems":
		return schemasForm
	case "properties", "patternProperties", "discriminator", "then", "else", "dependentSchemas", "$dynamicRef":
		return ownForm
	}
	return unused
}

func hasKeywords(node *yaml.Node) bool {
	for key := range members(node) {
		if formOf(key) != unused {
			return true
		}
	}
	return false
}

// tidySchema copies the keywords that the model has, each in the form in which the library reads it.
func (r *reader) tidySchema(node *yaml.Node) (*yaml.Node, error) {
	if err := cmp.Or(r.checkObject(node, "a schema"), r.spend(1), r.spendOn(node)); err != nil {
		return nil, err
	}
	tidy := mapping()
	for key, value := range members(node) {
		// Only these can mean null.
		if isNull(value) && key != "const" && (key != "type" || value.Value != "null") {
			continue
		}
		value, err := r.tidyKeyword(key, value)
		if err != nil {
			return nil, err
		}
		if key == "items" && isSequence(value) {
			key = "prefixItems"
		}
		if value != nil {
			tidy.Content = append(tidy.Content, scalar("!!str", strings.TrimPrefix(key, "x-")), value)
		}
	}
	return tidy, nil
}

func (r *reader) tidyKeyword(key string, value *yaml.Node) (*yaml.Node, error) {
	switch formOf(key) {
	case textForm:
		text, _ := r.follow(value)
		return scalar("!!str", textOf(text)), nil
	case flagForm:
		return tidyFlag(value), nil
	case boundForm:
		if _, isFlag := flagOf(value); isFlag {
			return tidyFlag(value), nil
		}
		return tidyNumber(value), nil
	case numberForm:
		return tidyNumber(value), nil
	case countForm:
		// A bound too large for an int is no bound in practice.
		if count, ok := numberOf(value); ok && count >= 0 && count <= math.MaxInt32 {
			return scalar("!!int", strconv.Itoa(int(count))), nil
		}
	case valueForm:
		return value, nil
	case listForm:
		return r.tidyList(key, value)
	case schemaForm:
		return r.screen(tidySubschema(key, value))
	case schemasForm:
		if list, _ := r.follow(value); isSequence(list) {
			return r.screen(list)
		}
		return r.screen(sequence(items(value)))
	}
	return nil, nil
}

// screen counts the schemas in a keyword's value, and takes from them anything that the library would try to follow.
func (r *reader) screen(value *yaml.Node) (*yaml.Node, error) {
	if err := r.spend(len(items(value))); err != nil {
		return nil, err
	}
	schemas := slices.Clone(items(value))
	for i, schema := range schemas {
		if hasRef, _, _ := utils.IsNodeRefValue(schema); hasRef {
			if err := r.checkObject(schema, "a schema"); err != nil {
				return nil, err
			}
			schemas[i] = without(schema, "$ref")
			r.places[schemas[i]] = r.places[schema]
		}
	}
	if isSequence(value) {
		return sequence(schemas), nil
	}
	return cmp.Or(schemas...), nil
}

func tidyNumber(value *yaml.Node) *yaml.Node {
	if number, ok := numberOf(value); ok {
		return scalar("!!float", strconv.FormatFloat(number, 'g', -1, 64))
	}
	return nil
}

func (r *reader) tidyList(key string, value *yaml.Node) (*yaml.Node, error) {
	list, err := r.follow(value)
	_, isFlag := flagOf(list)
	switch {
	case key == "examples" && !isSequence(list):
		return nil, nil
	case err != nil:
		return nil, err
	case key == "required" && isFlag:
		return nil, nil // It is for the object that has this property.
	case isMapping(list) && key == "type":
		return nil, malformed(`"type"`, list, "the name of a type")
	case isMapping(list) && len(list.Content) > 0:
		return nil, malformed(strconv.Quote(key), list, "a list")
	case isMapping(list):
		return nil, nil
	case isSequence(list):
		return list, r.spendOn(list)
	}
	return sequence([]*yaml.Node{list}), nil
}

func tidySubschema(key string, value *yaml.Node) *yaml.Node {
	_, isFlag := flagOf(value)
	switch {
	case isFlag:
		return tidyFlag(value)
	case isMapping(value):
		return value
	case isSequence(value) && len(value.Content) == 0:
		return nil
	case isSequence(value) && len(value.Content) == 1 && isMapping(value.Content[0]):
		// Authors mean this for every item, not only the first.
		return value.Content[0]
	case isSequence(value) && key == "items":
		return value
	}
	return mapping(scalar("!!str", "type"), value)
}
