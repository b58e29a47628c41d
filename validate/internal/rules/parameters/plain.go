package parameters

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
	"toolkit/validate/internal/rules/schemas"
)

// isPlain reports whether a model can fill a parameter that has no description of its own.
func isPlain(p *lint.Pass, t *lint.Tool, param spec.Param) bool {
	name := words.Split(param.Name)
	schema := schematext.Resolve(t.InputSchema, param.Schema)
	if alternatives := schematext.Alternatives(schema); len(alternatives) == 1 {
		schema = alternatives[0]
	}
	if items, ok := schema.Get("items").(spec.Object); ok {
		schema = items
	}
	if len(name) == 0 || schemas.FirstKeyword(schema, "enum", "const", "format", "pattern", "properties") != "" ||
		len(t.Params) == 1 && prose.ExplainsInput(t.Description) {
		return true
	}
	last := name[len(name)-1]
	switch kind := schema.Text("type"); {
	case len(t.Description) > lint.LongDescription && (prose.Mentions(t.Description, name...) || isForAction(t, last)):
		return true
	case kind == "boolean":
		return len(param.Name) > 2 && param.Name != "flag"
	case kind == "object" || kind == "array":
		return last == "headers"
	case last == "id" || last == "ids" || last == "uid" || last == "uuid":
		// An ID is plain if it is that of something which the tools are about.
		return len(name) == 1 || prose.Mentions(t.Description, name[len(name)-2]) ||
			lint.Cached(p, readSubjects)[prose.Stem(name[len(name)-2])]
	case kind == "integer" || kind == "number":
		// A longer name says what is counted, and a default shows the scale.
		if prose.IsPlainNumber(name) || !prose.NeedsFormat(last) && (len(name) > 1 || param.Schema.Get("default") != nil) {
			return true
		}
	case prose.IsPlainText(name):
		return true
	}
	return !prose.NeedsFormat(last) && prose.Mentions(t.Name+" "+t.Description, name...)
}

// isForAction recognises the params that go with an action. A long description lists them under each action.
func isForAction(t *lint.Tool, name string) bool {
	return slices.Contains([]string{"params", "parameters", "args", "arguments", "options"}, name) &&
		(schemaParam(t, "action") != nil || schemaParam(t, "operation") != nil)
}

// subjects holds the stems of the words in the tools' names.
type subjects map[string]bool

func readSubjects(p *lint.Pass) subjects {
	stems := subjects{}
	for _, t := range p.Tools {
		for _, word := range words.Split(t.Name) {
			stems[prose.Stem(word)] = true
		}
	}
	return stems
}
