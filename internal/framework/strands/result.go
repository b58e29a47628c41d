package strands

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// readResult allows for a dict with a status and content, which Strands takes for its own ToolResult and unpacks.
func readResult(r *functiontools.Reading) framework.Result {
	result := r.HintedResult(r.ReturnHint(), hints.Style{})
	result.MayDiffer = result.MayDiffer || mayBeToolResult(result.Schema)
	return result
}

func mayBeToolResult(schema spec.Object) bool {
	members, _ := schema.Get("anyOf").([]any)
	if slices.ContainsFunc(members, func(member any) bool { return mayBeToolResult(member.(spec.Object)) }) {
		return true
	}
	fields, hasFields := schema.Get("properties").(spec.Object)
	return schema.Text("type") == "object" && (!hasFields || fields.Get("status") != nil && fields.Get("content") != nil)
}
