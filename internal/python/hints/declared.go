package hints

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"toolkit/spec"
)

// Declared writes JSON Schema that says what the author wrote. A type that is not known accepts anything.
type Declared struct {
	Budget
	// Prose takes docstrings and bare text in Annotated as descriptions.
	Prose bool

	definitions     spec.Object
	open, recursive []*Record
}

// Root is the schema of a tool's input. Classes are written in place unless they contain themselves.
func (d *Declared) Root(record *Record) spec.Object {
	d.Unresolved = d.Unresolved || record.Incomplete
	schema := d.record(record)
	if record.Open {
		schema = schema.With("additionalProperties", true)
	}
	if len(d.definitions) > 0 {
		schema = schema.With("$defs", d.definitions)
	}
	return schema
}

func (d *Declared) record(record *Record) spec.Object {
	if slices.Contains(d.open, record) {
		d.recursive = append(d.recursive, record)
		return reference(record.Name)
	}
	d.open = append(d.open, record)
	properties, required := spec.Object{}, []any{}
	for _, field := range record.Fields {
		d.Check(field.Details)
		d.Unresolved = d.Unresolved || field.DefaultUnknown
		schema := d.detail(d.schema(field.Type), field.Details)
		if field.HasDefault {
			schema = schema.With("default", field.Default)
		}
		properties = append(properties, spec.Member{Key: field.Name, Value: schema})
		if field.Required {
			required = append(required, field.Name)
		}
	}
	d.open = d.open[:len(d.open)-1]
	schema := Typed("object").With("properties", properties).With("required", required)
	if slices.Contains(d.recursive, record) {
		d.definitions = d.definitions.With(record.Name, schema)
	}
	return schema
}

func (d *Declared) schema(t *Type) spec.Object {
	if !d.Admits(t) {
		return d.detail(spec.Object{}, t.Details)
	}
	schema := spec.Object{}
	switch t.Kind {
	case Null:
		schema = Typed("null")
	case Scalar:
		schema = Typed(t.JSON)
		if t.Format != "" {
			schema = schema.With("format", t.Format)
		}
	case Array:
		schema = Typed("array").With("items", append(d.each(t.Args), spec.Object{})[0])
		if t.IsSet() {
			schema = schema.With("uniqueItems", true)
		}
	case Tuple:
		// Some providers refuse an array without "items".
		schema = Typed("array").With("prefixItems", d.each(t.Args)).With("items", spec.Object{}).
			With("minItems", len(t.Args)).With("maxItems", len(t.Args))
	case Mapping:
		schema = Typed("object")
		if values := append(d.each(t.Args), spec.Object{})[0].(spec.Object); len(values) > 0 {
			schema = schema.With("additionalProperties", values)
		}
	case Union:
		members := d.each(t.Args)
		if !slices.ContainsFunc(members, func(member any) bool { return len(member.(spec.Object)) == 0 }) {
			schema = AnyOf(members)
		}
	case Literal, Enum:
		if kind := ChoiceType(t.Choices); kind != "" {
			schema = Typed(kind)
		}
		schema = schema.With("enum", t.Choices)
	case Object:
		schema = d.record(t.Record)
	}
	return d.detail(schema, t.Details)
}

func (d *Declared) each(types []*Type) (schemas []any) {
	for _, t := range types {
		schemas = append(schemas, d.schema(t))
	}
	return schemas
}

func (d *Declared) detail(schema spec.Object, details Details) spec.Object {
	description := details.Description
	if d.Prose {
		description = cmp.Or(description, schema.Text("description"), details.Prose)
	}
	if description != "" {
		schema = schema.With("description", description)
	}
	if choices, listed := details.Extra.Get("enum").([]any); listed {
		schema = schema.With("enum", choices)
	}
	return Limit(schema, details.Limits)
}

// AnyOf is the schema of a union, without repeats.
func AnyOf(members []any) spec.Object {
	var distinct []any
	for _, member := range members {
		if !slices.ContainsFunc(distinct, func(other any) bool { return reflect.DeepEqual(other, member) }) {
			distinct = append(distinct, member)
		}
	}
	if len(distinct) == 1 {
		return distinct[0].(spec.Object)
	}
	return spec.Object{{Key: "anyOf", Value: distinct}}
}

// Limit adds limits to a schema, under the keywords that its type has for them.
func Limit(schema, limits spec.Object) spec.Object {
	for _, limit := range limits {
		if holdsArray(schema) {
			limit.Key = strings.Replace(limit.Key, "Length", "Items", 1)
		}
		schema = schema.With(limit.Key, limit.Value)
	}
	return schema
}

func holdsArray(schema spec.Object) bool {
	choices, _ := schema.Get("anyOf").([]any)
	return schema.Text("type") == "array" ||
		slices.ContainsFunc(choices, func(choice any) bool { return holdsArray(choice.(spec.Object)) })
}
