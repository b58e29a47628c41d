package contract

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// maxNesting bounds references and unions that lead only to more of them.
const maxNesting = 32

// accepted is the set of values that a schema allows, with its unions flattened.
type accepted struct {
	// values are allowed one by one: enums, constants, true, false and null.
	values []any
	// types are schemas with one type and its bounds, or with no type if they allow anything.
	types []spec.Object
}

// resolve replaces a local $ref, or an allOf with one member, by the schema that it stands for.
func (s side) resolve(schema spec.Object) spec.Object {
	for range maxNesting {
		var inner spec.Object
		all, _ := schema.Get("allOf").([]any)
		if path, isLocal := strings.CutPrefix(schema.Text("$ref"), "#/"); isLocal {
			inner = s.tool.InputSchema
			for step := range strings.SplitSeq(path, "/") {
				inner = objectOf(inner.Get(step))
			}
		} else if len(all) == 1 {
			inner = objectOf(all[0])
		}
		if inner == nil {
			break
		}
		schema = overlay(inner, schema, "$ref", "allOf")
	}
	return schema
}

// overlay copies the outer schema's keywords onto the inner one, except those named.
func overlay(inner, outer spec.Object, except ...string) spec.Object {
	for _, member := range outer {
		if !slices.Contains(except, member.Key) {
			inner = inner.With(member.Key, member.Value)
		}
	}
	return inner
}

// hasReference reports whether a schema, or one of its alternatives, is a $ref.
func hasReference(schema spec.Object) bool {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		members, _ := schema.Get(keyword).([]any)
		if slices.ContainsFunc(members, func(member any) bool { return hasReference(objectOf(member)) }) {
			return true
		}
	}
	return schema.Get("$ref") != nil
}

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
	switch {
	case isConstant:
		into.values = append(into.values, only)
	case isClosed:
		into.values = append(into.values, choices...)
	case types != nil:
		for _, name := range types {
			s.gather(schema.With("type", name), into, depth)
		}
	case members != nil && schema.Get("type") == nil && depth > 0 && len(into.types) < 1000:
		for _, member := range members {
			s.gather(overlay(s.resolve(objectOf(member)), schema, "anyOf", "oneOf"), into, depth-1)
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
			return toolargs.Problem(&spec.Tool{}, spec.Param{Schema: overlay(nil, kind, "default")}, value) == ""
		})
	})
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
