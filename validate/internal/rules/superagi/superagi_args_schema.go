package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ArgsSchema = &lint.Rule{
	Name: "superagi-args-schema", Severity: lint.Error, Fixable: true,
	Finds: "An `args_schema` that is missing, or not annotated with `Type[...]`",
	Cost:  "The model is shown tool_input and kwargs in place of the tool's parameters.",
	Fix:   "add args_schema: type[BaseModel] = ...; a tool with no parameters needs an empty model",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-    args_schema = TideInput
+    args_schema: type[BaseModel] = TideInput`},
	Check: eachTool(func(p *lint.Pass, t *lint.Tool) {
		written := t.Object.Attribute("args_schema")
		if t.Object.Method("args") != nil || t.Object.Method("execute") != nil || written.Uncertain {
			return
		}
		if written.Missing || written.Value == (python.None{}) {
			// With no parameters of its own, a tool still works if the model sends nothing.
			p.Report(t.Location, t, "%s has no args_schema", t.Symbol).
				DowngradeIf(len(t.Params) == 0 || t.InputSchema.Get("additionalProperties") != nil, lint.Warning)
			return
		}
		if written.At != t.Object.Declarations("args_schema")[0].At || superagi.IsField(written) {
			return
		}
		module := written.Scope.Module
		for _, statement := range written.Scope.Owner().(*python.Class).Def.Body {
			if name, value := framework.Assignment(statement); name != nil && value != nil && value.Range() == written.At {
				finding := p.ReportNode(module, statement, t,
					"SuperAGI ignores the args_schema of %s, as it is not annotated with Type[...]", t.Symbol)
				if syntax.LastName(value) == "" {
					continue
				}
				hint, old := "type["+astutil.Text(module, value)+"]", syntax.Span{Start: name.End, End: name.End}
				if annotated, ok := statement.(*syntax.AnnAssign); ok {
					old.End = annotated.Annotation.Range().End
				}
				finding.WithAdvice("write args_schema: %s = %s", hint, astutil.Text(module, value))
				// Brackets around the old hint would be left half open.
				isPlain := strings.HasPrefix(strings.TrimLeft(module.File.Text[old.End:], " \t"), "=")
				if isPlain && canBeField(p, written) {
					finding.WithFix(pyedit.Replace(old, ": "+hint))
				}
			}
		}
	}),
}

// canBeField reports whether an args_schema still works as a field. SuperAGI then checks arguments with it, and
// pydantic takes it off the class.
func canBeField(p *lint.Pass, schema framework.Attribute) bool {
	isReadFromClass := func(use lint.Use) bool {
		attribute, ok := use.Node.(*syntax.Attribute)
		return ok && (use.Scope.Eval(attribute.Value) == schema.Scope.Owner() || astutil.IsName(attribute.Value, "cls"))
	}
	class, ok := schema.Value.(*python.Class)
	return ok && astutil.IsModel(class) && astutil.IsBuiltin(schema.Scope, "type") &&
		!slices.ContainsFunc(p.UsesOfName("args_schema"), isReadFromClass)
}
