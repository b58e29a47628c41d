package hints

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Parameters reads a function's parameters, less the first skip. Each may be described in docs.
func (r *Reader) Parameters(function *python.Function, skip int, docs map[string]string) *Record {
	scope, params := function.Scope, function.Def.Params
	record := &Record{Name: function.Def.Name.ID, OfFunction: true}
	for i, param := range params {
		if param.Kind == syntax.VarPositional || param.Kind == syntax.VarKeyword || i < skip {
			record.Open = record.Open || param.Kind == syntax.VarKeyword
			continue
		}
		if slices.Contains(r.Skipped, param.Name) {
			continue
		}
		field := r.field(scope, param.Name, param.Annotation, param.Default)
		field.At = param.Span
		field.describe(docs[param.Name])
		if r.Aliases {
			applyAlias(&field, scope, param.Annotation, param.Default)
		}
		record.Fields = append(record.Fields, field)
	}
	return record
}

func (f *Field) describe(prose string) {
	if f.Prose == "" && f.Type.Prose == "" {
		f.Prose = prose
	}
}

// field reads "name: annotation = value", of which either expression may be nil.
func (r *Reader) field(scope *python.Scope, name string, annotation, value syntax.Expr) Field {
	field := Field{Name: name, Type: &Type{Kind: Any}, Module: scope.Module, Required: true}
	if annotation != nil {
		field.Type = r.Type(scope, scope.Eval(annotation))
	}
	if wrapper, extras := Generic(scope, scope.Eval(annotation)); wrapper == "Annotated" {
		for _, extra := range extras {
			if callee, call, callScope := python.CallOf(extra); IsField(callee) && value == nil {
				r.initialise(&field, callScope, call)
			}
		}
	}
	if value != nil {
		r.assign(&field, scope.Eval(value))
	}
	return field
}

// assign applies what stands after the "=".
func (r *Reader) assign(field *Field, value python.Value) {
	if callee, call, scope := python.CallOf(value); IsField(callee) || callee == python.External("dataclasses.field") {
		r.constrain(&field.Details, scope, call)
		r.initialise(field, scope, call)
	} else {
		r.setDefault(field, value)
	}
}

// initialise reads the default or default_factory of a Field(...) call.
func (r *Reader) initialise(field *Field, scope *python.Scope, call *syntax.Call) {
	field.Required = call.Keyword("default_factory") == nil
	if written := call.Argument(0, "default"); written != nil {
		field.ellipsis = scope.Eval(written) == ellipsis
		r.setDefault(field, scope.Eval(written))
	}
}

func (r *Reader) setDefault(field *Field, value python.Value) {
	if value == ellipsis {
		field.ellipsis = true
		return
	}
	field.Required = false
	if callee, _, _ := python.CallOf(value); r.AsWritten && callee == python.External("builtins.object") {
		return
	}
	field.Default, field.HasDefault = r.Data(value)
	if !field.HasDefault {
		field.Default = nil
		field.DefaultUnknown = true
	}
}

// IsField recognises pydantic's Field.
func IsField(callee python.Value) bool { return fromPydantic(callee, ".Field") }

func fromPydantic(callee python.Value, ending string) bool {
	name, _ := callee.(python.External)
	return strings.HasPrefix(string(name), "pydantic.") && strings.HasSuffix(string(name), ending)
}

// annotate applies the extras of Annotated: text, Doc("text") and pydantic's Field.
func (r *Reader) annotate(details *Details, extras []python.Value) {
	for _, extra := range extras {
		callee, call, scope := python.CallOf(extra)
		marker, isMarker := callee.(python.External)
		switch {
		case IsField(callee), fromPydantic(callee, ".StringConstraints"):
			r.constrain(details, scope, call)
		case marker == "typing.Doc":
			r.describe(details, &details.Prose, scope.Eval(call.Argument(0, "documentation")))
		case !isMarker:
			r.describe(details, &details.Prose, extra)
		case r.AsWritten && boundMarkers[marker] != "":
			limit, known := r.Data(scope.Eval(call.Argument(0, boundMarkers[marker])))
			details.Incomplete = details.Incomplete || !known
			if known {
				details.Limits = details.Limits.With(limitKeywords[boundMarkers[marker]], limit)
			}
		case fromPydantic(callee, "Validator"), fromPydantic(callee, "Serializer"):
		case fromPydantic(callee, ""), strings.HasPrefix(string(marker), "annotated_types."):
			details.Incomplete = true
		}
	}
}

func (r *Reader) describe(details *Details, into *string, description python.Value) {
	data, _ := r.Data(description)
	if text, known := data.(string); known {
		*into = text
		return
	}
	switch description.(type) {
	case nil, string, python.Opaque, python.External:
		details.DescriptionUnknown = true
	}
}

var limitKeywords = map[string]string{
	"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum", "multiple_of": "multipleOf",
	"min_length": "minLength", "max_length": "maxLength", "min_items": "minLength", "max_items": "maxLength",
	"pattern": "pattern", "regex": "pattern", "examples": "examples",
}

// boundMarkers gives the argument of Field that each of annotated-types' markers stands for.
var boundMarkers = map[python.External]string{
	"annotated_types.Ge": "ge", "annotated_types.Gt": "gt", "annotated_types.Le": "le", "annotated_types.Lt": "lt",
	"annotated_types.MinLen": "min_length", "annotated_types.MaxLen": "max_length",
	"annotated_types.MultipleOf": "multiple_of",
}

// silentArguments are those of Field that leave no trace in a schema.
var silentArguments = []string{
	"default", "default_factory", "alias", "validation_alias", "serialization_alias",
	"alias_priority", "exclude", "include",
	"repr", "frozen", "allow_mutation", "validate_default", "strict", "init", "init_var", "kw_only", "compare", "hash",
	"allow_inf_nan", "union_mode", "coerce_numbers_to_str", "fail_fast", "strip_whitespace", "to_lower", "to_upper",
}

// constrain applies the arguments of a Field(...) call.
func (r *Reader) constrain(details *Details, scope *python.Scope, call *syntax.Call) {
	for _, argument := range call.Keywords {
		name, value := argument.Name, scope.Eval(argument.Value)
		if slices.Contains(silentArguments, name) {
			continue
		}
		keyword := limitKeywords[name]
		details.OfText = details.OfText || r.Pydantic1 && strings.HasSuffix(name, "_length")
		if r.Pydantic1 && (name == "pattern" || name == "examples") {
			keyword = "" // It copies these into the schema, and enforces nothing.
		}
		data, known := r.Data(value)
		more, isObject := data.(spec.Object)
		switch {
		case name == "description":
			r.describe(details, &details.Description, value)
		case name == "metadata":
			if metadata, ok := value.(*python.Dict); ok && metadata.Get("description") != nil {
				r.describe(details, &details.Prose, metadata.Get("description"))
			}
		case !known || name == "" || name == "discriminator" || name == "const":
			details.Incomplete = true
		case data == nil:
		case name == "title":
			details.Title = python.Str(value)
		case keyword != "":
			details.Limits = details.Limits.With(keyword, data)
		case name == "json_schema_extra" && isObject && !r.Pydantic1:
			details.Extra = append(slices.Clip(details.Extra), more...)
		default:
			details.Extra = details.Extra.With(name, data)
		}
	}
}
