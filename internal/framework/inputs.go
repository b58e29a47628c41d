package framework

import (
	"cmp"
	"fmt"
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// OfFunction starts a tool that is a function, or a method of owner.
func OfFunction(framework string, function *python.Function, owner *python.Class) Tool {
	def, module := function.Def, function.Scope.Module
	tool := &spec.Tool{
		Name: def.Name.ID, ModelName: def.Name.ID, Symbol: Symbol(function.Scope, def.Name.ID), Framework: framework,
		Location: Locate(module, def.Name.Span),
	}
	tool.DescriptionAt = tool.Location
	if literal := python.Docstring(def.Body); literal != nil {
		tool.DescriptionAt = Locate(module, literal.Span)
	}
	if owner != nil {
		tool.Symbol = Symbol(owner.Body(), tool.Name)
		if function.Class() != owner {
			tool.Location = Locate(owner.Scope.Module, owner.Def.Name.Span)
		}
	}
	return Tool{Tool: tool, Entry: function, Owner: owner}
}

// Doc returns a function's docstring as written, and marks the description if that is computed.
func (t *Tool) Doc(function *python.Function) string {
	text, known := function.Doc()
	if !known {
		t.MarkUnresolved("description")
		return ""
	}
	return text
}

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
	t.InputSchema, t.Params = schema, nil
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
	t.Input, t.WrittenAt = nil, func(...string) spec.Location { return at }
}

// NoParameters is the schema of a tool that takes nothing.
func NoParameters() spec.Object { return hints.Typed("object").With("properties", spec.Object{}) }

// OfCall starts a tool that is an object made by a call, around a function if that is known.
func OfCall(framework string, site *Site, function *python.Function) Tool {
	at := Locate(site.Module, site.Node.Range())
	tool := Tool{
		Tool: &spec.Tool{Framework: framework, Location: at, DescriptionAt: at, Name: site.Variable}, Entry: function,
	}
	if function != nil {
		tool.Name = function.Def.Name.ID
	}
	tool.ModelName, tool.Symbol = tool.Name, site.Variable
	if site.Variable == "" || site.Within != nil {
		tool.Symbol = cmp.Or(site.Variable, tool.Name, fmt.Sprint("line", at.Line))
	}
	// The variable may be local, or under a __main__ guard, so the worker can make the object anew.
	tool.Recipe = spec.Object{{Key: "expression", Value: site.Text(site.Node)}, {Key: "variable", Value: site.Variable}}
	tool.Uses = []python.Value{python.Opaque{Scope: site.Scope(), Expr: site.Node.(syntax.Expr)}}
	return tool
}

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
	callee, _, _ := python.CallOf(instance)
	owner, _ = callee.(*python.Class)
	if self, ok := instance.(python.Parameter); ok && self.Name == self.Function.Def.Params[0].Name {
		owner = self.Function.Class()
	}
	if owner == nil {
		return nil, nil
	}
	method, _ := owner.Lookup(attribute.Attr)
	if function, ok = method.(*python.Function); !ok {
		return nil, nil
	}
	return function, owner
}
