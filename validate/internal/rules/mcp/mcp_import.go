package mcp

import (
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var Import = &lint.Rule{
	Name: "mcp-import", Severity: lint.Error,
	Finds: "An import from `mcp.server.fastmcp`, which version 2 of the SDK does not have; info if the dependency " +
		"list allows version 1",
	Cost: serverDies,
	Fix:  "import MCPServer from mcp.server.mcpserver, or require mcp<2",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-from mcp.server.fastmcp import Context, FastMCP as MCPServer
+from mcp.server.mcpserver import Context, MCPServer`},
	Check: func(p *lint.Pass) {
		if !p.IsImported("mcp") {
			return
		}
		p.EachImportOf([]string{mcp.SDK1.Module}, []string{"FastMCP"},
			func(module *python.Module, from *syntax.ImportFrom, _ *syntax.Alias) {
				if p.PinsBelow(module.Path, "mcp", "2") {
					return
				}
				finding := p.ReportNode(module, from, nil, "version 2 of mcp has no %s", from.Module)
				if !p.PinsAtLeast(module.Path, "mcp", "2") {
					finding.Downgrade(lint.Info).WithCost("A fresh install gets that version, and importing the file then fails.")
				}
			})
	},
}
