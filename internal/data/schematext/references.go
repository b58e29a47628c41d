package schematext

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"toolkit/spec"
)

// maxReferences bounds the work on a schema whose definitions each refer to several others.
const maxReferences = 500

// Resolve writes out the $ref and allOf of a part of a schema, of its alternatives and of its items, and flattens
// unions of unions. Properties are left as they are. So is a $ref that leads back to itself, or out of the root.
func Resolve(root, schema spec.Object) spec.Object {
	r := resolver{root: root}
	return r.resolve(schema, nil)
}

type resolver struct {
	root     spec.Object
	followed int
}

func (r *resolver) resolve(schema spec.Object, enclosing []string) spec.Object {
	if reference := schema.Text("$ref"); reference != "" {
		target, found := lookUp(r.root, reference)
		if !found || slices.Contains(enclosing, reference) || r.followed >= maxReferences {
			return schema
		}
		r.followed++
		target = r.resolve(target, append(slices.Clip(enclosing), reference))
		return combine(target, r.resolve(schema.Without("$ref"), enclosing))
	}
	if parts, isIntersection := schema.Get("allOf").([]any); isIntersection {
		var all spec.Object
		for _, part := range parts {
			object, _ := part.(spec.Object)
			all = combine(all, r.resolve(object, enclosing))
		}
		return combine(all, r.resolve(schema.Without("allOf"), enclosing))
	}
	if items, isList := schema.Get("items").(spec.Object); isList {
		schema = schema.With("items", r.resolve(items, enclosing))
	}
	var members []any
	for _, member := range unionMembers(schema) {
		object, _ := member.(spec.Object)
		object = r.resolve(object, enclosing)
		if inner := unionMembers(object); inner != nil {
			members = append(members, inner...)
		} else {
			members = append(members, object)
		}
	}
	if members != nil {
		return schema.Without("oneOf").With("anyOf", members)
	}
	return schema
}

// combine keeps the properties and required names of both. For any other keyword the second wins.
func combine(first, second spec.Object) spec.Object {
	for _, member := range second {
		value := member.Value
		earlierProperties, _ := first.Get("properties").(spec.Object)
		earlierRequired, _ := first.Get("required").([]any)
		if properties, isObject := value.(spec.Object); isObject && member.Key == "properties" {
			for _, property := range properties {
				earlierProperties = earlierProperties.With(property.Key, property.Value)
			}
			value = earlierProperties
		} else if names, isList := value.([]any); isList && member.Key == "required" {
			value = slices.Concat(earlierRequired, names)
		}
		first = first.With(member.Key, value)
	}
	return first
}

// lookUp follows a reference such as #/$defs/Filter.
func lookUp(root spec.Object, reference string) (spec.Object, bool) {
	pointer, isLocal := strings.CutPrefix(reference, "#")
	pointer, err := url.PathUnescape(pointer)
	if !isLocal || err != nil || pointer != "" && pointer[0] != '/' {
		return nil, false
	}
	var at any = root
	for _, step := range strings.Split(pointer, "/")[1:] {
		list, _ := at.([]any)
		object, _ := at.(spec.Object)
		at = object.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(list) {
			at = list[index]
		}
	}
	target, found := at.(spec.Object)
	return target, found
}
