package hints

import (
	"slices"
	"strings"

	"toolkit/spec"
)

// Pydantic writes JSON Schema as pydantic 2 does, with a title for each class and field.
type Pydantic struct {
	Budget
	// References puts every class under $defs. Otherwise only one that contains itself goes there.
	References bool

	definitions     spec.Object
	open, recursive []*Record
}

// Root is the schema of a tool's input, less the title and description of its own class.
func (w *Pydantic) Root(record *Record) spec.Object {
	w.Unresolved = w.Unresolved || record.Incomplete
	schema := w.fields(record)
	if len(w.definitions) > 0 {
		schema = schema.With("$defs", w.definitions)
	}
	return schema
}

func (w *Pydantic) fields(record *Record) spec.Object {
	properties, required := spec.Object{}, []any{}
	for _, field := range record.Fields {
		w.Check(field.Details)
		w.Unresolved = w.Unresolved || field.DefaultUnknown
		schema := w.detail(w.schema(field.Type), field.Details)
		members, _ := field.Type.Members()
		if field.Title == "" && field.Type.Title == "" && (len(members) != 1 || !members[0].IsClass()) {
			schema = schema.With("title", strings.TrimSpace(Title(field.Name)))
		}
		if field.HasDefault {
			schema = schema.With("default", field.Default)
		}
		properties = append(properties, spec.Member{Key: field.Name, Value: schema})
		if field.Required {
			required = append(required, field.Name)
		}
	}
	schema := Typed("object").With("properties", properties)
	if len(required) > 0 {
		schema = schema.With("required", required)
	}
	if record.Extra == "forbid" || record.Extra == "allow" {
		schema = schema.With("additionalProperties", record.Extra == "allow")
	}
	return schema
}

func (w *Pydantic) schema(t *Type) spec.Object {
	if !w.Admits(t) {
		return w.detail(spec.Object{}, t.Details)
	}
	schema := t.BasicSchema(w.schema)
	switch t.Kind {
	case Scalar:
		w.CheckDecimal(t)
		schema = t.ScalarSchema()
	case Mapping:
		if schema.Get("additionalProperties") == nil {
			schema = schema.With("additionalProperties", true)
		}
	case Union:
		members, nullable := t.Members()
		schemas := Schemas(members, w.schema)
		if nullable {
			schemas = append(schemas, Typed("null"))
		}
		schema = AnyOf(schemas)
	case Literal:
		schema = Choices(t)
	case Enum:
		schema = w.placed(t.Name, Described(Choices(t), t.Doc).With("title", t.Name), w.References)
	case Object:
		schema = w.class(t.Record)
	}
	return w.detail(schema, t.Details)
}

func (w *Pydantic) class(record *Record) spec.Object {
	if slices.Contains(w.open, record) || w.References && w.definitions.Get(record.Name) != nil {
		w.recursive = append(w.recursive, record)
		return reference(record.Name)
	}
	w.open = append(w.open, record)
	schema := Described(w.fields(record), record.Doc).With("title", record.Name)
	w.open = w.open[:len(w.open)-1]
	// Frameworks differ in how far they unroll a class that contains itself, and a named tuple is an array.
	recursive := !w.References && slices.Contains(w.recursive, record)
	w.Unresolved = w.Unresolved || recursive || record.Class != nil && record.Class.Inherits("typing.NamedTuple")
	return w.placed(record.Name, schema, w.References || recursive)
}

// placed gives a class's schema as it is or, if apart is set, a reference to it under $defs.
func (w *Pydantic) placed(name string, schema spec.Object, apart bool) spec.Object {
	if !apart {
		return schema
	}
	w.definitions = w.definitions.With(name, schema)
	return reference(name)
}

func reference(name string) spec.Object { return spec.Object{{Key: "$ref", Value: "#/$defs/" + name}} }

func (w *Pydantic) detail(schema spec.Object, details Details) spec.Object {
	if examples, given := details.Limits.Lookup("examples"); given {
		schema = schema.With("examples", examples)
	}
	schema = w.LimitOptional(schema, details.Limits.Without("examples"))
	for _, extra := range details.Extra {
		schema = schema.With(extra.Key, extra.Value)
	}
	if details.Title != "" {
		schema = schema.With("title", details.Title)
	}
	return Described(schema, details.Description)
}
