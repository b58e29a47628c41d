package validate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/data/secrets"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/prose"
)

// eachParam makes a check that looks at one parameter at a time.
func eachParam(check func(p *pass, t *tool, param spec.Param)) func(*pass) {
	return func(p *pass) {
		for _, t := range p.tools {
			for _, param := range t.Params {
				check(p, t, param)
			}
		}
	}
}

var parameterUndescribed = &rule{
	name: "parameter-undescribed", severity: Warning, onLists: true,
	finds: "A parameter with no description, or a placeholder",
	cost:  "A model has to guess its meaning and format from the name.",
	fix:   "say what it is, with its unit or an example",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		if state := t.undescribed(param); state != "" {
			p.found(param.Location, t, "the parameter %s of %s %s", param.Name, t.Name, state).advise(cmp.Or(t.DescribeParam,
				t.of.DescribeParam), param.Name)
		}
	}),
}

func (t *tool) undescribed(param spec.Param) string {
	description := strings.TrimSpace(param.Schema.Text("description"))
	for _, alternative := range schematext.Alternatives(param.Schema) {
		description = cmp.Or(description, alternative.Text("description"))
	}
	switch {
	case param.DescriptionUnknown || param.Schema == nil || param.Schema.Get("$ref") != nil:
	case description == "" && !t.explainsInProse(param.Name):
		return "has no description"
	case description != "" && prose.IsPlaceholder(description):
		return "has only a placeholder for a description"
	case strings.EqualFold(strings.Trim(description, "."), param.Name):
		return "is described only by its name"
	}
	return ""
}

// A description this long explains its parameters as it goes.
const longProse = 600

// explainsInProse gives the benefit of the doubt to a description that sets a parameter's name apart, or is long and
// has it.
func (t *tool) explainsInProse(name string) bool {
	isPartOfWord := func(r rune) bool {
		return r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	}
	for rest := t.Description; name != ""; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			break
		}
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		setApart := len(t.Description) > longProse || strings.Contains(name, "_") || strings.ContainsRune("`\"*:：=（", next) ||
			previous == '\'' && next == '\'' ||
			strings.HasPrefix(after, " (") || strings.HasPrefix(after, " - ") || strings.HasPrefix(after, " :")
		rest = after
		if setApart && !isPartOfWord(previous) && !isPartOfWord(next) {
			return true
		}
	}
	return false
}

var typeKeywords = []string{"type", "enum", "const", "anyOf", "oneOf", "allOf", "$ref", "properties", "items"}

var parameterUntyped = &rule{
	name: "parameter-untyped", severity: Warning, onLists: true,
	finds: "A parameter with no type",
	cost:  "A model may send a number, a string or a list, and nothing checks which.",
	fix:   "give it a type",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		typed := slices.ContainsFunc(typeKeywords, func(keyword string) bool { return param.Schema.Get(keyword) != nil })
		if t.Input != nil {
			// Any is a choice, and a type that we cannot read is still a type.
			field := t.field(param.Name)
			typed = typed || field == nil || field.Type.Kind != hints.Any || field.Type.Name != "" || t.of.DropsUntyped
		}
		if !typed && param.Schema != nil && (t.Input != nil || t.knows("input_schema")) {
			p.found(param.Location, t, "the parameter %s of %s has no type", param.Name, t.Name)
		}
	}),
}

// field returns what a parameter was made from, or nil.
func (t *tool) field(name string) *hints.Field {
	for i := 0; t.Input != nil && i < len(t.Input.Fields); i++ {
		if t.Input.Fields[i].Name == name {
			return &t.Input.Fields[i]
		}
	}
	return nil
}

var (
	crypticNames = strings.Fields("arg argument param parameter var tmp foo baz stuff thing val obj inp opt")
	shortWords   = strings.Fields("id to cc ip db os tz at by on in up n x y z k")
)

var parameterCryptic = &rule{
	name: "parameter-cryptic", severity: Warning, onLists: true,
	finds: "A name such as `p1` or `arg`; info for a described abbreviation",
	cost:  "A model fills a parameter by its name first.",
	fix:   "name it for what it holds",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		if strings.HasPrefix(param.Name, "__") {
			return // The framework chose it.
		}
		name := strings.ToLower(strings.Trim(param.Name, "_"))
		bare := strings.TrimRight(name, "0123456789_")
		kind := schematext.Type(param.Schema)
		isOperand := len(bare) == 1 && strings.Contains("abcxyz", bare) && (kind == "number" || kind == "integer")
		isShort := len(bare) == 1 || len(name) == 2 && !strings.ContainsAny(name, "aeiou")
		if isShort && isPlain(name, "_") && !isOperand && !slices.Contains(shortWords, name) ||
			slices.Contains(crypticNames, bare) {
			p.found(param.Location, t, "the name of the parameter %s of %s does not say what it holds", param.Name, t.Name).
				lower(Info, t.undescribed(param) == "" && len(bare) <= 2 && (bare != "p" || len(name) != 2))
		}
	}),
}

const maxParameters = 10

