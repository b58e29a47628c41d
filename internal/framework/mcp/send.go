package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// These write the schemas that each library answers tools/list with.
var (
	fastMCPWriter = functiontools.Pydantic{
		Fields:     []functiontools.FieldEdit{functiontools.DescribeFromProse, fastMCPFields},
		Transforms: []functiontools.Transform{pruneTitles},
	}
	sdk1Writer = functiontools.Pydantic{
		Fields: []functiontools.FieldEdit{sdkFields}, References: true, Transforms: []functiontools.Transform{addTitle},
	}
	sdk2Writer = functiontools.Pydantic{
		Fields: []functiontools.FieldEdit{sdkFields}, References: true,
		Transforms: []functiontools.Transform{removePropertyTitles},
	}
)

// fastMCPFields forbids other keys, and drops the default of a class that defaults to None.
func fastMCPFields(_ *functiontools.Reading, model *hints.Record) {
	model.Extra = "forbid"
	for i, field := range model.Fields {
		if field.Type.IsClass() && field.Default == nil {
			model.Fields[i].HasDefault = false
		}
	}
}

// pruneTitles removes titles as FastMCP does, which does not take a title and a default alone for a schema.
func pruneTitles(_ *functiontools.Reading, root spec.Object) spec.Object {
	return hints.Rewrite(root, func(_ string, schema spec.Object) (spec.Object, bool) {
		_, hasDefault := schema.Lookup("default")
		if hasDefault && len(schema.Without("title", "default", "description")) == 0 {
			return schema, true
		}
		return schema.Without("title"), true
	})
}

// sdkFields makes a string of a parameter with no hint, and a required parameter of a starred one.
func sdkFields(r *functiontools.Reading, model *hints.Record) {
	scope := r.Entry.Scope
	for _, param := range r.Entry.Def.Params {
		if !framework.IsStarred(param) {
			continue
		}
		field := hints.Field{Name: param.Name, Required: true, Type: &hints.Type{Kind: hints.Any}}
		if param.Annotation != nil {
			field.Type = new(hints.Reader).Type(scope, scope.Eval(param.Annotation))
		}
		model.Fields = append(model.Fields, field)
	}
	for i, field := range model.Fields {
		if field.Type.Kind == hints.Any && field.Type.Name == "" {
			model.Fields[i].Type = &hints.Type{Kind: hints.Scalar, JSON: "string"}
			model.Fields[i].Title = field.Name
		}
	}
}

func addTitle(r *functiontools.Reading, root spec.Object) spec.Object {
	return root.With("title", r.Entry.Def.Name.ID+"Arguments")
}

func removePropertyTitles(_ *functiontools.Reading, root spec.Object) spec.Object {
	return hints.Rewrite(root, func(key string, schema spec.Object) (spec.Object, bool) {
		if key == "properties" {
			return schema.Without("title"), true
		}
		return schema, true
	})
}

var annotationNames = []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// annotationsOf reads a tool's annotations, a dict or ToolAnnotations(...) with keys in either spelling, and its title.
func annotationsOf(use functiontools.Use) spec.Object {
	given := use.Option("annotations")
	dict, _ := given.(*python.Dict)
	if _, call, scope := python.CallOf(given); call != nil {
		dict = new(scope.Arguments(call).Named)
	}
	return annotationsIn(dict, use.Option("title"))
}

// annotationsIn picks the annotations from a dict, which may be nil.
func annotationsIn(dict *python.Dict, title python.Value) (annotations spec.Object) {
	for i := 0; dict != nil && i < len(dict.Keys); i++ {
		key := strings.ReplaceAll(python.Str(dict.Keys[i]), "_", "")
		j := slices.IndexFunc(annotationNames, func(name string) bool { return strings.EqualFold(name, key) })
		_, isText := dict.Values[i].(string)
		_, isFlag := dict.Values[i].(bool)
		if j == 0 && isText || j > 0 && isFlag {
			annotations = annotations.With(annotationNames[j], dict.Values[i])
		}
	}
	if _, given := title.(string); given && annotations.Get("title") == nil {
		annotations = annotations.With("title", title)
	}
	return annotations
}
