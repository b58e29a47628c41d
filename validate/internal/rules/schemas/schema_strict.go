package schemas

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"toolkit/internal/data/provider"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Strict = &lint.Rule{
	Name: "schema-strict", Severity: lint.Error, OnLists: true,
	Finds: "A schema that is sent in strict mode and breaks that mode's rules; a warning if only the provider's SDK " +
		"rules it out",
	Cost: "The provider refuses the whole request, with every other tool in it.",
	Fix:  "follow the provider's rules for strict mode, or turn it off",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
   "name": "next_tide",
-  "strict": true,`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		mode := cmp.Or(provider.Find(t.Sent().StrictFor), provider.OpenAI).Strict
		if !t.Sent().Strict || p.FirstProvider(func(target *provider.Provider) bool { return target.Strict == mode }) == nil {
			return
		}
		// A keyword that another rule reports is left to that rule.
		var reported []string
		if len(at) == 0 {
			reported = provider.Find(mode.Title).RefusedAtRoot
		} else if refuserOfArray(p, t, schema) != nil {
			reported = []string{"prefixItems"}
		}
		schema = slices.DeleteFunc(slices.Clone(schema), func(m spec.Member) bool { return slices.Contains(reported, m.Key) })
		if slices.ContainsFunc(schema, func(m spec.Member) bool { return isMalformed(t, schema, m.Key) }) {
			return
		}
		refused := cmp.Or(strictProblem(schema, mode), referenceProblem(schema, at, mode))
		if refused == "" && len(at) == 0 {
			refused = wholeSchemaProblem(t.Sent().Schema, mode)
		}
		if refused != "" {
			finding := p.Report(locate(t, at), t,
				"%s of %s %s, which %s refuses in strict mode", at.title(), t.Name, refused, mode.Title)
			if t.WrittenAt == nil && refused == "has uniqueItems" {
				finding.WithAdvice("use a list in place of the set")
			}
		} else if doubtful := strictDoubt(t, schema, at, mode); doubtful != "" {
			p.Report(locate(t, at), t,
				"%s of %s %s, which %s may refuse in strict mode", at.title(), t.Name, doubtful, mode.Title).
				Downgrade(lint.Warning)
		}
	}),
}

func strictProblem(schema spec.Object, mode *provider.StrictMode) string {
	properties, _ := schema.Get("properties").(spec.Object)
	required := schematext.Required(schema)
	optional := slices.IndexFunc(properties, func(property spec.Member) bool { return !required[property.Key] })
	choices, _ := schema.Get("enum").([]any)
	minItems, _ := number(schema.Get("minItems"))
	switch {
	case hasType(schema, "object") && schema.Get("additionalProperties") != false:
		return `lacks "additionalProperties": false`
	case mode.AllRequired && optional >= 0:
		return "does not require " + properties[optional].Key
	case hasType(schema, "string") && hasOtherFormat(schema, mode):
		return "has the format " + schema.Text("format")
	case mode.MaxMinItems > 0 && minItems > float64(mode.MaxMinItems):
		return fmt.Sprintf("has minItems above %d", mode.MaxMinItems)
	case mode.ScalarChoices && slices.ContainsFunc(choices, isContainer):
		return "has a list or an object in its enum"
	case mode.LongEnum > 0 && len(choices) > mode.LongEnum && countCharacters(choices...) > mode.MaxLongEnumCharacters:
		return fmt.Sprintf("has an enum of more than %d values and %d characters", mode.LongEnum, mode.MaxLongEnumCharacters)
	case FirstKeyword(schema, mode.Unsupported...) != "":
		return "has " + FirstKeyword(schema, mode.Unsupported...)
	}
	return ""
}

func referenceProblem(schema spec.Object, at schemaPath, mode *provider.StrictMode) string {
	ref := schema.Text("$ref")
	switch {
	case ref == "":
	case ref[0] != '#', ref == "#" && mode.NoRecursion:
		return "refers to " + ref
	case mode.BareReferences && len(schema) > 1 && len(at) > 0:
		return "has " + schema.Without("$ref")[0].Key + " beside $ref"
	}
	return ""
}

// strictDoubt gives what a provider's SDK refuses or removes, though its documentation does not rule it out.
func strictDoubt(t *lint.Tool, schema spec.Object, at schemaPath, mode *provider.StrictMode) string {
	if keyword := FirstKeyword(schema, mode.Doubtful...); keyword != "" {
		return "has " + keyword
	}
	if hasOtherFormat(schema, mode) {
		return "has the format " + schema.Text("format")
	}
	// A parameter with no hint has a rule of its own, which passes over an explicit Any.
	keywords := at.keywords()
	isInnerValue := len(keywords) > 1 && slices.Contains([]string{"properties", "items"}, keywords[len(keywords)-1]) &&
		!slices.ContainsFunc(keywords, func(keyword string) bool { return slices.Contains(mode.Unsupported, keyword) })
	isTyped := slices.ContainsFunc(schema, func(m spec.Member) bool { return slices.Contains(typeKeywords, m.Key) })
	if (isInnerValue || isHintedParam(t, at)) && !isTyped && t.Knows("input_schema") && !t.Sent().Unresolved {
		return "has no type"
	}
	return ""
}

func isHintedParam(t *lint.Tool, at schemaPath) bool {
	if len(at) != 2 || at[0] != "properties" {
		return false
	}
	field := t.Field(at[1])
	return field != nil && field.Type.Name != ""
}

var typeKeywords = []string{"type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"}

func hasOtherFormat(schema spec.Object, mode *provider.StrictMode) bool {
	return schema.Text("format") != "" && !slices.Contains(mode.Formats, schema.Text("format"))
}

func isContainer(value any) bool {
	_, isList := value.([]any)
	_, isObject := value.(spec.Object)
	return isList || isObject
}

func countCharacters(values ...any) (count int) {
	for _, value := range values {
		count += utf8.RuneCountInString(fmt.Sprint(value))
	}
	return count
}

func wholeSchemaProblem(root spec.Object, mode *provider.StrictMode) string {
	if mode.NoRecursion {
		if ref := findRecursion(root, root, map[string]bool{}); ref != "" {
			return "has a definition that contains itself, " + ref
		}
	}
	var properties, choices, characters, optional, unions int
	walkSchema(root, nil, func(schema spec.Object, _ schemaPath) {
		own, _ := schema.Get("properties").(spec.Object)
		definitions, _ := schema.Get("$defs").(spec.Object)
		required, _ := schema.Get("required").([]any)
		values, _ := schema.Get("enum").([]any)
		properties += len(own)
		choices += len(values)
		optional += max(len(own)-len(required), 0)
		characters += countCharacters(values...) + countCharacters(schema.Text("const"))
		for _, named := range slices.Concat(own, definitions) {
			characters += countCharacters(named.Key)
		}
		if len(schematext.Alternatives(schema)) > 1 || schematext.Nullable(schema) {
			unions++
		}
	})
	for _, limit := range []struct {
		what        string
		count, most int
	}{
		{"properties", properties, mode.MaxProperties},
		{"levels", ObjectLevels(root, root, map[string]int{}), mode.MaxLevels},
		{"enum values", choices, mode.MaxEnumValues}, {"characters of names and values", characters, mode.MaxCharacters},
		{"optional parameters", optional, mode.MaxOptional}, {"unions", unions, mode.MaxUnions},
	} {
		if limit.most > 0 && limit.count > limit.most {
			return fmt.Sprintf("has more than %d %s", limit.most, limit.what)
		}
	}
	return ""
}

// findRecursion returns a reference to a definition that leads back to itself, or "". Enclosing is true for the
// references that are being followed, and false for those that have been.
func findRecursion(root, schema spec.Object, enclosing map[string]bool) (found string) {
	if ref := schema.Text("$ref"); ref != "" && ref != "#" {
		isOpen, seen := enclosing[ref]
		if isOpen {
			return ref
		}
		if !seen {
			enclosing[ref] = true
			found = findRecursion(root, resolve(root, ref), enclosing)
			enclosing[ref] = false
		}
	}
	subschemas(schema, func(inner spec.Object, _ ...string) {
		found = cmp.Or(found, findRecursion(root, inner, enclosing))
	})
	return found
}
