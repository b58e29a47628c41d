package functiontools

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Signature makes the rule on signatures that a framework cannot use. What is set in own replaces the default.
func Signature(f *framework.Framework, own lint.Rule) *lint.Rule {
	return withOwn(&lint.Rule{
		Name: f.Name + "-signature", Severity: lint.Error,
		Finds: "A signature that cannot become a schema or be called by it, such as one with a class that JSON has " +
			"nothing for",
		Cost:    "The tool cannot be given to a model.",
		Fix:     "give the tool named parameters, with hints that JSON can hold",
		Example: example(f, "", "port: io.BytesIO"),
		Check:   EachFunction(f, CheckSignature),
	}, own)
}

// CheckSignature finds the descriptor's Mistakes in a function from which the framework makes the schema.
func CheckSignature(p *lint.Pass, t *lint.Tool) {
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	mistakes := functiontools.Of(t.Framework).Mistakes
	CheckWrappers(p, t, mistakes.BareWrapper, mistakes.SyncWrapper)
	CheckHints(p, t, p.Rule.Cost)
	CheckContextFirst(p, t)
	module := t.Entry.Scope.Module
	for _, param := range astutil.OwnParams(t.Entry) {
		switch {
		case astutil.IsStarred(param):
			// A class's method often takes them besides its real parameters.
			if mistakes.Starred != "" && (t.Object == nil || len(t.Params) == 0) {
				p.ReportNode(module, param, t, "%s takes %s, which is offered as one parameter",
					t.Name, astutil.StarredName(param)).
					Downgrade(lint.Warning).WithCost(mistakes.Starred).WithAdvice("name each parameter")
			}
		case slices.Contains(t.Injected, param.Name):
		case slices.Contains(mistakes.ReservedNames, param.Name):
			ReportReserved(p, t, param)
		case mistakes.PositionalOnly != "" && param.Kind == syntax.PositionalOnly:
			p.ReportNode(module, param, t, "%s of %s can be given only by position", param.Name, t.Name).
				WithCost(mistakes.PositionalOnly).WithAdvice("remove the /")
		}
	}
}

// CheckContextFirst finds a context where a framework does not fill it in, if its Injection has First set.
func CheckContextFirst(p *lint.Pass, t *lint.Tool) {
	injection := functiontools.Of(t.Framework).Injected
	scope := t.Entry.Scope
	for i, param := range astutil.OwnParams(t.Entry) {
		if !injection.First || !injection.IsHinted(scope, param.Annotation) {
			continue
		}
		if i > 0 {
			p.ReportNode(scope.Module, param, t, "the context, %s, is not the first parameter of %s", param.Name, t.Name).
				WithCost("Importing the file fails.").WithAdvice("move it to the front")
		} else if new(hints.Reader).Type(scope, scope.Eval(param.Annotation)).Kind == hints.Union {
			p.ReportNode(scope.Module, param, t, "a context that may be None, as %s may, is not filled in", param.Name).
				WithCost("Importing the file fails.").WithAdvice("take None out of its hint")
		}
	}
}

// ReportReserved reports a parameter whose name the framework cannot take.
func ReportReserved(p *lint.Pass, t *lint.Tool, param *syntax.Param) {
	p.ReportNode(t.Entry.Scope.Module, param, t, "%s cannot pass on a parameter called %s", t.Framework.Title, param.Name).
		WithCost(functiontools.Of(t.Framework).Mistakes.Reserved).WithAdvice("rename it")
}

// CheckWrappers finds a decorator that hides a function's signature, or that it is async. A cost of "" skips one.
func CheckWrappers(p *lint.Pass, t *lint.Tool, bareCost, syncCost string) {
	report := func(decorator syntax.Expr, format string) *lint.Finding {
		name := syntax.LastName(framework.Uncalled(decorator))
		return p.ReportNode(t.Entry.Scope.Module, decorator, t, format, name, t.Entry.Def.Name.ID)
	}
	if t.Wrappers.Bare != nil && bareCost != "" {
		report(t.Wrappers.Bare, "%s replaces %s with a wrapper that has neither its signature nor its docstring").
			WithCost(bareCost).WithAdvice("put @functools.wraps on the wrapper")
	} else if t.Wrappers.Sync != nil && syncCost != "" {
		report(t.Wrappers.Sync, "%s wraps the async %s in a function that is not async").
			WithCost(syncCost).WithAdvice("make the wrapper an async def that awaits the call")
	}
}

// CheckHints finds the hints that pydantic cannot turn into a schema.
func CheckHints(p *lint.Pass, t *lint.Tool, cost string) {
	module := t.Entry.Scope.Module
	for _, param := range t.Entry.Def.Params {
		field := t.Field(param.Name)
		if field == nil || t.Input == nil || !t.Input.OfFunction {
			continue
		}
		if class := nonJSONClassWithin(field.Type, map[*hints.Record]bool{}); class != "" {
			p.ReportNode(module, param, t, "%s of %s takes a %s, which JSON has nothing for", param.Name, t.Name, class).
				WithCost(cost).WithAdvice("take text, numbers, lists or a pydantic model, and make the object inside the tool")
		}
		for _, name := range astutil.NamesIn(param.Annotation) {
			if module.Postponement() != nil && p.Facts(module).Names().IsForCheckers(name) {
				p.ReportNode(module, param, t,
					"%s is imported only under TYPE_CHECKING, and %s reads this hint as it runs", name, t.Framework.Title).
					WithCost(cost).WithAdvice("import it outside that block")
			}
		}
	}
}

// nonJSONClassWithin is astutil.NonJSONClass that also looks into classes.
func nonJSONClassWithin(t *hints.Type, seen map[*hints.Record]bool) string {
	if t.Name == "Callable" {
		return t.Name
	}
	class := astutil.NonJSONClass(&hints.Type{Kind: t.Kind, Name: t.Name})
	for _, inner := range t.Args {
		class = cmp.Or(class, nonJSONClassWithin(inner, seen))
	}
	if record := t.Record; record != nil && !record.Incomplete && !seen[record] {
		seen[record] = true
		for _, field := range record.Fields {
			class = cmp.Or(class, nonJSONClassWithin(field.Type, seen))
		}
	}
	return class
}
