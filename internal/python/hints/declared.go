package hints

import (
	"cmp"
	"slices"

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
	schema := t.BasicSchema(d.schema)
	switch t.Kind {
	case Tuple:
		// Some providers refuse an array without "items". It goes after "type" and "prefixItems".
		schema = slices.Insert(schema, 2, spec.Member{Key: "items", Value: spec.Object{}})
	case Union:
		members := Schemas(t.Args, d.schema)
		if !slices.ContainsFunc(members, func(member any) bool { return len(member.(spec.Object)) == 0 }) {
			schema = AnyOf(members)
		}
	case Literal, Enum:
		schema = typedByChoices(t.Choices).With("enum", t.Choices)
	case Object:
		schema = d.record(t.Record)
	}
	return d.detail(schema, t.Details)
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
