package hints

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Field is a parameter, or a field of a class.
type Field struct {
	Name     string
	Schema   spec.Object
	Required bool
	// DescriptionUnknown marks a description that is computed at run time.
	DescriptionUnknown bool
}

// Object is the schema of an object with these fields.
func Object(fields []Field) spec.Object {
	properties, required := spec.Object{}, []any{}
	for _, field := range fields {
		properties = append(properties, spec.Member{Key: field.Name, Value: field.Schema})
		if field.Required {
			required = append(required, field.Name)
		}
	}
	return typed("object").With("properties", properties).With("required", required)
}

// Describe gives the field a description unless its hint already did.
func (f *Field) Describe(description string) {
	if description != "" && f.Schema.Text("description") == "" {
		f.Schema = f.Schema.With("description", description)
	}
}

// Field converts "name: annotation = value", of which either expression may be nil.
func (c *Converter) Field(scope *python.Scope, name string, annotation, value syntax.Expr) Field {
	before := c.unknownDescriptions
	field := Field{Name: name, Schema: spec.Object{}, Required: value == nil}
	if annotation != nil {
		field.Schema = c.schema(scope, scope.Eval(annotation))
	}
	initial := scope.Eval(value)
	callee, call, callScope := python.CallOf(initial)
	if isPydanticField(callee) || callee == python.External("dataclasses.field") {
		field.Schema = c.constrain(field.Schema, callScope, call)
		value = call.Argument(0, "default")
		if initial = callScope.Eval(value); initial == ellipsis {
			value = nil
		}
		field.Required = value == nil && call.Keyword("default_factory") == nil
	}
	if value != nil {
		if data, known := c.data(initial, 0); known {
			field.Schema = field.Schema.With("default", data)
		} else {
			c.Unresolved = true
		}
	}
	field.DescriptionUnknown = c.unknownDescriptions > before
	return field
}

func isPydanticField(callee python.Value) bool {
	name, _ := callee.(python.External)
	return strings.HasPrefix(string(name), "pydantic.") && strings.HasSuffix(string(name), ".Field")
}

// annotate applies the extras of Annotated: text, Doc("text") and pydantic's Field.
func (c *Converter) annotate(schema spec.Object, extras []python.Value) spec.Object {
	for _, extra := range extras {
		callee, call, scope := python.CallOf(extra)
		switch {
		case isPydanticField(callee):
			schema = c.constrain(schema, scope, call)
		case callee == python.External("typing.Doc"):
			schema = c.describe(schema, scope.Eval(call.Argument(0, "documentation")))
		default:
			if _, isMarker := callee.(python.External); !isMarker {
				schema = c.describe(schema, extra)
			}
		}
	}
	return schema
}

func (c *Converter) describe(schema spec.Object, description python.Value) spec.Object {
	data, _ := c.data(description, 0)
	if text, known := data.(string); known {
		return schema.With("description", text)
	}
	switch description.(type) {
	case nil, string, python.Opaque, python.External:
		c.unknownDescriptions++
		c.Unresolved = true
	}
	return schema
}

var constraintKeywords = map[string]string{
	"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum", "multiple_of": "multipleOf",
	"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern", "examples": "examples",
}

// constrain applies the arguments of a Field(...) call.
func (c *Converter) constrain(schema spec.Object, scope *python.Scope, call *syntax.Call) spec.Object {
	for _, argument := range call.Keywords {
		value := scope.Eval(argument.Value)
		keyword := constraintKeywords[argument.Name]
		if holdsArray(schema) {
			keyword = strings.Replace(keyword, "Length", "Items", 1)
		}
		switch data, known := c.data(value, 0); {
		case argument.Name == "description":
			schema = c.describe(schema, value)
		case argument.Name == "metadata":
			if metadata, ok := value.(*python.Dict); ok && metadata.Get("description") != nil {
				schema = c.describe(schema, metadata.Get("description"))
			}
		case keyword != "" && known:
			if data != nil {
				schema = schema.With(keyword, data)
			}
		case keyword != "" || argument.Name == "":
			c.Unresolved = true
		}
	}
	return schema
}

func holdsArray(schema spec.Object) bool {
	choices, _ := schema.Get("anyOf").([]any)
	return schema.Text("type") == "array" ||
		slices.ContainsFunc(choices, func(choice any) bool { return holdsArray(choice.(spec.Object)) })
}
