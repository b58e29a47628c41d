package validate

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// eachSent makes a check that looks at every part of the schemas that are sent to a provider.
func eachSent(check func(p *pass, t *tool, schema spec.Object, at place)) func(*pass) {
	return func(p *pass) {
		for _, t := range p.tools {
			if !t.of.Prompted && t.sent().Schema != nil {
				walkSchema(t.sent().Schema, nil, func(schema spec.Object, at place) { check(p, t, schema, at) })
			}
		}
	}
}

// isWhole is false if a keyword that seems to be missing may only be computed.
func (t *tool) isWhole() bool { return t.WrittenAt == nil || t.knows("input_schema") }

var schemaRoot = &rule{
	name: "schema-root", severity: Error, onLists: true,
	finds: "A schema that is not a plain object at its top",
	cost:  "The provider refuses the whole request, with every other tool in it.",
	fix:   `write it as {"type": "object", "properties": {...}}`,
	check: eachSent(func(p *pass, t *tool, schema spec.Object, at place) {
		if len(at) > 0 || t.WrittenAt == nil {
			return
		}
		for _, keyword := range []string{"anyOf", "oneOf", "allOf", "enum", "const", "not"} {
			provider := p.refusing("OpenAI", "Azure")
			if strings.HasSuffix(keyword, "Of") {
				provider = p.refusing("Anthropic", "OpenAI", "Azure")
			}
			if schema.Get(keyword) != nil && provider != "" {
				p.found(t.locate(at, keyword), t, "the schema of %s has %s at its top, which %s refuses", t.Name,
					keyword, provider).
					advise("state the condition in the descriptions, and check it in the code")
				return
			}
		}
		// OpenAI takes {} for a tool with no parameters.
		if !hasType(schema, "object") && t.isWhole() && (len(schema) > 0 || p.refusing("Anthropic", "Bedrock", "MCP") != "") {
			p.found(t.locate(at, "type"), t, `the schema of %s does not have "type": "object"`, t.Name).lower(Warning,
				len(schema) == 0)
		}
	}),
}

var schemaArrayItems = &rule{
	name: "schema-array-items", severity: Error, onLists: true,
	finds: "An array that is sent without `items`",
	cost:  "The provider refuses the whole request, with every other tool in it.",
	fix:   `say what it holds, as in list[str] or "items": {"type": "string"}`,
	check: eachSent(func(p *pass, t *tool, schema spec.Object, at place) {
		provider := p.refusing("OpenAI", "Azure", "Gemini")
		_, has := schema.Lookup("items")
		if !has && hasType(schema, "array") && len(at) > 0 && provider != "" && t.isWhole() {
			finding := p.found(t.locate(at), t, "%s of %s is sent as an array with no items, which %s refuses", at.title(),
				t.Name, provider)
			if schema.Get("prefixItems") != nil {
				finding.advise("use a list, or a parameter for each place of the tuple")
			}
		}
	}),
}

const maxPropertyName = 64

var schemaPropertyName = &rule{
	name: "schema-property-name", severity: Error, onLists: true,
	finds: "A parameter name that Anthropic refuses; a warning if only Gemini forbids it",
	cost:  "The provider refuses the whole request, with every other tool in it.",
	fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	check: eachSent(func(p *pass, t *tool, _ spec.Object, at place) {
		if len(at) != 2 || at[0] != "properties" {
			return
		}
		name := at[1]
		misfits := name == "" || len(name) > maxPropertyName
		if (misfits || !isPlain(name, "_.-")) && p.refusing("Anthropic") != "" {
			p.found(t.locate(at), t, "Anthropic does not accept %q as the name of a parameter of %s", name, t.Name)
		} else if (misfits || !isPlain(name, "_") || unicode.IsDigit(rune(name[0]))) && p.refusing("Gemini") != "" {
			p.found(t.locate(at), t, "Gemini does not allow %q as the name of a parameter of %s", name, t.Name).lower(Warning,
				true)
		}
	}),
}

var schemaOpenObject = &rule{
	name: "schema-open-object", severity: Warning, onLists: true,
	finds: "An object parameter that names none of its keys",
	cost:  "A model has to guess the keys, and Gemini has refused such objects.",
	fix:   "list its properties, or give each key a parameter of its own",
	check: eachSent(func(p *pass, t *tool, schema spec.Object, at place) {
		properties, _ := schema.Get("properties").(spec.Object)
		if len(at) == 0 || !hasType(schema, "object") || len(properties) > 0 || !t.isWhole() ||
			slices.ContainsFunc([]string{"anyOf", "oneOf", "allOf", "$ref", "patternProperties"},
				func(key string) bool { return schema.Get(key) != nil }) {
			return
		}
		// For a schema that the framework made, only a dict is the author's doing; its own rules report the rest.
		field := t.field(at[min(1, len(at)-1)])
		if t.WrittenAt == nil && (field == nil || !holds(field.Type, hints.Mapping)) {
			return
		}
		switch _, typed := schema.Get("additionalProperties").(spec.Object); {
		case schema.Get("additionalProperties") == false:
			p.found(t.locate(at), t, "%s of %s is sent as an object that allows no keys", at.title(), t.Name).costs(
				"A model can send only {}.")
		case !typed:
			p.found(t.locate(at), t, "%s of %s is sent as an object with no properties", at.title(), t.Name)
		}
	}),
}

var notForGemini = strings.Fields(
	"const exclusiveMinimum exclusiveMaximum propertyNames patternProperties oneOf allOf prefixItems")

var schemaGemini = &rule{
	name: "schema-gemini", severity: Warning, onLists: true,
	finds: "A keyword in a written schema that Gemini's subset lacks",
	cost:  "Gemini refuses the request if the client sends the schema as `parameters`.",
	fix:   "use enum with strings, minimum, maximum and anyOf, or leave gemini out of lint.providers",
	check: eachSent(func(p *pass, t *tool, schema spec.Object, at place) {
		// Strict mode is for the others, and needs a list as type.
		if t.WrittenAt == nil || p.refusing("Gemini") == "" || t.sent().Strict || len(at) == 0 {
			return
		}
		for _, member := range schema {
			list, isList := member.Value.([]any)
			what := member.Key
			switch {
			case what == "type" && isList:
				what = "a list as type"
			case what == "enum" && slices.ContainsFunc(list,
				func(choice any) bool { _, isText := choice.(string); return !isText && choice != nil }):
				what = "an enum that is not of strings"
			case !slices.Contains(notForGemini, what):
				continue
			}
			p.found(t.locate(at, member.Key), t, "%s of %s has %s, which Gemini does not take", at.title(), t.Name, what)
		}
	}),
}
