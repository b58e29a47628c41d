package langchain

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
)

// readResult leaves out the artifact of a tool that returns one beside its content.
func readResult(r *functiontools.Reading) framework.Result {
	format, hint := r.Use.Option("response_format"), r.ReturnHint()
	if r.Object != nil && r.Object.Attribute("response_format").IsSet() {
		format = r.Object.Attribute("response_format").Value
	}
	if hint == nil || format == nil || format == "content" {
		return r.HintedResult(hint, hints.Style{})
	}
	name, parts := hints.Generic(r.Entry.Scope, hint)
	if format == "content_and_artifact" && strings.EqualFold(name, "tuple") && len(parts) == 2 {
		return r.HintedResult(parts[0], hints.Style{})
	}
	return framework.UnreadResult("its hint does not tell the content from the artifact")
}
