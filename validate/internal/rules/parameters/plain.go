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
func isPlain(t *lint.Tool, param spec.Param) bool {
	name := words.Split(param.Name)
	schema := schematext.Resolve(t.InputSchema, param.Schema)
	if alternatives := schematext.Alternatives(schema); len(alternatives) == 1 {
		schema = alternatives[0]
	}
	if items, ok := schema.Get("items").(spec.Object); ok {
		schema = items
	}
	if len(name) == 0 || isHostContext(t, param) ||
		schemas.FirstKeyword(schema, "enum", "const", "format", "pattern", "properties") != "" ||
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
	case slices.Contains([]string{"id", "ids", "uid", "uuid", "guid", "identifier"}, last):
		// A model gets most IDs from a user or from another tool, but not those of the machinery around a call.
		return !slices.ContainsFunc(name, isMachinery) || prose.Mentions(t.Name+" "+t.Description, name[:len(name)-1]...)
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

func isMachinery(word string) bool {
	return slices.Contains([]string{"session", "request", "trace", "correlation", "client", "ref"}, word)
}
