// Package annotations holds the rules about MCP's hints to a client, such as readOnlyHint.
package annotations

import (
	"toolkit/internal/framework/mcp"
	"toolkit/validate/internal/lint"
)

var Missing = &lint.Rule{
	Name: "annotation-missing", Severity: lint.Info,
	Finds: "An MCP tool with neither `readOnlyHint` nor `destructiveHint`",
	Cost:  "A client takes it to be destructive, and may ask the user before every call.",
	Fix:   `give it annotations={"readOnlyHint": True}, or say whether it is destructive`,
	Example: lint.Example{Sample: "annotated", File: "server.py", Diff: `
-@server.tool()
+@server.tool(annotations={"readOnlyHint": True})
 def home_port() -> str:`},
	Check: lint.EachToolOf(&mcp.Framework, func(p *lint.Pass, t *lint.Tool) {
		// Annotations that are computed are given, and yet not among those that are known to be sent.
		_, isGiven := t.Options.Get(-1, "annotations")
		if !isGiven && !t.Options.Open && len(t.Sent().Annotations.Without("title")) == 0 {
			p.Report(t.Location, t, "%s does not say whether it changes anything", t.Name)
		}
	}),
}
