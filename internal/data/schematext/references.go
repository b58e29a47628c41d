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

// Inline is Resolve for a whole schema, with its properties and the places of its tuples at every depth.
func Inline(root spec.Object) spec.Object {
	r := resolver{root: root, deep: true}
	return r.resolve(root, []string{"#"})
}

type resolver struct {
	root     spec.Object
	deep     bool
	followed int
}

func (r *resolver) resolve(schema spec.Object, enclosing []string) spec.Object {
	if reference := schema.Text("$ref"); reference != "" {
		value, _ := Target(r.root, reference)
		target, found := value.(spec.Object)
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
	if r.deep {
		schema = r.resolveParts(schema, enclosing)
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

// resolveParts resolves the parts of a schema that Resolve leaves alone.
func (r *resolver) resolveParts(schema spec.Object, enclosing []string) spec.Object {
	resolved := func(value any) any {
		if object, isObject := value.(spec.Object); isObject {
			return r.resolve(object, enclosing)
		}
		return value
	}
	if properties, has := schema.Get("properties").(spec.Object); has {
		properties = slices.Clone(properties)
		for i := range properties {
			properties[i].Value = resolved(properties[i].Value)
		}
		schema = schema.With("properties", properties)
	}
	keywords := []string{"prefixItems", "items"}
	if unionMembers(schema) == nil {
		keywords = append(keywords, "anyOf", "oneOf")
	}
	for _, keyword := range keywords {
		if parts, isList := schema.Get(keyword).([]any); isList {
			parts = slices.Clone(parts)
			for i := range parts {
				parts[i] = resolved(parts[i])
			}
			schema = schema.With(keyword, parts)
		}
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

// Target follows a reference such as #/$defs/Filter, and reports whether there is anything at its end.
func Target(root spec.Object, reference string) (any, bool) {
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
	return at, at != nil
}
