// Package provider is the one list of model providers: their names, their formats for a tool, and their limits.
package provider

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/spec"
)

// Provider is an API that takes tool definitions.
type Provider struct {
	// Name is the one in flags and files, and Title the one in sentences.
	Name, Title string
	// Format writes a tool as the API takes it. It is nil for a provider that "show --as" does not offer.
	Format func(Definition) spec.Object
	// ToolName and ParamName limit names. A zero ParamName allows any.
	ToolName, ParamName NameLimit
	// RefusedAtRoot lists the keywords that the top of a schema cannot have.
	RefusedAtRoot []string
	// Unsupported lists the keywords that no part of a schema can have.
	Unsupported []string
	// NeedsRootType is set if even an empty schema must say "type": "object", and NeedsItems if an array needs "items".
	NeedsRootType, NeedsItems bool
	// Strict is nil for a provider that has no strict mode.
	Strict *StrictMode
}

// NameLimit allows ASCII letters, digits and some punctuation.
type NameLimit struct {
	Punctuation string
	MaxLength   int
	// LetterFirst is set if a name must start with a letter or an underscore.
	LetterFirst bool
	// Advisory is set if the provider documents the limit but may take a name that breaks it.
	Advisory bool
}

// AllowsCharacters reports whether each character of a name is allowed.
func (l NameLimit) AllowsCharacters(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		isAlphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		return !isAlphanumeric && !strings.ContainsRune(l.Punctuation, r)
	})
}

// AllowsStart reports whether a name has a first character, and may start with it.
func (l NameLimit) AllowsStart(name string) bool {
	return name != "" && (!l.LetterFirst || name[0] == '_' || unicode.IsLetter(rune(name[0])))
}

// Allows reports whether a name is within the whole limit.
func (l NameLimit) Allows(name string) bool {
	return l == NameLimit{} || l.AllowsCharacters(name) && l.AllowsStart(name) && len(name) <= l.MaxLength
}

// StrictMode holds the limits on a schema that is sent with "strict": true.
type StrictMode struct {
	// Title names the provider that defines the mode.
	Title string
	// Unsupported lists the keywords that the API refuses. Doubtful ones are refused or removed by the provider's SDK,
	// though its documentation does not rule them out.
	Unsupported, Doubtful []string
	// Formats lists the values that "format" can have.
	Formats []string
	// AllRequired is set if no property may be optional, and BareReferences if a $ref may have no keyword beside it.
	AllRequired, BareReferences bool
	// NoRecursion is set if no definition may lead back to itself, and ScalarChoices if an enum may hold only scalars.
	NoRecursion, ScalarChoices bool
	// MaxMinItems is the most that "minItems" can be. Zero is no limit.
	MaxMinItems int
	// These limit a whole schema. Zero is no limit.
	MaxProperties, MaxLevels, MaxEnumValues, MaxCharacters, MaxOptional, MaxUnions int
	// An enum of more than LongEnum values may have MaxLongEnumCharacters in all. Zero is no limit.
	LongEnum, MaxLongEnumCharacters int
}

// MaxName is the longest tool name that every provider takes.
const MaxName = 64

var (
	openAIRefusedAtRoot = []string{"anyOf", "oneOf", "allOf", "enum", "const", "not"}
	strictFormats       = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
	openAIStrict        = &StrictMode{
		Title: "OpenAI", Formats: strictFormats, AllRequired: true, BareReferences: true,
		Unsupported: []string{
			"oneOf", "allOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas", "uniqueItems",
			"contains", "minContains", "maxContains", "unevaluatedItems", "propertyNames", "minProperties", "maxProperties",
			"unevaluatedProperties",
		},
		Doubtful: []string{
			"patternProperties", "prefixItems", "additionalItems", "dependencies", "contentEncoding", "contentMediaType",
			"contentSchema", "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef",
		},
		MaxProperties: 5000, MaxLevels: 10, MaxEnumValues: 1000, MaxCharacters: 120_000,
		LongEnum: 250, MaxLongEnumCharacters: 15_000,
	}
	anthropicStrict = &StrictMode{
		Title: "Anthropic", Formats: slices.Concat(strictFormats, []string{"uri"}), NoRecursion: true, ScalarChoices: true,
		Unsupported: []string{
			"oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength",
			"maxLength", "maxItems", "uniqueItems", "contains", "minContains", "maxContains",
		},
		Doubtful: []string{
			"prefixItems", "unevaluatedItems", "minProperties", "maxProperties", "patternProperties", "propertyNames",
			"unevaluatedProperties", "dependentRequired", "dependentSchemas", "if", "then", "else",
		},
		MaxMinItems: 1, MaxOptional: 24, MaxUnions: 16,
	}
)

// The providers.
var (
	OpenAI = &Provider{
		Name: "openai", Title: "OpenAI", Format: formatOpenAI,
		ToolName:      NameLimit{Punctuation: "_-", MaxLength: MaxName},
		RefusedAtRoot: openAIRefusedAtRoot, NeedsItems: true, Strict: openAIStrict,
	}
	Azure = &Provider{
		Name: "azure", Title: "Azure",
		ToolName:      NameLimit{Punctuation: "_-", MaxLength: MaxName},
		RefusedAtRoot: openAIRefusedAtRoot, NeedsItems: true, Strict: openAIStrict,
	}
	Anthropic = &Provider{
		Name: "anthropic", Title: "Anthropic", Format: formatAnthropic,
		ToolName:      NameLimit{Punctuation: "_-", MaxLength: 128},
		ParamName:     NameLimit{Punctuation: "_.-", MaxLength: 64},
		RefusedAtRoot: []string{"anyOf", "oneOf", "allOf"}, NeedsRootType: true, Strict: anthropicStrict,
	}
	Gemini = &Provider{
		Name: "gemini", Title: "Gemini", Format: formatGemini, NeedsItems: true,
		ToolName:  NameLimit{Punctuation: "_-.:", MaxLength: 128, LetterFirst: true},
		ParamName: NameLimit{Punctuation: "_", MaxLength: 64, LetterFirst: true, Advisory: true},
		Unsupported: []string{
			"const", "exclusiveMinimum", "exclusiveMaximum", "propertyNames", "patternProperties", "oneOf", "allOf",
			"prefixItems",
		},
	}
	Bedrock = &Provider{
		Name: "bedrock", Title: "Bedrock", NeedsRootType: true,
		ToolName: NameLimit{Punctuation: "_-", MaxLength: MaxName},
	}
	MCP = &Provider{
		Name: "mcp", Title: "MCP", Format: formatMCP, NeedsRootType: true,
		ToolName: NameLimit{Punctuation: "_-.", MaxLength: 128, Advisory: true},
	}
)

// All is in the order in which help and errors list them.
var All = []*Provider{OpenAI, Azure, Anthropic, Gemini, Bedrock, MCP}

// Find returns the provider with a name, in any case, or nil.
func Find(name string) *Provider {
	for _, p := range All {
		if strings.EqualFold(p.Name, name) {
			return p
		}
	}
	return nil
}

// Names lists all providers.
func Names() (names []string) {
	for _, p := range All {
		names = append(names, p.Name)
	}
	return names
}

// FormatNames lists the providers that have a Format.
func FormatNames() (names []string) {
	for _, p := range All {
		if p.Format != nil {
			names = append(names, p.Name)
		}
	}
	return names
}
