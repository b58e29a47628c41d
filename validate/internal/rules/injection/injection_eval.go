package injection

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

var Eval = &lint.Rule{
	Name: "injection-eval", Severity: lint.Warning,
	Finds: "A model's argument in `eval`, `exec` or a script, unless the tool is there to run any code",
	Cost:  "Text that the model has read can make it send any code, which runs with the tool's rights and keys.",
	Fix:   "parse it, with json.loads, ast.literal_eval or a walk over ast.parse that allows only what is needed",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 import json


 def mean_height(heights: str) -> str:
     """Average some heights of tide, given as a JSON list. Use it when the user compares ports."""
-    values = eval(heights)
+    values = json.loads(heights)
     return f"{sum(values) / len(values)} m"`},
	Check: eachArrival(taint.Eval, func(a arrival) string {
		if a.toolTakes(isAnyCode) {
			return ""
		}
		return "is run as code"
	}),
}

// isAnyCode is false for a calculator, though its expression may be in Python's syntax.
func isAnyCode(a arrival) bool {
	return a.isNamed("code", "script", "snippet", "program") && says(a.purpose(), "run", "execute", "exec", "evaluate") ||
		says(a.purpose(), "python", "repl", "interpreter", "applescript", "javascript") &&
			says(a.purpose(), "run", "execute", "exec", "eval", "evaluate", "repl", "interpreter", "shell") &&
			!says(a.purpose(), "calculate", "calculator", "math", "mathematical", "arithmetic")
}
