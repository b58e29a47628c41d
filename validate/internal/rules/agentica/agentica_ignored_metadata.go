package agentica

import (
	"toolkit/internal/framework/agentica"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var IgnoredMetadata = &lint.Rule{
	Name: "agentica-ignored-metadata", Severity: lint.Warning,
	Finds: "A description in `Field` or `Annotated` and not in the docstring, or `@tool(...)` on a method",
	Cost:  "Agentica drops it, so the model never reads it.",
	Fix:   "put it in the docstring",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
 @tool
-def moonrise(port: Annotated[str, "A port, such as Dover."]) -> str:
-    """Give tonight's time of moonrise. Use it when the user plans a night walk."""
+def moonrise(port: str) -> str:
+    """Give tonight's time of moonrise. Use it when the user plans a night walk.
+
+    Args:
+        port: A port, such as Dover.
+    """
     return "21:40"`},
	Check: eachHint(func(p *lint.Pass, t *lint.Tool, param *syntax.Param, _ *hints.Type) {
		module := t.Entry.Scope.Module
		field := t.Field(param.Name)
		if field != nil && field.Description+field.Type.Description+field.Type.Prose != "" && !t.ExplainsParam(param.Name) {
			p.ReportNode(module, param, t, "the description of %s is only in its hint or Field", param.Name).
				WithAdvice(t.Framework.DescribeParam, param.Name)
		}
		call, ok := agentica.Decorator.DecoratorOn(t.Entry).(*syntax.Call)
		if ok && t.Entry.Class() != nil && (call.Keyword("name") != nil || call.Keyword("description") != nil) {
			p.ReportNode(module, call, t, "register ignores the @tool on %s", t.Symbol).
				WithAdvice("name the method as the tool is to be named, and describe it in the docstring")
		}
	}),
}
