package agentica

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var RemovedAPI = &lint.Rule{
	Name: "agentica-removed-api", Severity: lint.Error,
	Finds: "`Toolkit`, `MCPConfig(servers=)` or `Agent(mcp_config=)`, which Agentica does not have",
	Cost:  "The program fails as it starts.",
	Fix:   "derive from Tool; for MCP, use McpTool or an mcp_config.json file",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-from agentica.tools.base import Toolkit as Tool
+from agentica.tools.base import Tool`},
	Check: checkRemovedAPI,
}

func checkRemovedAPI(p *lint.Pass) {
	if !p.IsImported("agentica") {
		return
	}
	isOlder := func(module *python.Module) bool { return p.PinsBelow(module.Path, "agentica", "1.0.7") }
	p.EachImportOf([]string{"agentica", "agentica.tools", "agentica.tools.base", "agentica.tools.toolkit"},
		[]string{"Toolkit"},
		func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
			if isOlder(module) {
				return
			}
			p.ReportNode(module, alias, nil, "%s has no Toolkit", from.Module).
				WithAdvice("derive from Tool, in agentica.tools.base")
		})
	for _, removed := range [][2]string{{"MCPConfig", "servers"}, {"Agent", "mcp_config"}} {
		for _, site := range p.Code.Calls(removed[0], framework.NamedLike("agentica.*")) {
			if value := site.Node.(*syntax.Call).Keyword(removed[1]); value != nil && !isOlder(site.Module) {
				p.Report(framework.Locate(site.Module, value.Range()), nil, "%s takes no %s", removed[0], removed[1]).
					WithAdvice("use McpTool, or an mcp_config.json file")
			}
		}
	}
}
