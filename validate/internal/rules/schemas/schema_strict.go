package schemas

import (
	"cmp"
	"fmt"
	"slices"

	"toolkit/internal/data/provider"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Strict = &lint.Rule{
	Name: "schema-strict", Severity: lint.Error, OnLists: true,
	Finds: "A schema that is sent in strict mode and breaks that mode's rules",
	Cost:  "The provider refuses the whole request, with every other tool in it.",
	Fix:   "follow the provider's rules for strict mode, or turn it off",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
   "name": "next_tide",
-  "strict": true,`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		mode := cmp.Or(provider.Find(t.Sent().StrictFor), provider.OpenAI).Strict
		if !t.Sent().Strict || p.FirstProvider(func(target *provider.Provider) bool { return target.Strict == mode }) == nil {
			return
		}
		problem := strictProblem(schema, mode)
		if problem == "" && len(at) == 0 {
			problem = strictSizeProblem(schema, mode)
		}
		if problem != "" {
			p.Report(locate(t, at), t, "%s of %s %s, which %s refuses in strict mode", at.title(), t.Name, problem, mode.Title)
		}
	}),
}

func strictProblem(schema spec.Object, mode *provider.StrictMode) string {
	properties, _ := schema.Get("properties").(spec.Object)
	required := schematext.Required(schema)
	optional := slices.IndexFunc(properties, func(property spec.Member) bool { return !required[property.Key] })
	format, ref := schema.Text("format"), schema.Text("$ref")
	minItems := fmt.Sprint(cmp.Or(schema.Get("minItems"), 0))
	switch {
	case hasType(schema, "object") && schema.Get("additionalProperties") != false:
		return `lacks "additionalProperties": false`
	case mode == provider.OpenAI.Strict && optional >= 0:
		return "does not require " + properties[optional].Key
	case mode.Formats != nil && format != "" && !slices.Contains(mode.Formats, format):
		return "has the format " + format
	case mode == provider.Anthropic.Strict && minItems != "0" && minItems != "1":
		return "has minItems above 1"
	case mode == provider.Anthropic.Strict && (ref == "#" || ref != "" && ref[0] != '#'):
		return "refers to " + ref
	case FirstKeyword(schema, mode.Unsupported...) != "":
		return "has " + FirstKeyword(schema, mode.Unsupported...)
	}
	return ""
}

func strictSizeProblem(root spec.Object, mode *provider.StrictMode) string {
	var properties, choices, characters, optional, unions int
	walkSchema(root, nil, func(schema spec.Object, _ schemaPath) {
		own, _ := schema.Get("properties").(spec.Object)
		required, _ := schema.Get("required").([]any)
		values, _ := schema.Get("enum").([]any)
		properties += len(own)
		choices += len(values)
		optional += max(len(own)-len(required), 0)
		for _, property := range own {
			characters += len([]rune(property.Key))
		}
		for _, value := range values {
			characters += len([]rune(fmt.Sprint(value)))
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
