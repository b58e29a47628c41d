package hints

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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
			schema = schema.With("title", titleOf(field.Name))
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

// titleOf is Python's name.title(), with spaces for underscores.
func titleOf(name string) string {
	inWord := false
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		starts := !inWord
		inWord = unicode.IsUpper(r) || unicode.IsLower(r)
		switch {
		case r == '_':
			return ' '
		case starts:
			return unicode.ToTitle(r)
		}
		return unicode.ToLower(r)
	}, name))
}

func (w *Pydantic) schema(t *Type) spec.Object {
	if !w.Admits(t) {
		return w.detail(spec.Object{}, t.Details)
	}
	schema := spec.Object{}
	switch t.Kind {
	case Null:
		schema = Typed("null")
	case Scalar:
		// A Decimal is a union whose pattern differs between versions.
		w.Unresolved = w.Unresolved || t.Name == "decimal.Decimal"
		schema = Typed(t.JSON)
		if t.Format != "" || t.Name == "bytes" {
			schema = schema.With("format", cmp.Or(t.Format, "binary"))
		}
	case Array:
		schema = Typed("array").With("items", append(w.each(t.Args), spec.Object{})[0])
		if t.IsSet() {
			schema = schema.With("uniqueItems", true)
		}
	case Tuple:
		schema = Typed("array").With("prefixItems", w.each(t.Args)).With("minItems", len(t.Args)).With("maxItems",
			len(t.Args))
	case Mapping:
		schema = Typed("object").With("additionalProperties", true)
		if values := append(w.each(t.Args), spec.Object{})[0].(spec.Object); len(values) > 0 {
			schema = schema.With("additionalProperties", values)
		}
	case Union:
		members, nullable := t.Members()
		schemas := w.each(members)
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

func (w *Pydantic) each(types []*Type) (schemas []any) {
	for _, t := range types {
		schemas = append(schemas, w.schema(t))
	}
	return schemas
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

func (w *Pydantic) placed(name string, schema spec.Object, apart bool) spec.Object {
	if !apart {
		return schema
	}
	w.definitions = w.definitions.With(name, schema)
	return reference(name)
}

func reference(name string) spec.Object { return spec.Object{{Key: "$ref", Value: "#/$defs/" + name}} }

func (w *Pydantic) detail(schema spec.Object, details Details) spec.Object {
	limits := details.Limits
	if examples, given := limits.Lookup("examples"); given {
		schema, limits = schema.With("examples", examples), limits.Without("examples")
	}
	members, isUnion := schema.Get("anyOf").([]any)
	if isUnion && len(members) == 2 && members[1].(spec.Object).Text("type") == "null" {
		schema = schema.With("anyOf", []any{Limit(members[0].(spec.Object), limits), members[1]})
	} else {
		schema = Limit(schema, limits)
		w.Unresolved = w.Unresolved || isUnion && len(limits) > 0
	}
	for _, extra := range details.Extra {
		schema = schema.With(extra.Key, extra.Value)
	}
	if details.Title != "" {
		schema = schema.With("title", details.Title)
	}
	return Described(schema, details.Description)
}

// Choices is pydantic's schema of the values of a Literal or an Enum.
func Choices(t *Type) spec.Object {
	schema := spec.Object{}
	if kind := ChoiceType(t.Choices); kind != "" {
		schema = Typed(kind)
	}
	if t.Kind == Literal && len(t.Choices) == 1 {
		return schema.With("const", t.Choices[0])
	}
	return schema.With("enum", t.Choices)
}

// Described adds a description, unless that is empty.
func Described(schema spec.Object, description string) spec.Object {
	if description == "" {
		return schema
	}
	return schema.With("description", description)
}

// Rewrite applies a change to a schema and to each one in it. The key is the keyword under which that stands, and "" at
// the top. If the change returns false, what is further in stays as it is.
func Rewrite(schema spec.Object, change func(key string, schema spec.Object) (spec.Object, bool)) spec.Object {
	var rewrite func(key string, value any) any
	rewrite = func(key string, value any) any {
		switch v := value.(type) {
		case []any:
			items := slices.Clone(v)
			for i := range items {
				items[i] = rewrite(key, items[i])
			}
			return items
		case spec.Object:
			changed, goOn := change(key, v)
			changed = slices.Clone(changed)
			for i := 0; goOn && i < len(changed); i++ {
				switch member := changed[i]; member.Key {
				case "items", "additionalProperties", "anyOf", "oneOf", "allOf", "prefixItems":
					changed[i].Value = rewrite(member.Key, member.Value)
				case "properties", "$defs":
					named, _ := member.Value.(spec.Object)
					named = slices.Clone(named)
					for j := range named {
						named[j].Value = rewrite(member.Key, named[j].Value)
					}
					changed[i].Value = named
				}
			}
			return changed
		}
		return value
	}
	return rewrite("", schema).(spec.Object)
}
