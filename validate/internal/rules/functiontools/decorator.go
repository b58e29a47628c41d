package functiontools

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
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
		Check:   func(p *lint.Pass) { CheckForms(p, f) },
	}, own)
}

// CheckForms finds the descriptor's Mistakes in the use of its decorators, and wrong arguments to any of its forms.
func CheckForms(p *lint.Pass, f *framework.Framework) {
	spec := functiontools.Of(f)
	EachFunction(f, func(p *lint.Pass, t *lint.Tool) {
		for _, form := range spec.Forms {
			if form.Kind != functiontools.Decorator {
				continue
			}
			checkMethod(p, t, form, spec.Mistakes.OnMethod)
			checkToolCalls(p, t, form, spec.Mistakes)
			if decorator := form.DecoratorOn(t.Entry); decorator != nil {
				checkArguments(p, t, t.Entry.Scope.Module, form, decorator)
			}
		}
	})(p)
	// A call with a wrong keyword may not be read as a tool at all, so these go by the calls.
	checked := map[syntax.Node]bool{}
	for _, form := range spec.Forms {
		if form.Kind == functiontools.Decorator || form.Keywords == nil || !p.Code.Mentions(f.Markers...) {
			continue
		}
		for _, use := range form.FindAll(p.Code.Source) {
			call, isCall := use.Site.Node.(*syntax.Call)
			if isCall && !checked[call] && form.Matches(use.Site.Scope(), call.Func) && !p.Code.IsHost(use.Site.Module) {
				checked[call] = true
				checkArguments(p, nil, use.Site.Module, form, call)
			}
		}
	}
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

// checkArguments checks a decorator or a call. The tool may be nil.
func checkArguments(p *lint.Pass, t *lint.Tool, module *python.Module, form *functiontools.Form, written syntax.Expr) {
	name := form.Name + "()"
	if form.Kind == functiontools.Decorator {
		name = "@" + form.Name
	}
	call, isCalled := written.(*syntax.Call)
	if !isCalled {
		call = &syntax.Call{}
	}
	isStarred := func(argument syntax.Expr) bool { _, is := argument.(*syntax.Starred); return is }
	isOpen := slices.ContainsFunc(call.Args, isStarred) ||
		slices.ContainsFunc(call.Keywords, func(keyword *syntax.Keyword) bool { return keyword.Name == "" })
	missing := slices.DeleteFunc(slices.Clone(form.Required), func(required string) bool {
		position := slices.Index(form.Positional, required)
		return isOpen || call.Keyword(required) != nil || position >= 0 && position < len(call.Args)
	})
	if len(missing) > 0 {
		p.ReportNode(module, written, t, "%s needs %s", name, strings.Join(missing, ", ")).
			WithAdvice("give it %s", strings.Join(form.Required, ", "))
	}
	if most := len(form.Positional); len(call.Args) > most && !isStarred(call.Args[most]) {
		takes := "no more arguments by position"
		if most == 1 && form.Positional[0] == form.Options.Name {
			takes = "only a name"
		}
		finding := p.ReportNode(module, call.Args[most], t, "%s takes %s", name, takes)
		if most == 0 && form.Options.Name != "" {
			finding.WithAdvice("give a name as %s=", form.Options.Name)
		}
	}
	for i, keyword := range call.Keywords {
		// A descriptor lists only the public keywords.
		if keyword.Name == "" || keyword.Name[0] == '_' || slices.Contains(form.Keywords, keyword.Name) {
			continue
		}
		finding := p.ReportNode(module, keyword, t, "%s takes no keyword %s", name, keyword.Name)
		if meant := likelyKeyword(form, keyword.Name); meant != "" && !p.Rule.Fixable {
			finding.WithAdvice("did you mean %s?", meant)
		}
		// A first name="..." becomes the positional name, unless brackets stand around the text.
		text, isText := keyword.Value.(*syntax.Str)
		if p.Rule.Fixable && keyword.Name == "name" && i == 0 && len(call.Args) == 0 && isText && keyword.End == text.End {
			finding.WithFix(pyedit.Replace(syntax.Span{Start: keyword.Start, End: text.Start}, ""))
		}
	}
}

// likelyKeyword gives the form's keyword that holds a wrong one, as name_override does name, or is spelt like it.
func likelyKeyword(form *functiontools.Form, wrong string) string {
	for _, keyword := range form.Keywords {
		if slices.Contains(strings.Split(keyword, "_"), wrong) {
			return keyword
		}
	}
	return words.Nearest(wrong, form.Keywords)
}
