package parameters

import (
	"cmp"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Undescribed = &lint.Rule{
	Name: "parameter-undescribed", Severity: lint.Warning, OnLists: true,
	Finds: "A parameter with no description, or a placeholder",
	Cost:  "A model has to guess its meaning and format from the name.",
	Fix:   "say what it is, with its unit or an example",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
     Args:
+        port: The port's name, such as Dover.
         kind: Which turn of the tide.`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		if state := t.DescriptionGap(param); state != "" {
			p.Report(param.Location, t, "the parameter %s of %s %s", param.Name, t.Name, state).
				WithAdvice(cmp.Or(t.DescribeParam, t.Framework.DescribeParam), param.Name)
		}
	}),
}
