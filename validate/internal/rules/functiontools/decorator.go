package functiontools

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

// Decorator makes the rule on misuse of a framework's decorator. What is set in own replaces the default.
func Decorator(f *framework.Framework, own lint.Rule) *lint.Rule {
	spec := functiontools.Of(f)
	form := spec.Decorator()
	finds := "`@" + form.Name + "` with an argument that it does not take"
	if spec.Mistakes.OnMethod.Cost != "" {
		finds += ", on a method"
	}
	if spec.Mistakes.Called.Cost != "" {
		finds += ", or on a function that is then called"
	}
	return withOwn(&lint.Rule{
		Name: f.Name + "-decorator", Severity: lint.Error,
		Finds:   finds,
		Cost:    "Importing the file fails with a TypeError.",
		Fix:     "remove the argument, or correct its name",
		Example: example(f, `label="moonrise"`, ""),
		Check: EachFunction(f, func(p *lint.Pass, t *lint.Tool) {
			checkMethod(p, t, form, spec.Mistakes.OnMethod)
			checkToolCalls(p, t, form, spec.Mistakes)
			if call, ok := form.DecoratorOn(t.Entry).(*syntax.Call); ok {
				checkArguments(p, t, form, call)
			}
		}),
	}, own)
}

func checkMethod(p *lint.Pass, t *lint.Tool, form *functiontools.Form, mistake functiontools.Mistake) {
	decorator := form.DecoratorOn(t.Entry)
	params := t.Entry.Def.Params
	// A function in a class that takes no self works as a tool, and is common.
	if mistake.Cost != "" && decorator != nil && t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
		p.ReportNode(t.Entry.Scope.Module, decorator, t, "@%s is on the method %s", form.Name, t.Symbol).
			WithCost(mistake.Cost).WithAdvice("%s", strings.ReplaceAll(mistake.Advice, "METHOD", t.Entry.Def.Name.ID))
	}
}

// checkToolCalls finds a decorated function that a tool calls as if it were still a function.
func checkToolCalls(p *lint.Pass, t *lint.Tool, form *functiontools.Form, mistakes *functiontools.Mistakes) {
	for _, call := range p.Flow.Body(t.Entry).Calls {
		_, isDirect := call.Func.(*syntax.Name)
		if mistakes.Called.Cost == "" || !isDirect || call.Target() == nil || form.DecoratorOn(call.Target()) == nil {
			continue
		}
		for name, version := range mistakes.CallableBefore {
			if p.PinsBelow(t.File, name, version) {
				return
			}
		}
		p.ReportNode(t.Entry.Scope.Module, call.Func, t, "%s is a tool, which cannot be called", call.Target().Def.Name.ID).
			WithCost(mistakes.Called.Cost).WithAdvice("%s", mistakes.Called.Advice)
	}
}

func checkArguments(p *lint.Pass, t *lint.Tool, form *functiontools.Form, call *syntax.Call) {
	module := t.Entry.Scope.Module
	if most := len(form.Positional); len(call.Args) > most {
		takes := "no more arguments by position"
		if most == 1 && form.Positional[0] == form.Options.Name {
			takes = "only a name"
		}
		p.ReportNode(module, call.Args[most], t, "@%s takes %s", form.Name, takes)
	}
	for i, keyword := range call.Keywords {
		if keyword.Name == "" || slices.Contains(form.Keywords, keyword.Name) {
			continue
		}
		finding := p.ReportNode(module, keyword, t, "@%s takes no keyword %s", form.Name, keyword.Name)
		// A first name="..." becomes the positional name, unless brackets stand around the text.
		text, isText := keyword.Value.(*syntax.Str)
		if p.Rule.Fixable && keyword.Name == "name" && i == 0 && len(call.Args) == 0 && isText && keyword.End == text.End {
			finding.WithFix(pyedit.Replace(syntax.Span{Start: keyword.Start, End: text.Start}, ""))
		}
	}
}
