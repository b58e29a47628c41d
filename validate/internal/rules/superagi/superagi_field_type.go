package superagi

import (
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var FieldType = &lint.Rule{
	Name: "superagi-field-type", Severity: lint.Error,
	Finds: "An input field of a class that JSON has nothing for; a warning for an Enum or a nested model",
	Cost:  toolNotLoaded,
	Fix:   "use str, int, float, bool, Literal[...] or a list of them",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-class Port:
-    name = "Dover"
 class TideInput(BaseModel):
-    port: Port = Field(..., description="A port, such as Dover.")
+    port: str = Field(..., description="A port, such as Dover.")`},
	Check: eachInputField(func(p *lint.Pass, t *lint.Tool, field hints.Field) {
		hidden := astutil.FindInHint(field.Type, hints.Enum, hints.Object)
		if astutil.NonJSONClass(field.Type) != "" {
			p.ReportNode(field.Module, field.At, t,
				"%s, the type of %s, has no JSON Schema", astutil.NonJSONClass(field.Type), field.Name)
		} else if hidden != nil {
			p.ReportNode(field.Module, field.At, t,
				"the model is not shown what %s, the type of %s, holds", hidden.Name, field.Name).
				Downgrade(lint.Warning).WithCost("It gets a reference to a definition that is not in the prompt.")
		}
	}),
}
