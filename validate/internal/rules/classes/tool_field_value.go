package classes

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolFieldValue = &lint.Rule{
	Name: "tool-field-value", Severity: lint.Error, Fixable: true,
	Finds: "A field that a stray comma has made a tuple, or an `args_schema` that is not a pydantic model's class",
	Cost:  "The framework fails on it, or sends the model something else than you meant.",
	Fix:   "remove the comma",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    name: str = "next_tide",
+    name: str = "next_tide"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.Object == nil {
			return
		}
		fields := map[string]string{"name": "", "description": "", "args_schema": ""}
		if t.Contract != nil {
			fields = t.Contract.Fields
		}
		for _, name := range []string{"name", "description", "parameters", "args_schema"} {
			attribute := t.Object.Attribute(name)
			_, isField := fields[name]
			if _, isTuple := attribute.Value.(*python.List); isTuple && isField {
				ReportTuple(p, t, attribute, name+" of "+t.Symbol)
			}
		}
		if t.Contract != nil && hasField(t.Contract, "args_schema") {
			checkSchemaClass(p, t, t.Object.Attribute("args_schema"))
		}
	}),
}

func checkSchemaClass(p *lint.Pass, t *lint.Tool, schema framework.Attribute) {
	module := schema.Scope.Module
	callee, call, _ := python.CallOf(schema.Value)
	if class, ok := callee.(*python.Class); ok {
		finding := p.ReportNode(module, schema.At, t, "the args_schema of %s is an instance, not the class", t.Symbol).
			WithAdvice("write %s, with no brackets", class.Def.Name.ID)
		if call.Span == schema.At && len(call.Args)+len(call.Keywords) == 0 && astutil.IsModel(class) {
			finding.WithFix(pyedit.Replace(call, astutil.Text(module, call.Func)))
		}
	}
	class, ok := schema.Value.(*python.Class)
	if !ok {
		return
	}
	isFromOutside := func(ancestor python.Value) bool {
		_, isOwn := ancestor.(*python.Class)
		return !isOwn
	}
	if !slices.ContainsFunc(class.Ancestry(), isFromOutside) {
		p.ReportNode(class.Scope.Module, class.Def.Name, t,
			"%s is an args_schema but not a pydantic model", class.Def.Name.ID).
			WithAdvice("derive it from BaseModel")
	}
	for _, statement := range class.Def.Body {
		name, value := framework.Assignment(statement)
		if tuple, ok := value.(*syntax.Tuple); ok && name != nil && len(tuple.Items) == 1 &&
			hints.IsField(class.Body().Eval(framework.Uncalled(tuple.Items[0]))) {
			ReportTuple(p, t, framework.Attribute{Scope: class.Body(), At: tuple.Span}, "default of "+name.ID)
		}
	}
}
