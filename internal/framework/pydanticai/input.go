package pydanticai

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

// IsContext reports whether a parameter is hinted as a RunContext.
func IsContext(function *python.Function, param *syntax.Param) bool {
	return hints.Refers(function.Scope, param.Annotation, framework.NamedLike(contextHint))
}

// IsNamedLikeContext reports whether a parameter's name shows that its author means the RunContext.
func IsNamedLikeContext(param *syntax.Param) bool {
	return slices.Contains([]string{"", "ctx", "context", "run_ctx", "run_context"}, strings.Trim(param.Name, "_"))
}

// overrideInjection gives the context to the first parameter of a function that is said to take it, whatever its hint.
// One that is plainly the model's is left so, for lint to report.
func overrideInjection(r *functiontools.Reading, param *syntax.Param) python.Certainty {
	params := r.Entry.Def.Params
	if r.Use.Bound && !r.Entry.Decorated("builtins.staticmethod") {
		params = params[1:]
	}
	takesContext := r.Use.Form.Name == "tool" || r.Use.Option("takes_ctx") == true
	if takesContext && slices.Index(params, param) == 0 &&
		(param.Annotation == nil || IsNamedLikeContext(param) || hintOf(r.Entry, param).Kind == hints.Unknown) {
		return python.Always
	}
	return python.Maybe
}

func hintOf(function *python.Function, param *syntax.Param) *hints.Type {
	if param.Annotation == nil {
		return &hints.Type{Kind: hints.Any}
	}
	return new(hints.Reader).Type(function.Scope, function.Scope.Eval(param.Annotation))
}

func readInput(r *functiontools.Reading) {
	r.ReadInput()
	if r.Input == nil || !r.Input.OfFunction {
		return
	}
	input := r.Input
	if param := starred(r.Entry, syntax.VarPositional); param != nil {
		input.Fields = append(input.Fields, hints.Field{
			Name: param.Name, Type: &hints.Type{Kind: hints.Array, Name: "list", Args: []*hints.Type{hintOf(r.Entry, param)}},
			Required: true, Details: hints.Details{Prose: r.Parsed.Params[param.Name]},
			Module: r.Entry.Scope.Module, At: param.Span,
		})
	}
	seen := map[*hints.Record]bool{}
	for _, field := range input.Fields {
		describeAttributes(field.Type, seen)
	}
	if class := onlyClass(r); class != nil {
		// It stays the function's input, since the function gets all these fields as one object.
		input = new(*class)
		input.OfFunction = true
		r.DescribeParam = `give the field %s a Field(description="...")`
		if r.Description == "" {
			r.Description, input.Doc = class.Doc, ""
		}
	}
	r.SetInput(input, true)
}

func starred(function *python.Function, kind syntax.ParamKind) *syntax.Param {
	for _, param := range function.Def.Params {
		if param.Kind == kind {
			return param
		}
	}
	return nil
}

// onlyClass gives the model, dataclass or TypedDict that is a function's one parameter, and whose fields replace it.
func onlyClass(r *functiontools.Reading) *hints.Record {
	fields := r.Input.Fields
	if len(fields) != 1 || r.Input.Open || fields[0].Type.Kind != hints.Object {
		return nil
	}
	i := slices.IndexFunc(r.Entry.Def.Params, func(param *syntax.Param) bool { return param.Span == fields[0].At })
	hint := r.Entry.Scope.Eval(r.Entry.Def.Params[i].Annotation)
	if wrapper, _ := hints.Generic(r.Entry.Scope, hint); wrapper == "Annotated" {
		return nil
	}
	return fields[0].Type.Record
}

// describeAttributes takes the text below each field of a dataclass or a TypedDict as its description. A model was
// built without that setting, and so was all that is in it.
func describeAttributes(t *hints.Type, seen map[*hints.Record]bool) {
	for _, inner := range t.Args {
		describeAttributes(inner, seen)
	}
	record := t.Record
	if record == nil || record.Class == nil || seen[record] ||
		!record.Class.Decorated("dataclasses.dataclass") && !record.Class.Inherits("typing.TypedDict") {
		return
	}
	seen[record] = true
	inClassDocstring := docstring.Parse(record.Doc).Params
	for i, field := range record.Fields {
		if field.Type.Description == "" && field.Prose != inClassDocstring[field.Name] {
			record.Fields[i].Description = cmp.Or(field.Description, field.Prose)
		}
		describeAttributes(field.Type, seen)
	}
}

// send gives the definition that an agent hands to any model, before that adapts it to its provider.
func send(r *functiontools.Reading) framework.Sent {
	sent := framework.Sent{Name: r.ModelName, Description: r.Description, Schema: r.InputSchema}
	if r.Description == withoutTags(r.Parsed.Description) {
		sent.Description = r.Parsed.Description
	}
	if r.Dumped != nil {
		sent.Schema = r.Dumped
	}
	if r.Input == nil || !r.Input.OfFunction {
		return sent
	}
	writer := &hints.Pydantic{References: true}
	if r.Input.Class == nil {
		sent.Schema = writeParameters(r, writer)
	} else {
		sent.Schema = writeClass(r.Input, writer)
	}
	sent.Schema = withoutFieldTitles(sent.Schema)
	sent.Unresolved = writer.Unresolved
	return sent
}

func writeParameters(r *functiontools.Reading, writer *hints.Pydantic) spec.Object {
	input := *r.Input
	input.Fields = slices.Clone(input.Fields)
	for i, field := range input.Fields {
		if field.Type.Description == "" {
			input.Fields[i].Description = cmp.Or(field.Description, r.Parsed.Params[cmp.Or(field.Aliased, field.Name)])
		}
	}
	var others any = false
	if param := starred(r.Entry, syntax.VarKeyword); param != nil {
		others = true
		values := &hints.Record{Fields: []hints.Field{{Name: param.Name, Type: hintOf(r.Entry, param)}}}
		if schema := propertiesOf(withoutFieldTitles(writer.Root(values)))[0].Value.(spec.Object); len(schema) > 0 {
			others = schema
		}
	}
	return writer.Root(&input).With("additionalProperties", others)
}

func writeClass(class *hints.Record, writer *hints.Pydantic) spec.Object {
	schema := writer.Root(class)
	// A class that contains itself is handed on as a bare reference, which each provider gets unrolled in its own way.
	definitions, _ := schema.Get("$defs").(spec.Object)
	writer.Unresolved = writer.Unresolved || definitions.Get(class.Name) != nil
	return hints.Described(schema, class.Doc).With("title", class.Name)
}

func propertiesOf(schema spec.Object) spec.Object {
	properties, _ := schema.Get("properties").(spec.Object)
	return properties
}

// withoutFieldTitles edits a schema that has just been written. Its classes keep their titles.
func withoutFieldTitles(schema spec.Object) spec.Object {
	properties := propertiesOf(schema)
	for i, property := range properties {
		properties[i].Value = property.Value.(spec.Object).Without("title")
	}
	definitions, _ := schema.Get("$defs").(spec.Object)
	for _, definition := range definitions {
		withoutFieldTitles(definition.Value.(spec.Object))
	}
	return schema
}
