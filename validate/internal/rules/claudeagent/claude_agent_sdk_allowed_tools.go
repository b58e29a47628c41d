package claudeagent

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var AllowedTools = &lint.Rule{
	Name: "claude-agent-sdk-allowed-tools", Severity: lint.Warning,
	Finds: "An entry of `allowed_tools` that means a tool and is not `mcp__KEY__NAME`, with its key in `mcp_servers`",
	Cost:  "The entry allows nothing, so calls of the tool are denied.",
	Fix:   "write it as mcp__KEY__NAME",
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-options = ClaudeAgentOptions(mcp_servers={"sea": server}, allowed_tools=["mcp__tides__next_tide"])
+options = ClaudeAgentOptions(mcp_servers={"sea": server}, allowed_tools=["mcp__sea__next_tide"])`},
	Check: func(p *lint.Pass) {
		for _, site := range callsOf(p, "ClaudeAgentOptions") {
			checkAllowed(p, site)
		}
	},
}

func checkAllowed(p *lint.Pass, site *framework.Site) {
	arguments := site.Scope().Arguments(site.Node.(*syntax.Call))
	servers, hasServers := arguments.Named.Get("mcp_servers").(*python.Dict)
	allowed, isKnown := python.Strings(arguments.Named.Get("allowed_tools"))
	if !hasServers || !isKnown || mayAllowOtherwise(arguments) {
		return
	}
	for i, key := range servers.Keys {
		callee, call, scope := python.CallOf(servers.Values[i])
		if !framework.IsExport(callee, claudeagent.Modules, "create_sdk_mcp_server") {
			continue
		}
		prefix := "mcp__" + python.Str(key)
		for _, given := range itemsGiven(framework.Enclose(scope.Module, call), "tools") {
			t := toolOf(p, given.Value)
			if t == nil || !t.Knows("name") || slices.ContainsFunc(allowed, func(entry string) bool {
				return entry == prefix || entry == prefix+"__"+t.ModelName || entry == prefix+"__*"
			}) {
				continue
			}
			for _, entry := range itemsGiven(site, "allowed_tools") {
				if isMeantFor(t, python.Str(entry.Value), prefix, servers) {
					p.ReportNode(site.Module, entry.Node, t, "%q is not the name under which Claude calls the tool", entry.Value).
						WithAdvice("write %s__%s", prefix, t.ModelName)
				}
			}
		}
	}
}

// mayAllowOtherwise reports whether options may grant a permission that allowed_tools does not.
func mayAllowOtherwise(options python.Arguments) bool {
	mode, hasMode := options.Get(-1, "permission_mode")
	return options.Open || slices.Contains(options.Named.Keys, "can_use_tool") ||
		hasMode && mode != "default" && mode != "acceptEdits" && mode != "dontAsk"
}

func isMeantFor(t *lint.Tool, entry, prefix string, servers *python.Dict) bool {
	if entry == t.ModelName || t.Entry != nil && entry == prefix+"__"+t.Entry.Def.Name.ID {
		return true
	}
	key, isTool := strings.CutSuffix(entry, "__"+t.ModelName)
	return isTool && (!strings.HasPrefix(key, "mcp__") || !slices.Contains(servers.Keys, python.Value(key[len("mcp__"):])))
}
