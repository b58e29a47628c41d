package schemas

import (
	"errors"
	"fmt"
	"regexp/syntax"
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
	Finds: "A written schema that is not valid JSON Schema 2020-12, or that requires a property it does not have",
	Cost:  "It is sent unchecked, and providers refuse the whole request.",
	Fix:   `write it as {"type": "object", "properties": {...}, "required": [...]}`,
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-        "properties": {"port": {"type": "str", "description": "A port, such as Dover."}},
+        "properties": {"port": {"type": "string", "description": "A port, such as Dover."}},`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.WrittenAt == nil || t.Prompted {
			return
		}
		if t.Object != nil && !t.Knows("input_schema") {
			findClassesAsTypes(p, t, t.Object.Attribute("parameters").Value, nil)
		}
		walkSchema(t.InputSchema, nil, func(schema spec.Object, at schemaPath) {
			for _, member := range schema {
				if found := keywordProblem(t, schema, member); found != nil {
					p.Report(locate(t, at, member.Key), t, "in %s of %s, %s", at.title(), t.Name, found.text).
						WithAdvice("%s", found.advice).DowngradeIf(found.mild, lint.Warning)
				}
			}
		})
	}),
}

// problem is what is wrong with one keyword. It is mild if some providers may take it.
type problem struct {
	text, advice string
	mild         bool
}

// keywordProblem returns nil for a keyword that is right. Besides the meta-schema, it checks what makes a valid schema
// useless.
func keywordProblem(t *lint.Tool, schema spec.Object, member spec.Member) *problem {
	if member.Key == "type" && t.Framework == lint.JSONList {
		member.Value = lowerCapitals(member.Value)
	}
	if found := olderDraftProblem(member); found != nil {
		// MCP lets a schema choose its draft, but Anthropic takes only 2020-12.
		found.mild = strings.Contains(t.InputSchema.Text("$schema"), "/draft-0") ||
			strings.Contains(t.InputSchema.Text("$schema"), "/2019-09/")
		return found
	}
	if found := metaSchemaProblem(member); found != nil {
		return found
	}
	list, _ := member.Value.([]any)
	text, _ := member.Value.(string)
	switch {
	case member.Key == "enum" && len(list) == 0:
		return &problem{text: "enum is []", advice: "make it a list that is not empty"}
	case member.Key == "pattern":
		return patternProblem(text)
	case member.Key == "required" && t.Knows("input_schema"):
		return requiredProblem(schema, list)
	case member.Key == "$ref" && t.Knows("input_schema") && strings.HasPrefix(text, "#/"):
		if _, defined := schematext.Target(t.InputSchema, text); !defined && !hasInnerID(t.InputSchema) {
			return &problem{text: text + " is not defined", advice: "define it, or write the schema in its place"}
		}
	}
	return nil
}

// lowerCapitals lets a type be written as in Gemini's own lists.
func lowerCapitals(value any) any {
	if text, isText := value.(string); isText && text == strings.ToUpper(text) &&
		slices.Contains(jsonTypes, strings.ToLower(text)) {
		return strings.ToLower(text)
	}
	return value
}

// olderDraftProblem recognises the two forms that were once valid, and are still common.
func olderDraftProblem(member spec.Member) *problem {
	_, isList := member.Value.([]any)
	_, isBool := member.Value.(bool)
	switch {
	case member.Key == "items" && isList:
		return &problem{
			text:   "items is a list, which JSON Schema 2020-12 does not allow",
			advice: `give one schema for every item, as in {"type": "string"}; use anyOf if they differ`,
		}
	case (member.Key == "exclusiveMinimum" || member.Key == "exclusiveMaximum") && isBool:
		return &problem{
			text:   fmt.Sprintf("%s is %v, which JSON Schema 2020-12 does not allow", member.Key, member.Value),
			advice: "make it the bound itself, or remove it",
		}
	}
	return nil
}

// patternProblem reports only what is a mistake in every dialect, since Go's is not that of any provider.
func patternProblem(pattern string) *problem {
	_, err := syntax.Parse(pattern, syntax.Perl)
	var mistake *syntax.Error
	if !errors.As(err, &mistake) || words.ContainsAny(pattern, "[]", "[^]", "[:", `\Q`) {
		return nil
	}
	switch mistake.Code {
	case syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash,
		syntax.ErrMissingRepeatArgument, syntax.ErrInvalidCharRange:
		return &problem{
			text:   fmt.Sprintf("the pattern %s is not a regular expression: %s", quoted(pattern), mistake.Code),
			advice: "correct it, with a backslash before a character that stands for itself",
		}
	default:
		return nil
	}
}

func requiredProblem(schema spec.Object, required []any) *problem {
	properties, declared := schema.Get("properties").(spec.Object)
	// Under anyOf and its kin, a bare list of names refers to the properties further out.
	if !declared || schema.Get("type") == nil || FirstKeyword(schema, "allOf", "$ref", "patternProperties") != "" {
		return nil
	}
	var names []string
	unknown := schematext.Required(schema)
	for _, property := range properties {
		names = append(names, property.Key)
		delete(unknown, property.Key)
	}
	for _, name := range required {
		if text, _ := name.(string); unknown[text] {
			return &problem{
				text:   fmt.Sprintf("required names %s, which is not a property", text),
				advice: "the properties are: " + lint.FirstFew(names),
			}
		}
	}
	return nil
}

// hasInnerID reports whether a part of a schema has an $id, from which the references inside that part start.
func hasInnerID(root spec.Object) (found bool) {
	walkSchema(root, nil, func(schema spec.Object, at schemaPath) {
		found = found || len(at) > 0 && schema.Get("$id") != nil
	})
	return found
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
