package parameters

import (
	"cmp"
	"fmt"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Undescribed = &lint.Rule{
	Name: "parameter-undescribed", Severity: lint.Warning, OnLists: true,
	Finds: "Parameters with no description or a placeholder, unless the tool's description, or the name and type, " +
		"explain them; one finding for each tool",
	Cost: "A model has to guess its meaning and format from the name.",
	Fix:  "say what it is, with its unit or an example",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def moonrise(zone: str) -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk.
+
+    Args:
+        zone: A time zone, such as Europe/London.
     """
     return "21:40"`},
	Check: checkUndescribed,
	Merge: func(findings []*lint.Finding) string {
		return fmt.Sprintf("the parameters %s of %s are not described", lint.Subjects(findings), findings[0].Tool.Name)
	},
}

func checkUndescribed(p *lint.Pass) {
	// Tools that share a class for their input share its faults.
	reported := map[spec.Location]bool{}
	for _, t := range p.Tools {
		for _, param := range t.Params {
			state := t.DescriptionGap(param)
			switch {
			case state == "":
			case reported[param.Location], state != lint.OnlyPlaceholder && isPlain(t, param):
				p.Excuse(param.Location, t)
			default:
				reported[param.Location] = t.Input != nil && t.Input.Class != nil
				advice := fmt.Sprintf(cmp.Or(t.DescribeParam, t.Framework.DescribeParam), param.Name)
				finding := p.Report(param.Location, t, "the parameter %s of %s %s", param.Name, t.Name, state).
					WithAdvice("%s", strings.Replace(advice, "[HINT,", "["+hintOf(t, param)+",", 1))
				finding.Subject = param.Name
				if !param.Required {
					finding.Habit(param.Name)
				}
			}
		}
	}
}

// hintOf is a parameter's type as Python, without any Annotated around it.
func hintOf(t *lint.Tool, param spec.Param) string {
	if t.Entry != nil && !t.Dispatched {
		if own := astutil.Param(t.Entry, argumentName(t, param)); own != nil && own.Annotation != nil {
			return words.OneLine(astutil.Text(t.Entry.Scope.Module, astutil.WithoutAnnotated(t.Entry.Scope, own.Annotation)))
		}
	}
	pythonTypes := map[string]string{
		"integer": "int", "number": "float", "boolean": "bool", "array": "list", "object": "dict",
	}
	return cmp.Or(pythonTypes[schematext.Type(param.Schema)], "str")
}
