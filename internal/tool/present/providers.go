package present

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/spec"
)

// As writes the definition for a provider that has a format.
func As(name string, sent framework.Sent) spec.Object {
	return provider.Find(name).Format(provider.Definition{
		Name: sent.Name, Description: sent.Description, Schema: sent.Schema, Strict: sent.Strict,
		Annotations: sent.Annotations,
	})
}

// Callable gives a tool that its framework lists in a prompt the name and the schema that function calling needs.
func Callable(tool *spec.Tool, sent framework.Sent) framework.Sent {
	if sent.Prompt != "" {
		sent.Name = cmp.Or(LegalName(sent.Name), tool.Symbol)
		sent.Schema = tool.InputSchema
		sent.Prompt = ""
	}
	return sent
}

// LegalName keeps the part of a name that every provider takes, which may be nothing. Accents are dropped, and each
// run of other characters becomes an underscore.
func LegalName(name string) string {
	parts := strings.FieldsFunc(norm.NFKD.String(name), func(r rune) bool {
		return !unicode.IsMark(r) && !provider.OpenAI.ToolName.AllowsCharacters(string(r))
	})
	unaccented := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, strings.Join(parts, "_"))
	legal := strings.Trim(unaccented, "_")
	return legal[:min(len(legal), provider.MaxName)]
}
