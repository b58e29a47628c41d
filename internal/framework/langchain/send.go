package langchain

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var schemaWriter = functiontools.Pydantic{
	Fields:     []functiontools.FieldEdit{copyFields, addStarred},
	Transforms: []functiontools.Transform{removeTitles},
}

// copyFields follows LangChain as it copies the public fields into a new model. They keep only their types, limits,
// defaults and descriptions.
func copyFields(r *functiontools.Reading, model *hints.Record) {
	model.Extra = ""
	model.Fields = slices.DeleteFunc(model.Fields, func(f hints.Field) bool { return strings.HasPrefix(f.Name, "_") })
	for i := range model.Fields {
		field := &model.Fields[i]
		field.Type = new(*field.Type)
		// A class under @tool is read by its signature, which has only the default of a Field that is assigned.
		if model.Class != nil && model.Class == r.Use.Class {
			field.Details = hints.Details{}
		}
		for _, details := range []*hints.Details{&field.Details, &field.Type.Details} {
			details.Title = ""
			details.Extra = nil
			details.Limits = details.Limits.Without("examples")
		}
		if model.OfFunction {
			field.Description = cmp.Or(field.Type.Prose, r.Parsed.Params[field.Name], field.Description)
			// Pydantic has parameters of its own by these names.
			model.Incomplete = model.Incomplete || field.Name == "args" || field.Name == "kwargs"
		}
	}
}

// addStarred makes a list of *args, and a dict of **kwargs.
func addStarred(r *functiontools.Reading, model *hints.Record) {
	if !model.OfFunction {
		return
	}
	for _, param := range r.Entry.Def.Params {
		if !framework.IsStarred(param) {
			continue
		}
		kind := hints.Array
		if param.Kind == syntax.VarKeyword {
			kind = hints.Mapping
		}
		model.Fields = append(model.Fields, hints.Field{Name: param.Name, Type: &hints.Type{Kind: kind}, HasDefault: true})
		model.Incomplete = model.Incomplete || param.Annotation != nil
	}
}

// removeTitles does not look into lists, as LangChain does not. The schema's own description goes too.
func removeTitles(_ *functiontools.Reading, root spec.Object) spec.Object {
	return hints.Rewrite(root.Without("description"), func(key string, schema spec.Object) (spec.Object, bool) {
		if slices.Contains([]string{"anyOf", "oneOf", "allOf", "prefixItems"}, key) {
			return schema, false
		}
		return schema.Without("title"), true
	})
}
