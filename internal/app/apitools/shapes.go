package apitools

import (
	"cmp"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/openapi"
)

// A shape is a schema with nothing left to combine: it has no allOf, oneOf or anyOf, and at most one type. The schemas
// of its properties and items are still as they were written.
type shape = openapi.Schema

// maxShapes bounds the product of a schema's unions. Past it, the members of further unions are not looked at.
const maxShapes = 256

// maxWork bounds what one operation may take, since unions and references can multiply without end.
const maxWork = 1_000_000

// shaper turns schemas into shapes, once each.
type shaper struct {
	known map[*openapi.Schema][]*shape
	// work counts the schemas and properties looked at. Past maxWork every schema allows any value, which ends any walk.
	work int
}

func newShaper() *shaper { return &shaper{known: map[*openapi.Schema][]*shape{}} }

// shapes lists the forms that a value may take, null aside. There is at least one. A nil schema allows any value.
func (s *shaper) shapes(schema *openapi.Schema) []*shape {
	if schema == nil || s.work > maxWork {
		return []*shape{{}}
	}
	if found, isKnown := s.known[schema]; isKnown {
		s.work += len(found)
		return found
	}
	var found []*shape
	nullable, budget := false, maxShapes
	for _, merged := range s.expandUnions([]*openapi.Schema{schema}, &budget) {
		nullable = nullable || merged.Nullable
		found = append(found, splitTypes(merged)...)
	}
	// In a union, a member that says only "nullable" stands for null.
	isNull := func(each *shape) bool { return each.Nullable && typeOf(each) == "" && len(each.Enum) == 0 }
	if slices.ContainsFunc(found, func(each *shape) bool { return !isNull(each) }) {
		found = slices.DeleteFunc(found, isNull)
	}
	for _, each := range found {
		each.Nullable = nullable
	}
	if s.work <= maxWork {
		s.known[schema] = found
	}
	return found
}

// expandUnions merges the schemas, once for each choice of a member from each of their unions.
func (s *shaper) expandUnions(schemas []*openapi.Schema, budget *int) (found []*shape) {
	parts := allParts(schemas)
	for _, part := range parts {
		s.work += 1 + len(part.Properties) + len(part.Required) + len(part.OneOf) + len(part.AnyOf) + len(part.Enum)
	}
	if s.work > maxWork {
		return []*shape{{}}
	}
	for _, part := range parts {
		for _, members := range [][]*openapi.Schema{part.OneOf, part.AnyOf} {
			// A member is among the parts once it has been chosen, or if it extends the union that lists it.
			if len(members) == 0 || chosenMember(members, parts) != nil || len(members) > *budget {
				continue
			}
			*budget -= len(members)
			for _, member := range members {
				found = append(found, s.expandUnions(append(slices.Clip(schemas), member), budget)...)
			}
			return found
		}
	}
	return []*shape{mergeParts(parts)}
}

// allParts lists the schemas and all that their allOf leads to, outer ones first.
func allParts(schemas []*openapi.Schema) (parts []*openapi.Schema) {
	seen := map[*openapi.Schema]bool{}
	var visit func(schemas []*openapi.Schema)
	visit = func(schemas []*openapi.Schema) {
		for _, schema := range schemas {
			if schema != nil && !seen[schema] {
				seen[schema] = true
				parts = append(parts, schema)
				visit(schema.AllOf)
			}
		}
	}
	visit(schemas)
	return parts
}

func chosenMember(members, parts []*openapi.Schema) *openapi.Schema {
	for _, member := range members {
		if slices.Contains(parts, member) {
			return member
		}
	}
	return nil
}

func mergeParts(parts []*openapi.Schema) *shape {
	merged := &shape{}
	for _, part := range parts {
		mergeInto(merged, part)
	}
	for _, part := range parts {
		if member := chosenMember(slices.Concat(part.OneOf, part.AnyOf), parts); member != nil {
			merged.Name = cmp.Or(member.Name, merged.Name)
			// The discriminator may stand beside the union, or on a schema that its members extend.
			for _, owner := range parts {
				isOwn := owner == part || part.Discriminator == "" && len(owner.OneOf)+len(owner.AnyOf) == 0
				fixDiscriminator(merged, pick(isOwn, owner.Discriminator, ""), cmp.Or(owner.Mapping[member], member.Name))
			}
		}
	}
	return merged
}

// fixDiscriminator narrows the property that tells a union's members apart to the value that picks this one.
func fixDiscriminator(merged *shape, property, value string) {
	if property == "" || value == "" || len(merged.Properties) == 0 {
		return
	}
	merged.Required = appendNew(merged.Required, property)
	for _, part := range allParts([]*openapi.Schema{propertyOf(merged, property)}) {
		isOtherType := len(part.Types) > 0 && !slices.Contains(part.Types, "string")
		if isOtherType || len(part.Enum) > 0 && !hasValue(part.Enum, value) {
			return
		}
	}
	addProperty(merged, property, &openapi.Schema{Enum: []any{value}})
}

