package superagi

import (
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ConfigLookup = &lint.Rule{
	Name: "superagi-config-lookup", Severity: lint.Error, Fixable: true,
	Finds: "`get_tool_config` with a default; a warning in `__init__`",
	Cost:  "It takes no default, so the call fails with a TypeError.",
	Fix:   `write self.get_tool_config("KEY") or default`,
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-        key = self.get_tool_config("TIDES_API_KEY", "")
+        key = self.get_tool_config("TIDES_API_KEY")`},
	Check: eachTool(func(p *lint.Pass, t *lint.Tool) {
		for _, method := range astutil.Methods(t.Object.Classes) {
			body := p.Flow.Body(method)
			for _, call := range body.Calls {
				if !astutil.CallsMethod(call.Call, "get_tool_config") || t.Object.Method("get_tool_config") != nil {
					continue
				}
				// An object of the toolkit's own may have a method of this name, with a default.
				if body.OfSelf(call.Func) == "" && body.OfSelf(call.Func.(*syntax.Attribute).Value) != "toolkit_config" {
					continue
				}
				if fallback := call.Argument(1, "default"); fallback != nil {
					p.ReportNode(body.Module(), fallback, t, "get_tool_config takes no default").
						WithFix(replaceWithLookup(body, call, call.Argument(0, "key"), fallback)...)
				} else if runsInConstructor(p, method) {
					p.ReportNode(body.Module(), call, t,
						"get_tool_config is called from __init__, before SuperAGI has injected the settings").
						Downgrade(lint.Warning).WithCost("It misses the value that the user saved.").WithAdvice("call it in _execute")
				}
			}
		}
	}),
}
