package code

import (
	"toolkit/internal/python/callflow"
	"toolkit/validate/internal/lint"
)

var UnhandledError = &lint.Rule{
	Name: "code-unhandled-error", Severity: lint.Info,
	Finds: "A network call whose errors nothing catches",
	Cost:  "When the service is down the model gets an exception's text, with no word of what to do next.",
	Fix:   "catch the error, and return or raise a message that says what failed and what to try",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    response = requests.get("https://tides.test/next", {"port": port, "kind": kind, "key": key}, timeout=10)
+    try:
+        response = requests.get("https://tides.test/next", {"port": port, "kind": kind, "key": key}, timeout=10)
+    except requests.RequestException:
+        return "Error: the tide service did not answer. Try again shortly."`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		if !visit.Guarded && !call.Guarded &&
			(call.Client() != "" || call.Name() == "smtplib.SMTP" || call.Name() == "smtplib.SMTP_SSL") {
			reportCall(p, visit, call, "can fail, and nothing catches that")
		}
	}),
}
