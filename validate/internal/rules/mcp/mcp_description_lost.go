package mcp

import (
	"toolkit/internal/framework/mcp"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func DescriptionLost() *lint.Rule {
	return functiontools.DescriptionLost(&mcp.Framework, lint.Rule{
		Finds: "A parameter that is described where the server does not look, such as bare text in `Annotated` " +
			"in the official SDK",
		Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-async def next_tide(port: Annotated[str, "A port, such as Dover."], ctx: Context) -> str:
+async def next_tide(port: Annotated[str, Field(description="A port, such as Dover.")], ctx: Context) -> str:`},
	})
}
