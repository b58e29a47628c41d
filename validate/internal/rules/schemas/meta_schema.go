package schemas

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// shape is the kind of value that the meta-schema of JSON Schema 2020-12 gives a keyword. That meta-schema is a flat
// list of keywords, so it is written out here: a validator would add to start-up, and report a failed anyOf in place of
// the mistake. A test holds this to Python's jsonschema.
type shape int

const (
	anyValue shape = iota
	oneSchema
	schemaList
	schemaMap
	dependencyMap
	typeNames
	nameList
	nameListMap
	anyText
	anchorText
	idText
	anyNumber
	positiveNumber
	wholeNumber
	flag
	flagMap
	anyList
)

func shapeOf(keyword string) shape {
	switch keyword {
	case "items", "contains", "additionalProperties", "propertyNames", "if", "then", "else", "not", "unevaluatedItems",
		"unevaluatedProperties", "contentSchema":
		return oneSchema
	case "prefixItems", "allOf", "anyOf", "oneOf":
		return schemaList
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
		return schemaMap
	case "dependencies":
		return dependencyMap
	case "type":
		return typeNames
	case "required":
		return nameList
	case "dependentRequired":
		return nameListMap
	case "title", "description", "format", "pattern", "contentEncoding", "contentMediaType", "$schema", "$ref",
		"$dynamicRef", "$recursiveRef", "$comment":
		return anyText
	case "$anchor", "$dynamicAnchor", "$recursiveAnchor":
		return anchorText
	case "$id":
		return idText
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return anyNumber
	case "multipleOf":
		return positiveNumber
	case "minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties":
		return wholeNumber
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		return flag
	case "$vocabulary":
		return flagMap
	case "enum", "examples":
		return anyList
	}
	return anyValue
}

// metaSchemaProblem checks the value of one keyword, but not the keywords of the schemas inside it.
func metaSchemaProblem(member spec.Member) *problem {
	value := member.Value
	text, isText := value.(string)
	list, isList := value.([]any)
	n, isNumber := number(value)
	mustBe := func(ok bool, what string) *problem {
		if ok {
			return nil
		}
		return &problem{text: member.Key + " is " + quoted(value), advice: "make it " + what}
	}
	switch shapeOf(member.Key) {
	case oneSchema:
		return mustBe(isSchema(value), `a schema, as in {"type": "string"}`)
	case schemaList:
		if i := slices.IndexFunc(list, func(item any) bool { return !isSchema(item) }); i >= 0 {
			return &problem{
				text:   fmt.Sprintf("%s holds %s, which is not a schema", member.Key, quoted(list[i])),
				advice: `write each as a schema, as in {"type": "string"}`,
			}
		}
		return mustBe(len(list) > 0, "a list of schemas that is not empty")
	case schemaMap:
		return mapProblem(member, isSchema, "a schema")
	case dependencyMap:
		return mapProblem(member, func(v any) bool { return isSchema(v) || isNameList(v) }, "a schema or a list of names")
	case nameListMap:
		return mapProblem(member, isNameList, "a list of different names")
	case flagMap:
		return mapProblem(member, isFlag, "true or false")
	case typeNames:
		return typeProblem(value)
	case nameList:
		return cmp.Or(repeatProblem(member.Key, list),
			mustBe(isNameList(value), `a list of names, beside the "properties" that it refers to`))
	case anyText:
		if isList {
			return mustBe(false, "a string; look for a stray comma")
		}
		return mustBe(isText, "a string, or leave it out")
	case anchorText:
		return mustBe(isAnchor(text), "a name of letters, digits, -, _ and . that starts with a letter or _")
	case idText:
		return mustBe(isText && !strings.Contains(strings.TrimSuffix(text, "#"), "#"), "a URI with nothing after a #")
	case anyNumber:
		return mustBe(isNumber, "a number")
	case positiveNumber:
		return mustBe(isNumber && n > 0, "a number above 0")
	case wholeNumber:
		return mustBe(isNumber && n >= 0 && n == math.Trunc(n), "a whole number, 0 or more")
	case flag:
		return mustBe(isFlag(value), "true or false")
	case anyList:
		return mustBe(isList, "a list")
	default:
		return nil
	}
}

// mapProblem checks an object whose values must each be one kind of thing.
func mapProblem(member spec.Member, fits func(any) bool, what string) *problem {
	object, isObject := member.Value.(spec.Object)
	if !isObject {
		return &problem{
			text: member.Key + " is " + quoted(member.Value), advice: "make it an object with " + what + " for each name",
		}
	}
	for _, named := range object {
		if fits(named.Value) {
			continue
		}
		found := &problem{text: fmt.Sprintf("%s in %s is not %s", named.Key, member.Key, what), advice: "make it " + what}
		if member.Key == "properties" {
			found.text = fmt.Sprintf("the property %s is not a schema", named.Key)
			found.advice = `write it as {"type": ..., "description": ...}; "required" goes beside "properties"`
		}
		return found
	}
	return nil
}

var (
	jsonTypes   = []string{"string", "number", "integer", "boolean", "array", "object", "null"}
	pythonTypes = map[string]string{
		"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array", "dict": "object",
	}
)

func typeProblem(value any) *problem {
	names, several := value.([]any)
	if !several {
		names = []any{value}
	}
	advice := "use one of " + strings.Join(jsonTypes, ", ")
	if len(names) == 0 {
		return &problem{text: "type is []", advice: advice}
	}
	for _, name := range names {
		text, _ := name.(string)
		if slices.Contains(jsonTypes, text) {
			continue
		}
		if name == nil {
			advice = `write "null", in quotes`
		} else if meant := cmp.Or(pythonTypes[text], words.Nearest(text, jsonTypes)); meant != "" {
			advice = fmt.Sprintf("write %q", meant)
		}
		return &problem{text: quoted(name) + " is not a type", advice: advice}
	}
	return repeatProblem("type", names)
}

// repeatProblem finds a string that a list has twice.
func repeatProblem(keyword string, list []any) *problem {
	seen := make(map[string]bool, len(list))
	for _, item := range list {
		name, isText := item.(string)
		if !isText {
			continue
		}
		if seen[name] {
			return &problem{text: fmt.Sprintf("%s has %s twice", keyword, quoted(name)), advice: "remove one"}
		}
		seen[name] = true
	}
	return nil
}

func isSchema(value any) bool {
	_, isObject := value.(spec.Object)
	return isObject || isFlag(value)
}

func isFlag(value any) bool {
	_, isBool := value.(bool)
	return isBool
}

func isNotText(value any) bool {
	_, isText := value.(string)
	return !isText
}

func isNameList(value any) bool {
	list, isList := value.([]any)
	return isList && !slices.ContainsFunc(list, isNotText) && repeatProblem("", list) == nil
}

func isAnchor(text string) bool {
	for i, r := range text {
		canStart := r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		if !canStart && (i == 0 || !strings.ContainsRune("0123456789-.", r)) {
			return false
		}
	}
	return text != ""
}

// number reads a number of Python source or of JSON.
func number(value any) (float64, bool) {
	switch v := value.(type) {
	case int:
		return float64(v), true
	case int64:
		return float64(v), true
	case float64:
		return v, true
	case json.Number:
		n, _ := v.Float64() // One that is out of range becomes an infinity.
		return n, true
	}
	return 0, false
}

// quoted writes the start of a value as JSON, for a message.
func quoted(value any) string { return fmt.Sprintf("%.40s", jsondata.Encode(value)) }
