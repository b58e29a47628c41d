package contract

import (
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// maxNesting bounds references and unions that lead only to more of them.
const maxNesting = 32

// accepted is a schema as the single values that it names, null among them, and the kinds of value that it leaves open.
type accepted struct {
	values []any
	// kinds each have one type, or none if they take anything, and the bounds that hold for it.
	kinds []spec.Object
}

// resolved puts what a reference or a lone allOf stands for in its place.
func (s side) resolved(schema spec.Object) spec.Object {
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
		schema = overlaid(inner, schema, "$ref", "allOf")
	}
	return schema
}

// overlaid adds an outer schema's keywords to an inner one's, but for those that led to the inner one.
func overlaid(inner, outer spec.Object, but ...string) spec.Object {
	for _, member := range outer {
		if !slices.Contains(but, member.Key) {
			inner = inner.With(member.Key, member.Value)
		}
	}
	return inner
}

// refers reports whether a place, or one of its alternatives, is a reference.
func refers(schema spec.Object) bool {
	return schema.Get("$ref") != nil || slices.ContainsFunc([]string{"anyOf", "oneOf", "allOf"},
		func(keyword string) bool {
			members, _ := schema.Get(keyword).([]any)
			return slices.ContainsFunc(members, func(member any) bool { return refers(objectOf(member)) })
		})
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
	schema = s.resolved(schema)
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
	case members != nil && schema.Get("type") == nil && depth > 0 && len(into.kinds) < 1000:
		for _, member := range members {
			s.gather(overlaid(s.resolved(objectOf(member)), schema, "anyOf", "oneOf"), into, depth-1)
		}
	case schema.Text("type") == "boolean":
		into.values = append(into.values, true, false)
	case schema.Text("type") == "null":
		into.values = append(into.values, nil)
	case schema.Get("type") == nil && schema.Get("properties") != nil:
		into.kinds = append(into.kinds, schema.With("type", "object"))
	default:
		into.kinds = append(into.kinds, schema)
	}
}

func (a accepted) isAnything() bool {
	return slices.ContainsFunc(a.kinds, func(kind spec.Object) bool { return kind.Text("type") == "" })
}

func covers(wide, narrow spec.Object) bool {
	return wide.Text("type") == "" || wide.Text("type") == narrow.Text("type") ||
		wide.Text("type") == "number" && narrow.Text("type") == "integer"
}

func (a accepted) kindsNotIn(other accepted) bool {
	return slices.ContainsFunc(a.kinds, func(own spec.Object) bool {
		return !slices.ContainsFunc(other.kinds, func(kind spec.Object) bool { return covers(kind, own) })
	})
}

func (a accepted) valuesNotIn(other accepted) []any {
	named := map[string]bool{}
	for _, value := range other.values {
		named[string(jsondata.Encode(value))] = true
	}
	return slices.DeleteFunc(slices.Clone(a.values), func(value any) bool {
		return named[string(jsondata.Encode(value))] || slices.ContainsFunc(other.kinds, func(kind spec.Object) bool {
			return toolargs.Problem(&spec.Tool{}, spec.Param{Schema: overlaid(nil, kind, "default")}, value) == ""
		})
	})
}

func (a accepted) String() string {
	var names []string
	for _, kind := range a.kinds {
		name := kind.Text("type")
		if name == "" {
			name = "any value"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(a.values) > 0 {
		names = append(names, strings.Replace(spelled(a.values...), "true, false", "boolean", 1))
	}
	return strings.Join(names, " or ")
}
