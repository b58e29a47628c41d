package code

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/validate/internal/lint"
)

var ToolUnimplemented = &lint.Rule{
	Name: "tool-unimplemented", Severity: lint.Warning,
	Finds: "A tool that only raises `NotImplementedError`",
	Cost:  "Every call of it fails.",
	Fix:   "write the tool, and return what the model should read",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def moonrise() -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
-    raise NotImplementedError
+    return "21:40"`},
	Check: lint.EachEntry(func(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
		statements := t.Entry.Def.Body
		if python.Docstring(statements) != nil {
			statements = statements[1:]
		}
		if len(statements) == 1 && len(body.Raises) == 1 && statements[0] == body.Raises[0] &&
			(t.Object == nil || !t.Object.Extended) &&
			body.Scope.Eval(framework.Uncalled(body.Raises[0].Exception)) == python.External("builtins.NotImplementedError") {
			p.ReportNode(body.Module(), statements[0], t, "%s only raises NotImplementedError", t.Name)
		}
	}),
}
