package runner

import (
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// asDescribed returns a copy of the tool with the schema that its framework gave, and the name and description if those
// were not known.
func asDescribed(tool *spec.Tool, described worker.Definition) *spec.Tool {
	decoded, _ := jsondata.Decode(described.Schema)
	schema, _ := decoded.(spec.Object)
	resolved := *tool
	if slices.Contains(tool.Unresolved, "name") && described.Name != "" {
		resolved.ModelName = described.Name
	}
	if slices.Contains(tool.Unresolved, "description") {
		resolved.Description = described.Description
	}
	resolved.Unresolved = slices.DeleteFunc(slices.Clone(tool.Unresolved),
		func(field string) bool { return field == "input_schema" })
	(&framework.Tool{Tool: &resolved}).SetSchema(schema, tool.Location)
	return &resolved
}
