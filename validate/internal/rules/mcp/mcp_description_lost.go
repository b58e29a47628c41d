package mcp

import (
	"toolkit/internal/framework/mcp"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var DescriptionLost = &lint.Rule{
	Name: "mcp-description-lost", Severity: lint.Warning,
	Finds: "A parameter that is described where the server does not look, such as bare text in `Annotated` " +
		"in the official SDK",
	Cost: "A model has to guess its meaning and format from the name.",
	Fix:  `write it as Annotated[..., Field(description="...")]`,
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-async def next_tide(port: Annotated[str, "A port, such as Dover."], ctx: Context) -> str:
+async def next_tide(port: Annotated[str, Field(description="A port, such as Dover.")], ctx: Context) -> str:`},
	Check: lint.EachToolOf(&mcp.Framework,
		func(p *lint.Pass, t *lint.Tool) { functiontools.CheckLostDescriptions(p, t, p.Rule.Fix) }),
}
