package llamaindex

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
)

// readResult allows for a callback, which may put a ToolOutput of its own in the result's place.
func readResult(r *functiontools.Reading) framework.Result {
	result := r.HintedResult(r.ReturnHint(), hints.Style{})
	result.MayDiffer = result.MayDiffer || r.Use.Option("callback") != nil || r.Use.Option("async_callback") != nil
	return result
}
