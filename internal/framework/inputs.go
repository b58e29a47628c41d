package framework

import (
	"cmp"
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Signature reads a function's parameters, with what the docstring says of them. A bound method loses its first.
func Signature(reader *hints.Reader, function *python.Function, bound bool, doc string) *hints.Record {
	skip := 0
	if bound && !function.Decorated("builtins.staticmethod") {
		skip = 1
	}
	return reader.Parameters(function, skip, docstring.Parse(doc).Params)
}

// SetInput gives the tool the schema of a record. With prose, docstrings count as descriptions.
func (t *Tool) SetInput(record *hints.Record, prose bool) {
	declared := hints.Declared{Prose: prose}
	t.Input = record
	t.SetSchema(declared.Root(record), t.Location)
	if declared.Unresolved {
		t.MarkUnresolved("input_schema")
	}
	for i, field := range record.Fields[:len(t.Params)] {
		t.Params[i].Location = Locate(field.Module, field.At)
		t.Params[i].DescriptionUnknown = field.DescriptionUnknown || field.Type.DescriptionUnknown ||
			prose && slices.Contains(t.Unresolved, "description")
	}
}

// SetSchema gives the tool a schema that is written at a place, and the parameters in it.
func (t *Tool) SetSchema(schema spec.Object, at spec.Location) {
	t.InputSchema = schema
	t.Params = nil
	properties, _ := schema.Get("properties").(spec.Object)
	required := schematext.Required(schema)
	for _, property := range properties {
		own, _ := property.Value.(spec.Object)
		t.Params = append(t.Params, spec.Param{
			Name: property.Key, Schema: own, Location: at, Required: required[property.Key],
			DescriptionUnknown: slices.Contains(t.Unresolved, "input_schema"),
		})
	}
}

// SetWrittenSchema gives the tool a schema that the author wrote as a dict. What is computed in it is left out.
func (t *Tool) SetWrittenSchema(value python.Value, at spec.Location) {
	data, known := new(hints.Reader).Data(value)
	schema, isObject := data.(spec.Object)
	if !known || !isObject {
		t.MarkUnresolved("input_schema")
	}
	if !isObject {
		schema = NoParameters()
	}
	t.SetSchema(schema, at)
	t.Input = nil
	t.WrittenAt = func(...string) spec.Location { return at }
}

// SetWritten marks the schema as written as a dict, and points each parameter at its key.
func (t *Tool) SetWritten(at func(path ...string) spec.Location) {
	t.WrittenAt = at
	for i, param := range t.Params {
		t.Params[i].Location = at("properties", param.Name)
	}
}

// NoParameters is the schema of a tool that takes nothing.
func NoParameters() spec.Object { return hints.Typed("object").With("properties", spec.Object{}) }

// Callable gives the function behind a value and, if that is a method of an instance, the instance's class.
func Callable(value python.Value) (function *python.Function, owner *python.Class) {
	if function, ok := value.(*python.Function); ok {
		if function.Decorated("builtins.classmethod") {
			return function, function.Class()
		}
		return function, nil
	}
	opaque, _ := value.(python.Opaque)
	attribute, ok := opaque.Expr.(*syntax.Attribute)
	if !ok {
		return nil, nil
	}
	instance := opaque.Scope.Eval(attribute.Value)
	if held, ok := instance.(python.Opaque); ok {
		// The instance is kept in an attribute, as in self.client.search.
		if values := AssignedToAttribute(held); len(values) == 1 {
			instance = values[0]
		}
	}
	callee, _, _ := python.CallOf(instance)
	owner, _ = callee.(*python.Class)
	owner = cmp.Or(owner, ClassOfSelf(instance))
	if owner == nil {
		return nil, nil
	}
	method, _ := owner.Lookup(attribute.Attr)
	function, ok = method.(*python.Function)
	if !ok {
		return nil, nil
	}
	return function, owner
}

// ClassOfSelf gives the class of a method's first parameter, and nil for any other value.
func ClassOfSelf(value python.Value) *python.Class {
	self, ok := value.(python.Parameter)
	if !ok || self.Name != self.Function.Def.Params[0].Name || self.Function.Decorated("builtins.staticmethod") {
		return nil
	}
	return self.Function.Class()
}
