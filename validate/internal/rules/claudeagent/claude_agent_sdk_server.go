package claudeagent

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// On tools that are given to the options: https://github.com/anthropics/claude-agent-sdk-python/issues/313
var Server = &lint.Rule{
	Name: "claude-agent-sdk-server", Severity: lint.Error,
	Finds: "Tools that are given as a server's version, or to the options in place of a server; a warning for a tool " +
		"that its file's server leaves out",
	Cost: "The model is never offered the tool.",
	Fix:  `give each tool to create_sdk_mcp_server(name, tools=[...]), and that to mcp_servers={"name": server}`,
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-server = create_sdk_mcp_server("tides", [next_tide])
+server = create_sdk_mcp_server("tides", tools=[next_tide])`},
	Check: func(p *lint.Pass) {
		for _, site := range callsOf(p, "create_sdk_mcp_server") {
			checkServer(p, site)
		}
		for _, site := range callsOf(p, "ClaudeAgentOptions") {
			checkOptions(p, site)
		}
	},
}

func callsOf(p *lint.Pass, name string) []*framework.Site {
	if !p.Code.Mentions(claudeagent.Framework.Markers...) {
		return nil
	}
	isMeant := func(callee python.Value) bool { return framework.IsExport(callee, claudeagent.Modules, name) }
	sites := p.Code.Calls(name, isMeant)
	return slices.DeleteFunc(sites, func(site *framework.Site) bool { return claudeagent.IsOwnFile(site.Module.Path) })
}

// itemsGiven lists what is known of a list that a call is given.
func itemsGiven(site *framework.Site, keyword string) []framework.Listed {
	call := site.Node.(*syntax.Call)
	list := call.Keyword(keyword)
	if list == nil && keyword == "tools" {
		list = call.Argument(2, keyword)
	}
	if list == nil {
		return nil
	}
	return framework.Items(site.Beside(list))
}

// toolOf returns the tool that a value is, or nil.
func toolOf(p *lint.Pass, value python.Value) *lint.Tool {
	made, _ := value.(python.Opaque)
	for _, t := range p.ToolsOf(&claudeagent.Framework) {
		isMadeThere := func(use python.Value) bool {
			call, _ := use.(python.Opaque)
			return made.Expr != nil && call.Expr == made.Expr
		}
		if t.Decorator != nil && value == t.Entry || slices.ContainsFunc(t.Uses, isMadeThere) {
			return t
		}
	}
	return nil
}

func checkServer(p *lint.Pass, site *framework.Site) {
	call := site.Node.(*syntax.Call)
	if len(call.Args) > 1 && len(framework.Items(site.Beside(call.Args[1]))) > 0 {
		p.ReportNode(site.Module, call.Args[1], nil, "this list is taken for the server's version").
			WithAdvice("write tools= before it")
	}
	if _, isWritten := call.Argument(2, "tools").(*syntax.List); !isWritten {
		return
	}
	for _, t := range p.ToolsOf(&claudeagent.Framework) {
		if t.Decorator != nil && t.Entry.Scope.Module == site.Module && t.Entry.Def.Decorators[0] == t.Decorator &&
			astutil.CountName(site.Module, t.Entry.Def.Name.ID) <= 1 && len(p.UsesOf(t.Entry)) == 0 {
			p.Report(t.Location, t, "no server is given %s", t.Name).Downgrade(lint.Warning).
				WithAdvice("add it to the tools of create_sdk_mcp_server, or remove it")
		}
	}
}

func checkOptions(p *lint.Pass, site *framework.Site) {
	for _, keyword := range []string{"tools", "allowed_tools"} {
		for _, given := range itemsGiven(site, keyword) {
			if t := toolOf(p, given.Value); t != nil {
				p.ReportNode(site.Module, given.Node, t, "%s takes names, and %s is a tool", keyword, t.Name).
					WithCost("Starting the agent fails with a TypeError.")
			}
		}
	}
	if servers := itemsGiven(site, "mcp_servers"); len(servers) > 0 {
		p.ReportNode(site.Module, servers[0].Node, nil, "mcp_servers is a list, not a dict")
	}
}
