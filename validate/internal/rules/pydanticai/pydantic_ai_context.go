package pydanticai

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/pydanticai"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Context is for https://github.com/pydantic/pydantic-ai/issues/414 and
// https://github.com/pydantic/pydantic-ai/pull/5462.
var Context = &lint.Rule{
	Name: "pydantic-ai-context", Severity: lint.Error,
	Finds: "`@agent.tool` on a function whose first parameter is not the `RunContext`, `@agent.tool_plain` on one " +
		"that takes it, or a context that lacks its hint or is keyword-only",
	Cost: "Importing the file fails with a UserError.",
	Fix:  "use tool for a function whose first parameter is ctx: RunContext, and tool_plain for any other",
	Example: example(`
-@agent.tool_plain(retries=2)
+@agent.tool(retries=2)`),
	Check: eachFunction(checkContext),
}

func checkContext(p *lint.Pass, t *lint.Tool) {
	params := astutil.OwnParams(t.Entry)
	// A method under the decorator, and a context that is not the first, are for other rules.
	isContext := func(param *syntax.Param) bool { return pydanticai.IsContext(t.Entry, param) }
	if t.Wrappers.Replaced || t.Entry.Class() != nil && t.Owner == nil || slices.IndexFunc(params, isContext) > 0 {
		return
	}
	if len(params) == 0 {
		if takesContext(t) == python.Always && !isOlderToolset(p, t) {
			p.Report(t.Location, t, "%s is given the context, and has no parameter for it", t.Name).
				WithCost("Every call fails with a TypeError.")
		}
		return
	}
	first := params[0]
	report := func(format string) *lint.Finding {
		return p.ReportNode(t.Entry.Scope.Module, first, t, format, first.Name, t.Name)
	}
	isInjected := slices.Contains(t.Injected, first.Name)
	switch takes := takesContext(t); {
	case takes == python.Never && isContext(first) && t.WrittenAt != nil:
		report("%s of %s is not given the context").WithCost("Every call fails.").WithAdvice("add takes_ctx=True")
	case takes == python.Never && isContext(first):
		report("%s is a RunContext, and %s is registered as taking none")
	case isInjected && first.Kind == syntax.KeywordOnly:
		report("%s of %s is keyword-only, and the context comes by position").
			WithCost("Every call fails with a TypeError.").WithAdvice("put it before the *")
	case isContext(first) || t.WrittenAt != nil:
	case takes != python.Always && first.Annotation == nil && readsContext(t, first):
		report("%s of %s has no RunContext hint, so the model is asked for it").
			WithCost("Every call fails.").WithAdvice("hint it as RunContext, and use tool in place of tool_plain")
	case takes != python.Always || isOlderToolset(p, t):
	case first.Annotation == nil && !pydanticai.IsNamedLikeContext(first) && !readsContext(t, first):
		report("%s, as the first parameter of %s, gets the context and is kept from the model").
			Downgrade(lint.Warning).WithCost("The tool gets a RunContext in place of the model's value.")
	case first.Annotation != nil && (!isInjected || isKnownClass(t.Entry.Scope, first.Annotation)):
		report("%s, the first parameter of %s, is not hinted as a RunContext")
	}
}

// takesContext says what the registration states. It is Maybe where Pydantic AI goes by the hint.
func takesContext(t *lint.Tool) python.Certainty {
	stated, isStated := t.Options.Get(-1, "takes_ctx")
	switch form := t.Recipe.Get("form"); {
	case form == pydanticai.WithContext.Name, stated == true:
		return python.Always
	case form == pydanticai.Plain.Name, stated == false,
		form == pydanticai.FromSchema.Name && !isStated && !t.Options.Open:
		return python.Never
	}
	return python.Maybe
}

// isOlderToolset recognises @toolset.tool before version 2, where it took either kind of function.
func isOlderToolset(p *lint.Pass, t *lint.Tool) bool {
	method, isMethod := framework.Uncalled(t.Decorator).(*syntax.Attribute)
	return holdsBelow(p, t, "2") &&
		(!isMethod || framework.IsInstance(t.Entry.Scope.Eval(method.Value), pydanticai.Agents...) != python.Always)
}

func readsContext(t *lint.Tool, param *syntax.Param) bool {
	return astutil.Contains(t.Entry.Def, func(read *syntax.Attribute) bool {
		return astutil.IsName(read.Value, param.Name) && read.Attr == "deps"
	})
}

// isKnownClass is false for a hint that may be another package's alias of RunContext.
func isKnownClass(scope *python.Scope, hint syntax.Expr) bool {
	value := scope.Eval(framework.Unsubscripted(hint))
	_, isOwn := value.(*python.Class)
	return isOwn || framework.NamedLike("builtins.*", "typing.Any", "typing.Dict")(value)
}
