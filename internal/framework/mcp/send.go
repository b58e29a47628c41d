package mcp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// dialect is how this version reads a docstring.
func (l *Library) dialect() docstring.Dialect {
	switch {
	case !l.isFastMCP() || !l.AtLeast("2.9"):
		return docstring.Raw
	case !l.AtLeast("3.2.4"):
		return docstring.Cleaned
	}
	return docstring.GriffeRules{
		NeedsParameters: !l.AtLeast("4.1"), AnyTitleIsSection: !l.AtLeast("4.1.7"), StopsAtAnyTitle: !l.AtLeast("4.2.10"),
	}.Read
}

// send gives a tool as this version answers tools/list.
func (l *Library) send(r *functiontools.Reading) framework.Sent {
	writer := l.sdkWriter()
	if l.isFastMCP() {
		writer = l.fastMCPWriter()
	}
	if !l.pydantic.AtLeast("2.11") {
		writer.Transforms = append(writer.Transforms, removeOpenMappings)
	}
	sent := writer.Send(r)
	sent.Version = l.version()
	return sent
}

func (l *Library) fastMCPWriter() functiontools.Pydantic {
	writer := functiontools.Pydantic{
		Fields: []functiontools.FieldEdit{l.fastMCPFields}, References: !l.AtLeast("2.14.6"),
	}
	if l.AtLeast("2.3.4") && !l.AtLeast("3") {
		writer.Transforms = append(writer.Transforms, removeClosedObjects)
	}
	if l.AtLeast("2.12.4") {
		writer.Transforms = append(writer.Transforms, l.pruneTitles)
	}
	return writer
}

func (l *Library) sdkWriter() functiontools.Pydantic {
	titles := addTitle
	if l.Module == SDK2.Module && l.AtLeast("2.4") {
		titles = removePropertyTitles
	}
	return functiontools.Pydantic{
		Fields: []functiontools.FieldEdit{sdkFields}, References: true, Transforms: []functiontools.Transform{titles},
	}
}

func (l *Library) fastMCPFields(r *functiontools.Reading, model *hints.Record) {
	model.Extra = "forbid"
	for i := range model.Fields {
		field := &model.Fields[i]
		name := cmp.Or(field.Aliased, field.Name)
		if field.Description == "" && field.Type.Description == "" {
			if l.AtLeast("2.11") && hasOnlyBareText(r.Entry, name) {
				field.Description = field.Type.Prose
			}
			field.Description = cmp.Or(field.Description, r.Parsed.Params[name])
		}
		if field.Type.IsClass() && field.Default == nil && l.AtLeast("4.2.10") {
			field.HasDefault = false
		}
		// Older versions of pydantic give a title to every parameter, even one that refers to a class.
		if field.Type.Title == "" && !l.pydantic.AtLeast("2.12") {
			field.Title = cmp.Or(field.Title, strings.TrimSpace(hints.Title(field.Name)))
		}
	}
}

// hasOnlyBareText recognises Annotated[T, "text"]. FastMCP ignores the text beside another extra, or inside a union.
func hasOnlyBareText(function *python.Function, name string) bool {
	return slices.ContainsFunc(function.Def.Params, func(param *syntax.Param) bool {
		if param.Name != name {
			return false
		}
		wrapper, parts := hints.Generic(function.Scope, function.Scope.Eval(param.Annotation))
		return wrapper == "Annotated" && len(parts) == 2 && python.Str(parts[1]) != ""
	})
}

// pruneTitles removes titles as FastMCP does, which does not take a title and a default alone for a schema. Before
// 3.2.4 it took nothing for one that lacks a type.
func (l *Library) pruneTitles(_ *functiontools.Reading, root spec.Object) spec.Object {
	prunesUntyped := l.AtLeast("3.2.4")
	return hints.Rewrite(root, func(_ string, schema spec.Object) (spec.Object, bool) {
		_, hasDefault := schema.Lookup("default")
		if len(schema.Without("title", "default", "description")) == 0 && (hasDefault || !prunesUntyped) {
			return schema, true
		}
		return schema.Without("title"), true
	})
}

// removeClosedObjects removes each "additionalProperties": false.
func removeClosedObjects(_ *functiontools.Reading, root spec.Object) spec.Object {
	return hints.Rewrite(root, func(_ string, schema spec.Object) (spec.Object, bool) {
		if schema.Get("additionalProperties") == false {
			return schema.Without("additionalProperties"), true
		}
		return schema, true
	})
}

// removeOpenMappings removes the "additionalProperties": true of each dict.
func removeOpenMappings(_ *functiontools.Reading, root spec.Object) spec.Object {
	return hints.Rewrite(root, func(_ string, schema spec.Object) (spec.Object, bool) {
		if schema.Get("additionalProperties") == true && schema.Get("properties") == nil {
			return schema.Without("additionalProperties"), true
		}
		return schema, true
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
