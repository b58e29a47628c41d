package schemas

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/python"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Invalid = &lint.Rule{
	Name: "schema-invalid", Severity: lint.Error, OnLists: true,
	Finds: "A written schema that is not valid JSON Schema, or that requires a property it does not have",
	Cost:  "It is sent unchecked, and providers refuse the whole request.",
	Fix:   `write it as {"type": "object", "properties": {...}, "required": [...]}`,
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-        "properties": {"port": {"type": "str", "description": "A port, such as Dover."}},
+        "properties": {"port": {"type": "string", "description": "A port, such as Dover."}},`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.WrittenAt == nil {
			return
		}
		if t.Object != nil && !t.Knows("input_schema") {
			findClassesAsTypes(p, t, t.Object.Attribute("parameters").Value, nil)
		}
		walkSchema(t.InputSchema, nil, func(schema spec.Object, at schemaPath) {
			for _, member := range schema {
				if problem, advice := keywordProblem(t, schema, member); problem != "" {
					p.Report(locate(t, at, member.Key), t, "in %s of %s, %s", at.title(), t.Name, problem).WithAdvice("%s", advice)
				}
			}
		})
	}),
}

var (
	jsonTypes   = []string{"string", "number", "integer", "boolean", "array", "object", "null"}
	pythonTypes = map[string]string{
		"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array", "dict": "object",
	}
)

func keywordProblem(t *lint.Tool, schema spec.Object, member spec.Member) (problem, advice string) {
	list, isList := member.Value.([]any)
	object, isObject := member.Value.(spec.Object)
	_, isBool := member.Value.(bool)
	text, isText := member.Value.(string)
	mustBe := func(ok bool, what string) (string, string) {
		if ok {
			return "", ""
		}
		written, _ := json.Marshal(member.Value)
		return fmt.Sprintf("%s is %.40s", member.Key, written), "make it " + what
	}
	switch member.Key {
	case "type":
		return typeProblem(t, member.Value)
	case "properties", "$defs", "definitions":
		for _, named := range object {
			_, isSchema := named.Value.(spec.Object)
			if _, isBool := named.Value.(bool); !isSchema && !isBool {
				return fmt.Sprintf("the property %s is not a schema", named.Key),
					`write it as {"type": ..., "description": ...}; "required" goes beside "properties"`
			}
		}
		return mustBe(isObject, "an object with a schema for each name")
	case "required":
		if isList {
			return requiredProblem(t, schema, list)
		}
		return mustBe(false, `a list of names, beside the "properties" that it refers to`)
	case "enum", "anyOf", "oneOf", "allOf", "prefixItems":
		return mustBe(len(list) > 0, "a list that is not empty")
	case "items", "additionalProperties", "not":
		return mustBe(isObject || isBool || isList && member.Key == "items", `a schema, as in {"type": "string"}`)
	case "description", "title", "pattern", "format":
		return mustBe(isText || member.Value == nil, "a string; look for a stray comma")
	case "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems":
		return mustBe(!isText && !isList && !isObject && !isBool && member.Value != nil, "a number")
	case "$ref":
		// An index or an escape is beyond what resolve follows.
		isSimple := strings.HasPrefix(text, "#/") && !strings.ContainsAny(text, "0123456789%")
		if isSimple && resolve(t.InputSchema, text) == nil && t.Knows("input_schema") {
			return text + " is not defined", "define it, or write the schema in its place"
		}
	}
	return "", ""
}

func typeProblem(t *lint.Tool, value any) (problem, advice string) {
	names, several := value.([]any)
	if !several {
		names = []any{value}
	}
	for _, name := range names {
		text, _ := name.(string)
		// Gemini's own lists write types in capitals.
		if t.Framework == lint.JSONList && text == strings.ToUpper(text) && slices.Contains(jsonTypes,
			strings.ToLower(text)) {
			continue
		}
		if !slices.Contains(jsonTypes, text) {
			written, _ := json.Marshal(name)
			advice = "use one of " + strings.Join(jsonTypes, ", ")
			if meant := cmp.Or(pythonTypes[text], words.Nearest(text, jsonTypes)); meant != "" {
				advice = fmt.Sprintf("write %q", meant)
			}
			return fmt.Sprintf("%.40s is not a type", written), advice
		}
	}
	return "", ""
}

func requiredProblem(t *lint.Tool, schema spec.Object, required []any) (problem, advice string) {
	properties, declared := schema.Get("properties").(spec.Object)
	// Under anyOf and its kin, a bare list of names refers to the properties further out.
	if !declared || schema.Get("type") == nil || schema.Get("allOf") != nil || !t.Knows("input_schema") {
		return "", ""
	}
	var names []string
	unknown := schematext.Required(schema)
	for _, property := range properties {
		names = append(names, property.Key)
		delete(unknown, property.Key)
	}
	for _, name := range required {
		if text, isText := name.(string); !isText || unknown[text] {
			return fmt.Sprintf("required names %v, which is not a property", name), "the properties are: " + lint.FirstFew(names)
		}
	}
	return "", ""
}

// findClassesAsTypes finds "type": str, which is not data and so is not in the schema that was read.
func findClassesAsTypes(p *lint.Pass, t *lint.Tool, value python.Value, at schemaPath) {
	dict, _ := value.(*python.Dict)
	for i := 0; dict != nil && len(at) < maxFollowed && i < len(dict.Keys); i++ {
		class, _ := dict.Values[i].(python.External)
		if meant := pythonTypes[strings.TrimPrefix(string(class), "builtins.")]; meant != "" && dict.Keys[i] == "type" {
			p.Report(locate(t, at, "type"), t, "in %s of %s, the type is a Python class", at.title(), t.Name).
				WithAdvice("write %q", meant)
		}
		findClassesAsTypes(p, t, dict.Values[i], append(slices.Clip(at), python.Str(dict.Keys[i])))
	}
}

// maxFollowed keeps dicts that share their parts from being searched without end.
const maxFollowed = 5