var parameterTooMany = &rule{
	name: "parameter-too-many", severity: Warning, onLists: true,
	finds: "More than 10 parameters",
	cost:  "Each one is a chance of a wrong call, and takes tokens in every request.",
	fix:   "move what a model need not choose into config or the constructor, or split the tool",
	check: func(p *pass) {
		for _, t := range p.tools {
			if len(t.Params) > maxParameters {
				p.found(t.Location, t, "%s has %d parameters", t.Name, len(t.Params))
			}
		}
	},
}

const maxObjectLevels = 2

var parameterNested = &rule{
	name: "parameter-nested", severity: Warning, onLists: true,
	finds: "Objects more than two deep in a parameter",
	cost:  "Models misplace keys in deep structures.",
	fix:   "flatten it, or split the tool",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		if levels := objectLevels(t.InputSchema, param.Schema, map[string]int{}); levels > maxObjectLevels {
			p.found(param.Location, t, "the parameter %s of %s has objects %d deep", param.Name, t.Name, levels)
		}
	}),
}

// isFreeText reports whether a parameter is a string that the schema does not narrow.
func isFreeText(schema spec.Object) bool {
	alternatives := schematext.Alternatives(schema)
	return len(alternatives) == 1 && alternatives[0].Text("type") == "string" &&
		!slices.ContainsFunc([]string{"enum", "const", "pattern"}, func(keyword string) bool {
			return alternatives[0].Get(keyword) != nil || schema.Get(keyword) != nil
		})
}

var parameterChoices = &rule{
	name: "parameter-choices", severity: Warning, onLists: true,
	finds: "A string whose allowed values are listed only in its description",
	cost:  "Nothing stops a model from sending another value.",
	fix:   `type it as Literal[...], or give it an "enum"`,
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		if description := param.Schema.Text("description"); isFreeText(param.Schema) && !prose.IsPacked(description) {
			if choices := prose.Choices(description); choices != nil {
				p.found(param.Location, t, "the choices for %s of %s are only in its description: %s", param.Name,
					t.Name, some(choices))
			}
		}
	}),
}

var parameterPacked = &rule{
	name: "parameter-packed", severity: Warning, onLists: true,
	finds: "Several values in one string",
	cost:  "A model has to get the order and the separators right, and a value that holds a separator breaks the call.",
	fix:   "give each value a parameter of its own, or take a list",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		if !isFreeText(param.Schema) && len(param.Schema) > 0 {
			return
		}
		description := param.Schema.Text("description")
		if len(t.Params) == 1 && description == "" {
			description = t.Description
		}
		if prose.IsPacked(description) && !slices.ContainsFunc(words.Split(param.Name), isOneValue) ||
			splitsOnCommas(p, t, param.Name) {
			p.found(param.Location, t, "the parameter %s of %s packs several values into one string", param.Name, t.Name)
		}
	}),
}

func isOneValue(word string) bool {
	return slices.Contains([]string{"csv", "delimiter", "separator", "sep", "path", "file", "text", "content"}, word)
}

func splitsOnCommas(p *pass, t *tool, name string) bool {
	if t.Entry == nil {
		return false
	}
	for _, call := range p.flow.Body(t.Entry).Calls {
		if method, ok := call.Func.(*syntax.Attribute); ok && method.Attr == "split" && len(call.Args) == 1 {
			variable, _ := method.Value.(*syntax.Name)
			separator, _ := call.Args[0].(*syntax.Str)
			if variable != nil && variable.ID == name && separator != nil && slices.Contains([]string{",", ", ", "|", "，"},
				separator.Value) {
				return true
			}
		}
	}
	return false
}

var parameterSecret = &rule{
	name: "parameter-secret", severity: Warning, onLists: true,
	finds: "An API key, token or password as a parameter",
	cost:  "The model must be told the secret, which puts it in prompts, logs and the provider's hands.",
	fix:   "read it from config",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		// A tool about passwords, such as a strength checker, takes one as its subject.
		isSubject := !strings.Contains(param.Name, "_") && slices.Contains(words.Split(t.Name), param.Name)
		if (isFreeText(param.Schema) || len(param.Schema) == 0) && !isSubject && holdsSecret(param) {
			p.found(param.Location, t, "the parameter %s of %s takes a secret from the model", param.Name, t.Name)
		}
	}),
}

// holdsSecret goes by the name, unless the opening of the description says otherwise.
func holdsSecret(param spec.Param) bool {
	said := words.Split(param.Schema.Text("description"))
	opening := " " + strings.Join(said[:min(len(said), 5)], " ") + " "
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(opening, " "+phrase+" ") })
	}
	if says("name", "id", "label", "shortcut", "path") {
		return false
	}
	return secrets.IsCredential(param.Name) || says("api key", "api token", "access token", "auth token",
		"bearer token", "secret key", "private key", "seed phrase")
}

var parameterNullableRequired = &rule{
	name: "parameter-nullable-required", severity: Warning, onLists: true,
	finds: "A parameter that may be null and yet must be given",
	cost:  "A model leaves out what looks optional, and the call is refused.",
	fix:   "give it a default of None, or do not allow null",
	check: eachParam(func(p *pass, t *tool, param spec.Param) {
		// In strict mode this is the only way to write an optional parameter.
		if param.Required && schematext.Nullable(param.Schema) && (t.WrittenAt == nil || !t.sent().Strict) {
			p.found(param.Location, t, "the parameter %s of %s may be null but is required", param.Name, t.Name)
		}
	}),
}
