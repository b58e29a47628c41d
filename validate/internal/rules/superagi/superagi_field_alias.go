package superagi

import (
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/lint"
)

var FieldAlias = &lint.Rule{
	Name: "superagi-field-alias", Severity: lint.Error,
	Finds: "An input field with an alias",
	Cost:  "SuperAGI drops the argument.",
	Fix:   "remove the alias, and name the field as the model should",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-    port: str = Field(..., alias="harbour", description="A port, such as Dover.")
+    port: str = Field(..., description="A port, such as Dover.")`},
	Check: eachInputField(func(p *lint.Pass, t *lint.Tool, field hints.Field) {
		if field.Aliased != "" && !writesOwnDict(t.Input.Class) {
			p.ReportNode(field.Module, field.At, t, "%s has the alias %s", field.Aliased, field.Name)
		}
	}),
}

// writesOwnDict reports whether a model has its own dict method, whose keys are what SuperAGI passes on.
func writesOwnDict(model *python.Class) bool {
	if model == nil {
		return false
	}
	method, _ := model.Lookup("dict")
	_, isOwn := method.(*python.Function)
	return isOwn
}
