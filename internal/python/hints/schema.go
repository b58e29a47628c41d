package hints

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"toolkit/spec"
)

// This file has the parts that the writers of JSON Schema share.

// Budget stops types that refer to each other from multiplying without end as they are written out.
type Budget struct {
	// Unresolved is set once any part could not be worked out.
	Unresolved bool
	types      int
}

const maxTypes = 10_000

// Admits counts a type, and reports whether it can be written.
func (b *Budget) Admits(t *Type) bool {
	b.types++
	admitted := b.types <= maxTypes && t.Kind != Unknown && t.Kind != Opaque
	b.Unresolved = b.Unresolved || !admitted || t.Record != nil && t.Record.Incomplete
	b.Check(t.Details)
	return admitted
}

// Check notes details that are computed.
func (b *Budget) Check(details Details) {
	b.Unresolved = b.Unresolved || details.Incomplete || details.DescriptionUnknown
}

// CheckDecimal notes a Decimal, which pydantic 2 writes as a union whose pattern differs between versions.
func (b *Budget) CheckDecimal(t *Type) { b.Unresolved = b.Unresolved || t.Name == "decimal.Decimal" }

// LimitOptional adds limits as pydantic 2 does: to T, for "T | None". Limits on any other union are unresolved.
func (b *Budget) LimitOptional(schema, limits spec.Object) spec.Object {
	members, isUnion := schema.Get("anyOf").([]any)
	if isUnion && len(members) == 2 && members[1].(spec.Object).Text("type") == "null" {
		return schema.With("anyOf", []any{Limit(members[0].(spec.Object), limits), members[1]})
	}
	b.Unresolved = b.Unresolved || isUnion && len(limits) > 0
	return Limit(schema, limits)
}

// Typed is the schema of one JSON type.
func Typed(name string) spec.Object { return spec.Object{{Key: "type", Value: name}} }

// ScalarSchema is the schema of a Scalar, as pydantic writes it.
func (t *Type) ScalarSchema() spec.Object {
	if t.Name == "bytes" {
		return Typed(t.JSON).With("format", "binary")
	}
	return t.BasicSchema(nil)
}

// BasicSchema writes the kinds on which most writers agree: Null, Scalar, Array, Tuple and Mapping. For any other it
// gives the schema that accepts anything. The types inside are written by inner.
func (t *Type) BasicSchema(inner func(*Type) spec.Object) spec.Object {
	switch t.Kind {
	case Null:
		return Typed("null")
	case Scalar:
		if t.Format != "" {
			return Typed(t.JSON).With("format", t.Format)
		}
		return Typed(t.JSON)
	case Array:
		schema := Typed("array").With("items", t.itemSchema(inner))
		if t.IsSet() {
			return schema.With("uniqueItems", true)
		}
		return schema
	case Tuple:
		schema := Typed("array").With("prefixItems", Schemas(t.Args, inner))
		return schema.With("minItems", len(t.Args)).With("maxItems", len(t.Args))
	case Mapping:
		if values := t.itemSchema(inner); len(values) > 0 {
			return Typed("object").With("additionalProperties", values)
		}
		return Typed("object")
	}
	return spec.Object{}
}

func (t *Type) itemSchema(write func(*Type) spec.Object) spec.Object {
	if len(t.Args) == 0 {
		return spec.Object{}
	}
	return write(t.Args[0])
}

// Schemas writes each of the types.
func Schemas(types []*Type, write func(*Type) spec.Object) (schemas []any) {
	for _, t := range types {
		schemas = append(schemas, write(t))
	}
	return schemas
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

// Title is Python's name.title(), with spaces for underscores.
func Title(name string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		starts := !inWord
		inWord = unicode.IsUpper(r) || unicode.IsLower(r)
		switch {
		case r == '_':
			return ' '
		case starts:
			return unicode.ToTitle(r)
		}
		return unicode.ToLower(r)
	}, name)
}

// Choices is pydantic's schema of the values of a Literal or an Enum.
func Choices(t *Type) spec.Object {
	schema := typedByChoices(t.Choices)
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

// typedByChoices is empty for choices that are not all of one type.
func typedByChoices(choices []any) spec.Object {
	if kind := ChoiceType(choices); kind != "" {
		return Typed(kind)
	}
	return spec.Object{}
}
