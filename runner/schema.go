package runner

import (
	"encoding/json"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/framework"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// asDescribed returns a copy of the tool with the schema that its framework gave, and the name and description if those
// were not known.
func asDescribed(tool *spec.Tool, described worker.Definition) *spec.Tool {
	resolved := *tool
	if slices.Contains(tool.Unresolved, "name") && described.Name != "" {
		resolved.ModelName = described.Name
	}
	if slices.Contains(tool.Unresolved, "description") {
		resolved.Description = described.Description
	}
	resolved.Unresolved = slices.DeleteFunc(slices.Clone(tool.Unresolved),
		func(field string) bool { return field == "input_schema" })
	(&framework.Tool{Tool: &resolved}).SetSchema(decodeObject(described.Schema), tool.Location)
	return &resolved
}

// listed masks the definitions, since code that builds a description may put a secret in it.
func (c *call) listed(definitions []worker.Definition) (listed []exec.Definition) {
	mask := c.config.mask
	for _, d := range definitions {
		listed = append(listed, exec.Definition{
			Name: d.Name, Description: mask.Text(d.Description), Schema: decodeObject(mask.JSON(d.Schema)),
			Annotations: decodeObject(d.Annotations), Output: decodeObject(mask.JSON(d.Output)), File: d.File, Symbol: d.Symbol,
		})
	}
	return listed
}

func decodeObject(data json.RawMessage) spec.Object {
	decoded, _ := jsondata.Decode(data)
	object, _ := decoded.(spec.Object)
	return object
}
