package code

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/validate/internal/lint"
)

var NoTimeout = &lint.Rule{
	Name: "code-no-timeout", Severity: lint.Warning,
	Finds: "An HTTP request that can wait for ever",
	Cost:  "A server that does not answer hangs the agent.",
	Fix:   "pass timeout=10, or what suits the service",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-        response = requests.get("https://tides.test/next", {"port": port, "kind": kind, "key": key})
+        response = requests.get("https://tides.test/next", {"port": port, "kind": kind, "key": key}, timeout=10)`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		client := call.Client()
		if client == "" || call.Keyword("") != nil {
			return
		}
		timeout, text := call.Keyword("timeout"), visit.Module().File.Text
		if client == "urllib" {
			timeout = call.Argument(2, "timeout")
		}
		// httpx and aiohttp have timeouts of their own. A session may get one from an adapter.
		hasDefault := strings.HasPrefix(client, "httpx") || strings.HasPrefix(client, "aiohttp") ||
			client == "urllib" && strings.Contains(text, "setdefaulttimeout") ||
			client != "requests" && client != "urllib" && (strings.Contains(text, ".mount(") &&
				strings.Contains(strings.ToLower(text), "timeout") || strings.Contains(text, ".request = "))
		if timeout == nil && !hasDefault || visit.Scope.Eval(timeout) == (python.None{}) {
			reportCall(p, visit, call, "has no timeout")
		}
	}),
}
