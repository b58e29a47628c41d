package code

import (
	"slices"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Exit = &lint.Rule{
	Name: "code-exit", Severity: lint.Warning,
	Finds: "`sys.exit` in a tool",
	Cost:  "Frameworks do not catch it, so it ends the agent's whole process.",
	Fix:   "return an error message, or raise an ordinary exception",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
     except requests.RequestException:
-        exit(1)
+        return "Error: the tide service did not answer. Try again shortly."`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		isCaught := func(try *syntax.Try) bool {
			return astutil.Catches(visit.Scope, try.Handlers[0], "SystemExit", "BaseException")
		}
		if slices.Contains(exits, call.Name()) && !slices.ContainsFunc(call.Tries, isCaught) {
			reportCall(p, visit, call, "is called by a tool")
		}
	}),
}

var exits = []string{"sys.exit", "builtins.exit", "builtins.quit", "builtins.SystemExit"}
