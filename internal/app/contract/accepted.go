package contract

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/python/hints"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// accepted is the set of values that a schema allows, with its unions flattened.
type accepted struct {
	// values are allowed one by one: enums, constants, true, false and null.
	values []any
	// types are schemas with one type and its bounds, or with no type if they allow anything.
	types []spec.Object
	// unread are the members that could not be read, or not all of them. The latter are among types too.
	unread []spec.Object
	// steps counts the members of unions that were looked at.
	steps int
}

// maxMembers bounds the work on unions of unions.
const maxMembers = 1000

func (s side) accepted(schema spec.Object) (a accepted) {
	s.gather(schema, &a, maxNesting)
	// Python takes None wherever that is the default, whatever the hint says.
	fallback, has := schema.Lookup("default")
	if has && fallback == nil && !slices.Contains(a.values, nil) && !a.isAnything() {
		a.values = append(a.values, nil)
	}
	return a
}

func (s side) gather(schema spec.Object, into *accepted, depth int) {
	schema = s.resolve(schema)
	members, _ := schema.Get("anyOf").([]any)
	if members == nil {
		members, _ = schema.Get("oneOf").([]any)
	}
	types, _ := schema.Get("type").([]any)
	choices, isClosed := schema.Get("enum").([]any)
	only, isConstant := schema.Lookup("const")
	if schema.Get("nullable") == true {
		into.values = append(into.values, nil)
	}
	if hints.IsUnread(schema) {
		into.unread = append(into.unread, schema)
	}
	// Members that stand beside an object's own fields add conditions to those, and are not alternatives to them.
	isUnion := members != nil && schema.Get("properties") == nil
	switch {
	case hints.IsUnread(schema) && schema.Get("type") == nil:
	case isConstant:
		into.values = append(into.values, only)
	case isClosed:
		into.values = append(into.values, choices...)
	case types != nil:
		for _, name := range types {
			s.gather(schema.With("type", name), into, depth)
		}
	case isUnion && depth > 0 && into.steps < maxMembers:
		for _, member := range members {
			into.steps++
			s.gather(overlay(s.resolve(schemaOf(member)), schema, "anyOf", "oneOf", "$defs"), into, depth-1)
		}
	case schema.Text("type") == "boolean":
		into.values = append(into.values, true, false)
	case schema.Text("type") == "null":
		into.values = append(into.values, nil)
	case schema.Get("type") == nil && schema.Get("properties") != nil:
		into.types = append(into.types, schema.With("type", "object"))
	default:
		into.types = append(into.types, schema)
	}
}

func (a accepted) isAnything() bool {
	return slices.ContainsFunc(a.types, func(kind spec.Object) bool { return kind.Text("type") == "" })
}

func covers(wide, narrow spec.Object) bool {
	return wide.Text("type") == "" || wide.Text("type") == narrow.Text("type") ||
		wide.Text("type") == "number" && narrow.Text("type") == "integer"
}

func (a accepted) typesNotIn(other accepted) bool {
	return slices.ContainsFunc(a.types, func(own spec.Object) bool {
		return !slices.ContainsFunc(other.types, func(kind spec.Object) bool { return covers(kind, own) })
	})
}

func (a accepted) valuesNotIn(other accepted) []any {
	named := map[string]bool{}
	for _, value := range other.values {
		named[string(jsondata.Encode(value))] = true
	}
	return slices.DeleteFunc(slices.Clone(a.values), func(value any) bool {
		return named[string(jsondata.Encode(value))] || slices.ContainsFunc(other.types, func(kind spec.Object) bool {
			return allows(kind, value)
		})
	})
}

// allows tests the type apart, since the validator passes anything if it cannot take the rest of the schema.
func allows(kind spec.Object, value any) bool {
	passes := func(schema spec.Object) bool {
		return toolargs.Problem(&spec.Tool{}, spec.Param{Schema: schema}, value) == ""
	}
	name := kind.Text("type")
	return (name == "" || passes(hints.Typed(name))) && passes(kind.Without("default", "$schema"))
}

// marks says why the members that could not be read were not.
func (a accepted) marks() string {
	var marks []string
	for _, member := range a.unread {
		marks = append(marks, markOf(member))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(marks))), "; ")
}

// hasUnknownMember is false if each member's type was read, at the least.
func (a accepted) hasUnknownMember() bool {
	return slices.ContainsFunc(a.unread, func(member spec.Object) bool { return member.Get("type") == nil })
}

func (a accepted) String() string {
	var names []string
	for _, kind := range a.types {
		if name := cmp.Or(kind.Text("type"), "any value"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(a.values) > 0 {
		names = append(names, strings.Replace(formatValues(a.values...), "true, false", "boolean", 1))
	}
	return strings.Join(names, " or ")
}
