package testsuite

import (
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

const maxMadeUpDepth = 5

// madeUpArguments gives each required parameter a value that fits its schema.
func madeUpArguments(params []spec.Param) spec.Object {
	arguments := spec.Object{}
	for _, param := range params {
		if param.Required {
			arguments = append(arguments, spec.Member{Key: param.Name, Value: madeUp(param.Name, param.Schema, 0)})
		}
	}
	return arguments
}

func madeUp(name string, schema spec.Object, depth int) any {
	outer := schema
	if alternatives := schematext.Alternatives(schema); len(alternatives) > 0 {
		schema = slices.Concat(alternatives[0], outer)
	}
	for _, keyword := range []string{"const", "default", "examples", "enum"} {
		value := schema.Get(keyword)
		if list, isList := value.([]any); isList && (keyword == "examples" || keyword == "enum") && len(list) > 0 {
			value = list[0]
		}
		if value != nil {
			return value
		}
	}
	switch kind := schema.Text("type"); {
	case kind == "boolean":
		return false
	case kind == "integer" || kind == "number":
		return schematext.MadeUpNumber(schema, kind == "integer")
	case kind == "array":
		items, _ := schema.Get("items").(spec.Object)
		made := []any{}
		if positions, isTuple := schema.Get("prefixItems").([]any); isTuple {
			for _, position := range positions {
				items, _ = position.(spec.Object)
				made = append(made, madeUp(name, items, depth+1))
			}
		} else if depth < maxMadeUpDepth {
			count := min(max(schematext.Bound(schema, "minItems", 1), 0), 10)
			made = slices.Repeat([]any{madeUp(name, items, depth+1)}, int(count))
		}
		return made
	case kind == "object" || schema.Get("$ref") != nil:
		properties, _ := schema.Get("properties").(spec.Object)
		made, required := spec.Object{}, schematext.Required(schema)
		for _, property := range properties {
			inner, _ := property.Value.(spec.Object)
			if required[property.Key] && depth < maxMadeUpDepth {
				made = append(made, spec.Member{Key: property.Key, Value: madeUp(property.Key, inner, depth+1)})
			}
		}
		return made
	}
	return schematext.MadeUpText(name, schema)
}
