package code

import (
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var SecretInError = &lint.Rule{
	Name: "code-secret-in-error", Severity: lint.Warning,
	Finds: "The text of an exception passed on from a request that has a secret in its URL",
	Cost:  "That text quotes the URL, so the secret reaches the model and its provider.",
	Fix:   "write the message yourself, with the status code and not the exception; or send the secret in a header",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    except requests.RequestException as error:
-        return f"Error: {error}"
+    except requests.RequestException:
+        return "Error: the tide service did not answer. Try again shortly."`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		t := p.Tools[visit.Entry]
		if !call.Guarded && !visit.Guarded && call.SecretInURL() != "" {
			reportCall(p, visit, call, "has "+call.SecretInURL()+" in its URL, and its exceptions go to the model")
		}
		if len(call.Tries) == 0 || call.Leak() == nil {
			return
		}
		for _, handler := range call.Tries[len(call.Tries)-1].Handlers {
			catches := func(names ...string) bool { return astutil.Catches(visit.Scope, handler, names...) }
			scrubs := astutil.Contains(handler, func(inner *syntax.Call) bool {
				name := strings.ToLower(astutil.DefinedName(visit.Scope, inner.Func))
				return name == "replace" || name == "sub" || words.ContainsAny(name, "redact", "mask")
			})
			for _, outcome := range outcomesOf(visit.Body, handler) {
				if !scrubs && catches(requestErrors...) && visit.Here(outcome).Quotes(handler.Name, handler.Span) {
					p.ReportNode(visit.Module(), outcome, t,
						"this passes on the exception of a request that has %s in its URL", call.Leak().SecretInURL())
				}
			}
			// The later handlers never see a request's error.
			if catches("Exception", "RequestException", "ClientError") ||
				catches("HTTPError") && strings.HasPrefix(call.Leak().Client(), "httpx") {
				break
			}
		}
	}),
}

// requestErrors leave out errors in decoding, and a timeout in reading, which name no URL.
var requestErrors = strings.Fields("Exception BaseException OSError IOError RequestException HTTPError " +
	"ConnectionError HTTPStatusError ClientError ClientResponseError")

// outcomesOf lists what is returned or raised in a handler.
func outcomesOf(body *callflow.Body, handler *syntax.Handler) (outcomes []syntax.Expr) {
	for _, statement := range body.Returns {
		if statement.Value != nil && handler.Contains(statement.Span) {
			outcomes = append(outcomes, statement.Value)
		}
	}
	for _, statement := range body.Raises {
		if statement.Exception != nil && handler.Contains(statement.Span) {
			outcomes = append(outcomes, statement.Exception)
		}
	}
	return outcomes
}
