package smolagents

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
)

// jsonTypes are the values of output_type that JSON has too.
var jsonTypes = []string{"string", "boolean", "integer", "number", "array", "object", "null"}

// readResult takes the most telling of a class's output_schema, the return hint and its output_type.
func readResult(r *functiontools.Reading) framework.Result {
	result := r.StatedResult(r.Field("output_schema"))
	kind, _ := r.Field("output_type").(string)
	if len(result.Schema) == 0 && slices.Contains(jsonTypes, kind) {
		return framework.Result{Schema: hints.Typed(kind), MayDiffer: true}
	}
	return result
}
