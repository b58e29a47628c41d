package code

import (
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var PythonRepr = &lint.Rule{
	Name: "code-python-repr", Severity: lint.Info,
	Finds: "A dict or list returned to a framework that sends Python's `repr` of it",
	Cost:  "The model gets single quotes, None and True in place of JSON.",
	Fix:   "return json.dumps(..., ensure_ascii=False), or a sentence",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-        return {"port": port, "time": "14:05"}
+        return f"{port}: 14:05"`},
	Check: lint.EachEntry(func(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
		if t.Framework.SendsJSON || t.Object != nil && !t.Object.Attribute("result_schema").Missing {
			return
		}
		for _, statement := range body.Returns {
			switch statement.Value.(type) {
			case *syntax.Dict, *syntax.List:
				p.ReportNode(body.Module(), statement.Value, t, "%s sends this to the model as Python's repr", t.Framework.Title)
				return
			}
		}
	}),
}