// mergeInto adds a part's demands. Where texts compete, the outer one, which is merged first, stays.
func mergeInto(merged *shape, part *openapi.Schema) {
	merged.Name = cmp.Or(merged.Name, part.Name)
	merged.Description = cmp.Or(merged.Description, part.Description)
	merged.Format = cmp.Or(merged.Format, part.Format)
	merged.Pattern = cmp.Or(merged.Pattern, part.Pattern)
	merged.Examples = append(merged.Examples, part.Examples...)
	if merged.Default == nil {
		merged.Default = part.Default
	}
	merged.Nullable = merged.Nullable || part.Nullable || slices.Contains(part.Enum, nil)
	merged.ReadOnly = merged.ReadOnly || part.ReadOnly
	merged.WriteOnly = merged.WriteOnly || part.WriteOnly
	merged.Deprecated = merged.Deprecated || part.Deprecated
	merged.UniqueItems = merged.UniqueItems || part.UniqueItems
	merged.Closed = merged.Closed || part.Closed
	merged.Types = common(merged.Types, part.Types, func(name string) bool {
		return slices.Contains(part.Types, name) || name == "integer" && slices.Contains(part.Types, "number")
	})
	choices := slices.DeleteFunc(slices.Clone(part.Enum), func(choice any) bool { return choice == nil })
	merged.Enum = common(merged.Enum, choices, func(choice any) bool { return hasValue(choices, choice) })
	mergeBounds(merged, part)
	merged.Items = both(merged.Items, part.Items)
	merged.Additional = both(merged.Additional, part.Additional)
	if merged.PrefixItems == nil {
		merged.PrefixItems = part.PrefixItems
	}
	merged.Required = appendNew(merged.Required, part.Required...)
	if len(merged.Properties) == 0 {
		merged.Properties = slices.Clone(part.Properties)
		return
	}
	for _, property := range part.Properties {
		addProperty(merged, property.Name, property.Schema)
	}
}

func mergeBounds(merged *shape, part *openapi.Schema) {
	if part.Minimum != nil && (merged.Minimum == nil || *part.Minimum > *merged.Minimum) {
		merged.Minimum, merged.ExclusiveMinimum = part.Minimum, part.ExclusiveMinimum
	}
	if part.Maximum != nil && (merged.Maximum == nil || *part.Maximum < *merged.Maximum) {
		merged.Maximum, merged.ExclusiveMaximum = part.Maximum, part.ExclusiveMaximum
	}
	merged.MultipleOf = cmp.Or(merged.MultipleOf, part.MultipleOf)
	merged.MinLength = max(merged.MinLength, part.MinLength)
	merged.MinItems = max(merged.MinItems, part.MinItems)
	merged.MinProperties = max(merged.MinProperties, part.MinProperties)
	merged.MaxLength = lower(merged.MaxLength, part.MaxLength)
	merged.MaxItems = lower(merged.MaxItems, part.MaxItems)
}

func lower(a, b *int) *int {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// common keeps the outer items that the inner list allows. An empty list allows all. If the two contradict each other,
// as "type: object" does above a union of strings, the inner one is what the author meant.
func common[T any](outer, inner []T, allowed func(T) bool) []T {
	if len(inner) == 0 {
		return outer
	}
	kept := slices.DeleteFunc(slices.Clone(outer), func(item T) bool { return !allowed(item) })
	if len(kept) == 0 {
		return inner
	}
	return kept
}

func both(a, b *openapi.Schema) *openapi.Schema {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	return &openapi.Schema{AllOf: []*openapi.Schema{a, b}}
}

func addProperty(object *shape, name string, schema *openapi.Schema) {
	if i := propertyIndex(object, name); i >= 0 {
		object.Properties[i].Schema = both(object.Properties[i].Schema, schema)
	} else {
		object.Properties = append(object.Properties, openapi.Property{Name: name, Schema: schema})
	}
}

func propertyIndex(object *shape, name string) int {
	return slices.IndexFunc(object.Properties, func(property openapi.Property) bool { return property.Name == name })
}

func propertyOf(object *shape, name string) *openapi.Schema {
	if i := propertyIndex(object, name); i >= 0 {
		return object.Properties[i].Schema
	}
	return nil
}

// splitTypes gives a shape for each type that a merged schema lists or implies.
func splitTypes(merged *shape) (found []*shape) {
	types := merged.Types
	switch {
	case len(merged.Enum) > 0 && !slices.ContainsFunc(merged.Enum, func(v any) bool { return hasType(v, types...) }):
		types = nil
		for _, choice := range merged.Enum {
			types = appendNew(types, typeOfValue(choice))
		}
	case len(types) > 0:
	case len(merged.Properties) > 0 || merged.Additional != nil || len(merged.Required) > 0:
		types = []string{"object"}
	case merged.Items != nil || merged.PrefixItems != nil:
		types = []string{"array"}
	case merged.Format == "binary" || merged.Pattern != "":
		types = []string{"string"}
	}
	// Documents often put the choices of a list's items on the list.
	if slices.Equal(merged.Types, []string{"array"}) && !slices.Contains(types, "array") {
		merged.Items = both(merged.Items, &openapi.Schema{Enum: merged.Enum})
		merged.Enum, types = nil, merged.Types
	}
	for _, name := range types {
		one := *merged
		one.Types = []string{name}
		one.Enum = slices.DeleteFunc(slices.Clone(merged.Enum), func(choice any) bool { return !hasType(choice, name) })
		if len(one.Enum) > 0 || len(merged.Enum) == 0 {
			found = append(found, &one)
		}
	}
	if len(found) == 0 {
		return []*shape{merged}
	}
	return found
}

// typeOf is "" for a shape that allows any value.
func typeOf(each *shape) string {
	if len(each.Types) == 0 {
		return ""
	}
	return each.Types[0]
}

func allAre(shapes []*shape, name string) bool {
	return !slices.ContainsFunc(shapes, func(each *shape) bool { return typeOf(each) != name })
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(slices.Clip(list), item)
		}
	}
	return list
}

func hasValue(values []any, value any) bool {
	return slices.ContainsFunc(values, func(other any) bool { return jsondata.Equal(other, value) })
}
