package mcp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// send gives what the server answers to tools/list. The docs are what FastMCP takes from the docstring.
func send(tool framework.Tool, r Registration, docs map[string]string) func() framework.Sent {
	annotations := annotationsOf(r.Option("annotations"))
	if title, given := r.Option("title").(string); given && annotations.Get("title") == nil {
		annotations = annotations.With("title", title)
	}
	return func() framework.Sent {
		record := *tool.Input
		record.Fields = slices.Clone(record.Fields)
		writer := &hints.Pydantic{References: r.Server.Library != FastMCP}
		sent := framework.Sent{Name: tool.ModelName, Description: tool.Description, Annotations: annotations}
		if r.Server.Library == FastMCP {
			sent.Schema = fastSchema(writer, &record, docs)
		} else {
			sent.Schema = sdkSchema(writer, &record, r)
		}
		sent.Unresolved = writer.Unresolved
		return sent
	}
}

func fastSchema(writer *hints.Pydantic, record *hints.Record, docs map[string]string) spec.Object {
	for i, field := range record.Fields {
		if field.Description == "" && field.Type.Description == "" {
			record.Fields[i].Description = cmp.Or(field.Type.Prose, docs[cmp.Or(field.Aliased, field.Name)])
		}
		if field.Type.IsClass() && field.Default == nil {
			record.Fields[i].HasDefault = false
		}
	}
	record.Extra = "forbid"
	return hints.Rewrite(writer.Root(record), func(_ string, schema spec.Object) (spec.Object, bool) {
		// FastMCP prunes titles, but does not take something with only a title and a default for a schema.
		_, hasDefault := schema.Lookup("default")
		if hasDefault && len(schema.Without("title", "default", "description")) == 0 {
			return schema, true
		}
		return schema.Without("title"), true
	})
}

// sdkSchema makes a string of a parameter with no hint, and a required parameter of a starred one.
func sdkSchema(writer *hints.Pydantic, record *hints.Record, r Registration) spec.Object {
	text := &hints.Type{Kind: hints.Scalar, JSON: "string"}
	for i, field := range record.Fields {
		if field.Type.Kind == hints.Any && field.Type.Name == "" {
			record.Fields[i].Type, record.Fields[i].Title = text, field.Name
		}
	}
	for _, param := range r.Function.Def.Params {
		if param.Kind == syntax.VarKeyword || param.Kind == syntax.VarPositional {
			field := hints.Field{Name: param.Name, Required: true, Type: text, Details: hints.Details{Title: param.Name}}
			scope := r.Function.Scope
			if param.Annotation != nil {
				field.Type, field.Title = new(hints.Reader).Type(scope, scope.Eval(param.Annotation)), ""
			}
			record.Fields = append(record.Fields, field)
		}
	}
	schema := writer.Root(record)
	if r.Server.Library == SDK1 {
		return schema.With("title", r.Function.Def.Name.ID+"Arguments")
	}
	return hints.Rewrite(schema, func(key string, schema spec.Object) (spec.Object, bool) {
		if key == "properties" {
			return schema.Without("title"), true
		}
		return schema, true
	})
}

var annotationNames = []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// annotationsOf reads a dict or ToolAnnotations(...), in either spelling of its keys.
func annotationsOf(value python.Value) (annotations spec.Object) {
	dict, _ := value.(*python.Dict)
	if _, call, scope := python.CallOf(value); call != nil {
		dict = new(scope.Arguments(call).Named)
	}
	for i := 0; dict != nil && i < len(dict.Keys); i++ {
		key := strings.ReplaceAll(python.Str(dict.Keys[i]), "_", "")
		j := slices.IndexFunc(annotationNames, func(name string) bool { return strings.EqualFold(name, key) })
		_, isText := dict.Values[i].(string)
		if _, isFlag := dict.Values[i].(bool); j == 0 && isText || j > 0 && isFlag {
			annotations = annotations.With(annotationNames[j], dict.Values[i])
		}
	}
	return annotations
}
