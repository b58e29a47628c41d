package apitools

import (
	"cmp"
	"slices"

	"toolkit/internal/data/openapi"
)

// field is a property of an object.
type field struct {
	name     string
	schema   *openapi.Schema
	required bool
}

// inputs lists the fields that a request may set in any of the objects. One is required if it is in all of them.
// Those that are read-only, or deprecated and optional, are left out.
func (s *shaper) inputs(objects ...*shape) (fields []field) {
	schemas, names := map[string][]*openapi.Schema{}, []string{}
	for _, object := range objects {
		for _, property := range withUndeclared(object) {
			if schemas[property.Name] == nil {
				names = append(names, property.Name)
			}
			schemas[property.Name] = appendNew(schemas[property.Name], property.Schema)
		}
	}
	for _, name := range names {
		f := field{name: name, schema: schemas[name][0]}
		if len(schemas[name]) > 1 {
			f.schema = &openapi.Schema{AnyOf: schemas[name]}
		}
		requiredIn := 0
		for _, object := range objects {
			if slices.Contains(object.Required, name) {
				requiredIn++
			}
		}
		f.required = requiredIn == len(objects)
		isInput := func(each *shape) bool { return !each.ReadOnly && (!each.Deprecated || requiredIn > 0) }
		if slices.ContainsFunc(s.shapes(f.schema), isInput) {
			fields = append(fields, f)
		}
	}
	return fields
}

// withUndeclared adds, to an object's properties, those that it only requires. If it takes no others, they are slips.
func withUndeclared(object *shape) []openapi.Property {
	properties := slices.Clip(object.Properties)
	for _, name := range object.Required {
		if propertyIndex(object, name) < 0 && !object.Closed {
			properties = append(properties, openapi.Property{Name: name, Schema: cmp.Or(object.Additional, &shape{})})
		}
	}
	return properties
}
