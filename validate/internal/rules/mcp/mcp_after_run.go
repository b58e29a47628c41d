package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var AfterRun = &lint.Rule{
	Name: "mcp-after-run", Severity: lint.Error,
	Finds: "A tool that is registered below the call of `run`",
	Cost:  "run returns only when the server stops, so no client is offered the tool.",
	Fix:   "move the call of run to the end of the file",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
 server = MCPServer("tides")
-server.run()`},
	Check: checkAfterRun,
}

func checkAfterRun(p *lint.Pass) {
	starts := slices.Clone(lint.Cached(p, readServing).starts)
	// A call of the function that has a start in it, such as main, starts the server too.
	for _, start := range starts {
		if start.Within == nil {
			continue
		}
		if def, ok := start.Within.Node.(*syntax.FunctionDef); ok {
			starts = append(starts,
				p.Code.Calls(def.Name.ID, func(callee python.Value) bool { return callee == start.Within.Definition() })...)
		}
	}
	eachRegistration(p, func(r mcp.Registration, t *lint.Tool) {
		for _, start := range starts {
			if isBelow(r.Site, start) {
				line, _ := start.Module.File.Position(start.Node.Range().Start)
				p.ReportNode(r.Site.Module, r.Site.Node, t,
					"%s is registered after the server starts, on line %d", r.Function.Def.Name.ID, line)
				return
			}
		}
	})
}

// isBelow reports whether two sites are at the top level of one file, with the first in a later statement.
func isBelow(site, other *framework.Site) bool {
	if site.Module != other.Module || site.Within != nil || other.Within != nil {
		return false
	}
	earlier := framework.StatementAt(other.Module.File.Body, other.Node.Range().Start)
	return earlier.Range().End <= site.Node.Range().Start
}
