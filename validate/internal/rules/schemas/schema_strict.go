package schemas

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
		provider := cmp.Or(t.Sent().StrictFor, "OpenAI")
		if !t.Sent().Strict || p.FirstTargeted(provider) == "" && (provider != "OpenAI" || p.FirstTargeted("Azure") == "") {
			return
		}
		problem := strictProblem(schema, provider)
		if problem == "" && len(at) == 0 {
			problem = strictSizeProblem(schema, provider)
		}
		if problem != "" {
			p.Report(locate(t, at), t, "%s of %s %s, which %s refuses in strict mode", at.title(), t.Name, problem, provider)
		}
	}),
}

var (
	notForStrictOpenAI    = strings.Fields("allOf not if then else dependentRequired dependentSchemas")
	notForStrictAnthropic = strings.Fields(
		"oneOf not minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength")
	strictFormats = strings.Fields("date-time time date duration email hostname ipv4 ipv6 uuid")
)

func strictProblem(schema spec.Object, provider string) string {
	if hasType(schema, "object") && schema.Get("additionalProperties") != false {
		return `lacks "additionalProperties": false`
	}
	refused := notForStrictAnthropic
	if provider == "OpenAI" {
		refused = notForStrictOpenAI
		properties, _ := schema.Get("properties").(spec.Object)
		required := schematext.Required(schema)
		if i := slices.IndexFunc(properties, func(m spec.Member) bool { return !required[m.Key] }); i >= 0 {
			return "does not require " + properties[i].Key
		}
		if format := schema.Text("format"); format != "" && !slices.Contains(strictFormats, format) {
			return "has the format " + format
		}
	} else if least := fmt.Sprint(cmp.Or(schema.Get("minItems"), 0)); least != "0" && least != "1" {
		return "has minItems above 1"
	} else if ref := schema.Text("$ref"); ref == "#" || ref != "" && ref[0] != '#' {
		return "refers to " + ref
	}
	if i := slices.IndexFunc(refused, func(keyword string) bool { return schema.Get(keyword) != nil }); i >= 0 {
		return "has " + refused[i]
	}
	return ""
}

func strictSizeProblem(root spec.Object, provider string) string {
	var properties, choices, characters, optional, unions int
	walkSchema(root, nil, func(schema spec.Object, _ schemaPath) {
		own, _ := schema.Get("properties").(spec.Object)
		required, _ := schema.Get("required").([]any)
		values, _ := schema.Get("enum").([]any)
		properties, choices, optional = properties+len(own), choices+len(values), optional+max(len(own)-len(required), 0)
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
		provider, what string
		count, most    int
	}{
		{"OpenAI", "properties", properties, 5000}, {"OpenAI", "levels", ObjectLevels(root, root, map[string]int{}), 10},
		{"OpenAI", "enum values", choices, 1000}, {"OpenAI", "characters of names and values", characters, 120_000},
		{"Anthropic", "optional parameters", optional, 24}, {"Anthropic", "unions", unions, 16},
	} {
		if limit.provider == provider && limit.count > limit.most {
			return fmt.Sprintf("has more than %d %s", limit.most, limit.what)
		}
	}
	return ""
}
