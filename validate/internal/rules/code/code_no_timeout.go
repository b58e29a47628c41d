package code

import (
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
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
		timeout := call.Keyword("timeout")
		if client == "urllib" {
			timeout = call.Argument(2, "timeout")
		}
		if timeout == nil && !hasDefaultTimeout(client, visit.Module()) || visit.Scope.Eval(timeout) == (python.None{}) {
			reportCall(p, visit, call, "has no timeout")
		}
	}),
}

func hasDefaultTimeout(client string, module *python.Module) bool {
	switch client {
	case "requests":
		return false
	case "urllib":
		return astutil.ModuleHasIdentifier(module, "setdefaulttimeout")
	case "requests.Session", "requests.session":
		// A session may get one from an adapter, or from a replacement for its request method.
		return astutil.ModuleHasIdentifier(module, "mount") && astutil.ModuleHasWord(module, "timeout") ||
			astutil.ModuleContains(module, func(assignment *syntax.Assign) bool {
				target, ok := assignment.Targets[0].(*syntax.Attribute)
				return ok && target.Attr == "request"
			})
	}
	return true // httpx and aiohttp have their own.
}
