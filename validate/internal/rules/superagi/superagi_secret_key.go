package superagi

import (
	"toolkit/internal/data/secrets"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var SecretKey = &lint.Rule{
	Name: "superagi-secret-key", Severity: lint.Warning, Fixable: true,
	Finds: "A `ToolConfiguration` for a secret without `is_secret`; info for a plain string",
	Cost:  "The settings form shows the value in clear.",
	Fix:   "declare it as ToolConfiguration(key=..., is_secret=True)",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-        return [ToolConfiguration(key="TIDES_API_KEY")]
+        return [ToolConfiguration(key="TIDES_API_KEY", is_secret=True)]`},
	Check: eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
		for _, item := range returnedItems(p, kit.Method("get_env_keys")) {
			module := item.Scope.Module
			if key, isText := item.Scope.Eval(item.Expr).(string); isText && secrets.IsSecretKey(key) {
				p.ReportNode(module, item.Expr, nil, "%s is not marked as a secret", key).Downgrade(lint.Info)
			}
			call := asToolConfiguration(item.Scope, item.Expr)
			if call == nil || call.Keyword("") != nil {
				continue
			}
			key, marked := python.Str(item.Scope.Eval(call.Argument(0, "key"))), call.Argument(3, "is_secret")
			if secrets.IsSecretKey(key) && (marked == nil || item.Scope.Eval(marked) == false) {
				finding := p.ReportNode(module, call, nil, "%s is not marked as a secret", key).WithAdvice("give it is_secret=True")
				// Starred arguments may give it already.
				if marked == nil && !astutil.Contains(call, func(*syntax.Starred) bool { return true }) {
					finding.WithFix(astutil.AddKeyword(module, call, "is_secret=True")...)
				}
			}
		}
	}),
}
