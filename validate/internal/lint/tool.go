package lint

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"toolkit/internal/data/schematext"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/prose"
)

// Tool is a tool with what the rules derive from it.
type Tool struct {
	framework.Tool
	Framework *framework.Framework
	// Sent is the tool as its framework presents it to a model.
	Sent func() framework.Sent
	// Prose is the analysis of its description.
	Prose func() prose.Reading
}

// JSONList stands for the framework of a tool that was read from a JSON list.
var JSONList = &framework.Framework{Title: "the list"}

func newTool(read framework.Tool) *Tool {
	t := &Tool{Tool: read, Framework: JSONList, Sent: sync.OnceValue(read.Send)}
	if read.Framework != "" {
		t.Framework = catalog.Find(read.Framework)
	}
	t.Prose = sync.OnceValue(func() prose.Reading {
		var params []string
		for _, param := range t.Params {
			params = append(params, param.Name)
		}
		return prose.Read(t.Description, t.Name, params...)
	})
	return t
}

// Knows reports whether a field, as named in JSON output, is fully resolved.
func (t *Tool) Knows(field string) bool { return !slices.Contains(t.Unresolved, field) }

// IsDescribed is false for a description that is reported as missing or vague, or is not known.
func (t *Tool) IsDescribed() bool {
	return t.Knows("description") && t.Prose().Vague == "" && strings.TrimSpace(t.Description) != ""
}

// MayBeGiven reports whether a field that a tool's class leaves empty may be filled by a caller, a factory or a method.
func (p *Pass) MayBeGiven(t *Tool, field string) bool {
	if t.Object == nil {
		return false
	}
	for _, method := range astutil.Methods(t.Object.Classes) {
		body, params := p.Flow.Body(method), method.Def.Params
		isFactory := method.Decorated("builtins.classmethod") && len(params) > 0 &&
			astutil.Contains(method.Def, func(call *syntax.Call) bool { return astutil.IsName(call.Func, params[0].Name) })
		if isFactory || slices.ContainsFunc(body.Stores, func(store *syntax.Attribute) bool { return store.Attr == field }) {
			return true
		}
	}
	return slices.ContainsFunc(p.Code.Instantiations(t.Owner), func(site *framework.Site) bool {
		call := site.Node.(*syntax.Call)
		return call.Keyword(field) != nil || call.Keyword("") != nil
	})
}

// NameLocation is where the name is given.
func (t *Tool) NameLocation() spec.Location {
	if t.Object != nil {
		if name := t.Object.Attribute("name"); name.Scope.Owner() == t.Owner {
			return framework.Locate(name.Scope.Module, name.At)
		}
	}
	return cmp.Or(t.NameAt, t.Location)
}

// OnlyPlaceholder is the DescriptionGap of a parameter whose description was never filled in.
const OnlyPlaceholder = "has only a placeholder for a description"

// DescriptionGap says what is wrong with a parameter's description, such as "has no description", or returns "".
func (t *Tool) DescriptionGap(param spec.Param) string {
	description := strings.TrimSpace(param.Schema.Text("description"))
	for _, alternative := range schematext.Alternatives(param.Schema) {
		description = cmp.Or(description, alternative.Text("description"))
	}
	switch {
	case param.DescriptionUnknown || param.Schema == nil || param.Schema.Get("$ref") != nil:
	case description == "" && !t.ExplainsParam(param.Name):
		return "has no description"
	case description != "" && prose.IsPlaceholder(description):
		return OnlyPlaceholder
	case strings.EqualFold(strings.Trim(description, "."), param.Name):
		return "is described only by its name"
	}
	return ""
}

// LongDescription is the length from which a description explains its parameters as it goes.
const LongDescription = 600

// ExplainsParam reports whether the tool's own description seems to explain a parameter: it has the name as a whole
// word, and either is long or marks the name with quotes, a colon or the like.
func (t *Tool) ExplainsParam(name string) bool {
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
		isMarked := strings.Contains(name, "_") || strings.ContainsRune("`\"*:：=（", next) ||
			previous == '\'' && next == '\'' ||
			strings.HasPrefix(after, " (") || strings.HasPrefix(after, " - ") || strings.HasPrefix(after, " :")
		rest = after
		if (isMarked || len(t.Description) > LongDescription) && !isPartOfWord(previous) && !isPartOfWord(next) {
			return true
		}
	}
	return false
}

// Field returns what a parameter was made from, or nil.
func (t *Tool) Field(name string) *hints.Field {
	for i := 0; t.Input != nil && i < len(t.Input.Fields); i++ {
		if t.Input.Fields[i].Name == name {
			return &t.Input.Fields[i]
		}
	}
	return nil
}
