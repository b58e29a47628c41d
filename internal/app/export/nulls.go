package export

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// anyItem stands for each item of a list, in the path to a field.
const anyItem = "[]"

// lostNulls has the path to each field for which None differs from leaving it out, where the framework cannot say which
// is meant.
func (t target) lostNulls(input spec.Object) (places [][]string) {
	var visit func(schema spec.Object, path []string)
	visit = func(schema spec.Object, path []string) {
		if len(path) >= t.nullDepth {
			return
		}
		for _, member := range withoutNull(schema) {
			items, _ := member.Get("items").(spec.Object)
			if items != nil {
				visit(items, append(slices.Clone(path), anyItem))
			}
			required := schematext.Required(member)
			for _, property := range propertiesOf(member) {
				field, _ := property.Value.(spec.Object)
				place := append(slices.Clone(path), property.Key)
				takesNull := schematext.Nullable(field) || isUntyped(field)
				if !required[property.Key] && takesNull && !schematext.DefaultsToNull(field) {
					places = append(places, place)
				}
				visit(field, place)
			}
		}
	}
	if t.nullDepth > 0 {
		visit(schematext.Inline(input), nil)
	}
	return places
}

// CannotSend says why a call with these arguments cannot be made in the framework, or is "".
func (t *Trial) CannotSend(tool *spec.Tool, arguments spec.Object) string {
	for _, place := range t.target.lostNulls(tool.InputSchema) {
		if isNullAt(arguments, place) {
			return fmt.Sprintf("%s cannot tell the null of %s from leaving it out", t.target.Title,
				strings.ReplaceAll(strings.Join(place, "."), "."+anyItem, anyItem))
		}
	}
	return ""
}

func isNullAt(value any, path []string) bool {
	if len(path) == 0 {
		return value == nil
	}
	if items, isList := value.([]any); isList && path[0] == anyItem {
		return slices.ContainsFunc(items, func(item any) bool { return isNullAt(item, path[1:]) })
	}
	object, _ := value.(spec.Object)
	inner, isGiven := object.Lookup(path[0])
	return isGiven && isNullAt(inner, path[1:])
}
