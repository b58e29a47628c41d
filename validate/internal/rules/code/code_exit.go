package code

import (
	"slices"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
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
		if name := syntax.LastName(call.Func); (name == "exit" || name == "quit" || name == "SystemExit") &&
			slices.Contains([]string{"sys.exit", "builtins.exit", "builtins.quit", "builtins.SystemExit"}, call.Name()) &&
			!slices.ContainsFunc(call.Tries,
				func(try *syntax.Try) bool { return catches(try.Handlers[0], "SystemExit", "BaseException") }) {
			reportCall(p, visit, call, "is called by a tool")
		}
	}),
}
