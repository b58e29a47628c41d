package functiontools

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// NestedModel makes the rule for a framework that passes a nested model as a dict.
func NestedModel(f *framework.Framework, own lint.Rule) *lint.Rule {
	return withOwn(&lint.Rule{
		Name: f.Name + "-nested-model", Severity: lint.Warning,
		Finds: "An attribute taken from an argument that is a nested model",
		Cost:  f.Title + " passes it as a dict, so the call fails with an AttributeError.",
		Fix:   `index it, as in address["city"], or rebuild it with model_validate`,
		Check: lint.EachToolOf(f, CheckNestedModels),
	}, own)
}

// CheckNestedModels finds an attribute that is taken from an argument which arrives as a dict.
func CheckNestedModels(p *lint.Pass, t *lint.Tool) {
	if t.Entry == nil || t.Input == nil ||
		!slices.ContainsFunc(t.Input.Fields, func(f hints.Field) bool { return astutil.HintHolds(f.Type, hints.Object) }) ||
		astutil.Calls(t.Entry.Body(), t.Entry.Def, "builtins.isinstance") {
		return
	}
	scope := t.Entry.Body()
	// items has the type of each loop variable that runs over a list parameter.
	items := map[string]*hints.Type{}
	typeOf := func(expr syntax.Expr) *hints.Type {
		param, _ := scope.Eval(expr).(python.Parameter)
		if field := t.Field(param.Name); field != nil {
			if members, _ := field.Type.Members(); len(members) == 1 {
				return members[0]
			}
		}
		if name, ok := expr.(*syntax.Name); ok && items[name.ID] != nil {
			return items[name.ID]
		}
		return &hints.Type{}
	}
	loop := func(target, over syntax.Expr) {
		if list := typeOf(over); list.Kind == hints.Array && len(list.Args) == 1 {
			items[syntax.LastName(target)] = list.Args[0]
		}
	}
	reported := false
	syntax.WalkAll(t.Entry.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.For:
			loop(n.Target, n.Iter)
		case *syntax.Comprehension:
			loop(n.Clauses[0].Target, n.Clauses[0].Iter)
		case *syntax.Assign:
			delete(items, syntax.LastName(n.Targets[0]))
		case *syntax.Attribute:
			model := typeOf(n.Value)
			isField := func(field hints.Field) bool { return field.Name == n.Attr }
			isDictMethod := slices.Contains([]string{"items", "keys", "values"}, n.Attr)
			if !reported && !isDictMethod && model.Kind == hints.Object && slices.ContainsFunc(model.Record.Fields, isField) {
				p.ReportNode(scope.Module, n, t,
					"%s arrives as a dict, which has no attribute %s", astutil.Text(scope.Module, n.Value), n.Attr)
				reported = true
			}
		}
		return true
	})
}
