package code

import (
	"slices"
	"strings"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var SecretLogged = &lint.Rule{
	Name: "code-secret-logged", Severity: lint.Warning,
	Finds: "A secret that is printed or logged",
	Cost:  "Logs are kept, shared and pasted into bug reports.",
	Fix:   "log only that it is set",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    logging.info("Looking up %s with %s", port, key)
+    logging.info("Looking up %s", port)`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		if !isLogging(call) {
			return
		}
		for _, argument := range call.Args {
			if secret := visit.Here(argument).Secret(); secret != "" {
				p.ReportNode(visit.Module(), argument, p.Tools[visit.Entry], "%s is written to the log", secret)
				return
			}
		}
	}),
}

var logLevels = []string{"debug", "info", "warn", "warning", "error", "exception", "critical", "log"}

// isLogging recognises print, and a logger's methods. A logger that does not resolve is known by "log" in its name.
func isLogging(call *callflow.Call) bool {
	library, _, _ := strings.Cut(call.Name(), ".")
	name := astutil.DefinedName(call.In.Scope, call.Func)
	method, isMethod := call.Func.(*syntax.Attribute)
	return name == "print" || slices.Contains(logLevels, name) &&
		(library == "logging" || library == "loguru" || isMethod && astutil.HasWord(method.Value, "log"))
}
