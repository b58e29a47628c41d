package runner

import (
	"maps"
	"slices"

	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

func checkArguments(tool *spec.Tool, arguments map[string]any, inCase bool) error {
	if inCase {
		return toolargs.InCase(tool, arguments)
	}
	return toolargs.AsFlags(tool, arguments)
}

// inSchemaOrder puts the arguments as a model would write them. Some frameworks quote them back.
func inSchemaOrder(tool *spec.Tool, arguments map[string]any) (ordered spec.Object) {
	rest := maps.Clone(arguments)
	for _, param := range tool.Params {
		if value, given := rest[param.Name]; given {
			ordered = append(ordered, spec.Member{Key: param.Name, Value: value})
			delete(rest, param.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		ordered = append(ordered, spec.Member{Key: name, Value: rest[name]})
	}
	return ordered
}
