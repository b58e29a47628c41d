package strands

import (
	"slices"
	"strings"

	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

const (
	importFails = "Importing the file fails."
	callsFail   = "Every call fails."
)

func signature() *lint.Rule {
	return functiontools.Signature(&strands.Framework, lint.Rule{
		Finds: "A signature that cannot become a schema or be called by it, such as one with a `Field` in `Annotated`, " +
			"a parameter called `agent` that is data, or `**kwargs` before strands-agents 1.70",
		Example: example("tide_tool.py", `
-def next_tide(port: Annotated[str, Field(description="A port, such as Dover.")]) -> str:
+def next_tide(port: Annotated[str, "A port, such as Dover."]) -> str:`),
		Check: eachDecorated(checkSignature),
	})
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	functiontools.CheckSignature(p, t)
	if t.Wrappers.Replaced || t.Wrappers.RewritesSignature {
		return
	}
	for _, param := range t.Entry.Def.Params {
		checkName(p, t, param)
		checkFields(p, t, param)
		if slices.Contains(t.Injected, param.Name) {
			checkOtherHint(p, t, param.Annotation)
		}
	}
	checkOtherHint(p, t, t.Entry.Def.Returns)
	if p.HoldsBelow(t, strands.Package, "1.70") {
		functiontools.CheckWrappers(p, t, "", "Before strands-agents 1.70 nothing awaits it, so its body never runs.")
	}
	if !t.Entry.Def.Async && len(t.Entry.Def.Decorators) <= 1 && p.Flow.Body(t.Entry).Yields {
		p.Report(t.Location, t, "%s is a generator that is not async", t.Name).
			WithCost("Its body never runs, and the model is sent the generator's repr.").WithAdvice("make it an async def")
	}
}

// checkOtherHint checks a hint that is not in the schema, and may be nil. Strands evaluates those too.
func checkOtherHint(p *lint.Pass, t *lint.Tool, hint syntax.Expr) {
	module := t.Entry.Scope.Module
	var names []string
	if quoted, isQuoted := hint.(*syntax.Str); isQuoted {
		names = []string{quoted.Value}
	} else if module.Postponement() != nil {
		names = astutil.NamesIn(hint)
	}
	for _, name := range names {
		if p.Facts(module).Names().IsForCheckers(name) {
			p.ReportNode(module, hint, t, "%s is imported only under TYPE_CHECKING, and Strands reads this hint", name).
				WithCost(importFails).WithAdvice("import it outside that block")
		}
	}
}

func checkName(p *lint.Pass, t *lint.Tool, param *syntax.Param) {
	scope := t.Entry.Scope
	report := func(format string) *lint.Finding {
		return p.ReportNode(scope.Module, param, t, format, param.Name, t.Name)
	}
	isReceiver := t.Entry.Class() != nil && param == t.Entry.Def.Params[0]
	switch {
	case astutil.IsStarred(param):
		checkStarred(p, t, param)
	case isReceiver:
	case param.Name == "agent" || param.Name == "cls" || param.Name == "self":
		hint := new(hints.Reader).Type(scope, scope.Eval(param.Annotation))
		isData := astutil.FindInHint(hint, hints.Scalar, hints.Literal, hints.Enum) != nil
		if param.Name == "agent" && isData {
			report("the parameter %s of %s is never offered to the model").
				WithCost("The function gets Strands' own Agent object in its place.").WithAdvice("rename it")
		} else if param.Name != "agent" && (isData || param.Default == nil) && t.Decorator != nil {
			report("the parameter %s of %s is never offered to the model").DowngradeIf(param.Default != nil, lint.Warning).
				WithCost("The function is called without it.").WithAdvice("rename it")
		}
	case strings.HasPrefix(param.Name, "_") && !slices.Contains(t.Injected, param.Name):
		report("the parameter %s of %s starts with an underscore, which pydantic refuses").
			WithCost(importFails).WithAdvice("rename it")
	}
}

// https://github.com/strands-agents/harness-sdk/issues/750
func checkStarred(p *lint.Pass, t *lint.Tool, param *syntax.Param) {
	isParam := func(expr syntax.Expr) bool { return astutil.IsName(expr, param.Name) }
	cost := "It is always empty."
	if p.HoldsBelow(t, strands.Package, "1.70") {
		cost = "Before strands-agents 1.70 it is one required parameter, and a call that lacks that is refused."
	} else if len(keyReads(t.Entry, isParam)) == 0 {
		return
	}
	p.ReportNode(t.Entry.Scope.Module, param, t, "Strands does not fill in %s of %s", astutil.StarredName(param), t.Name).
		Downgrade(lint.Warning).WithCost(cost).
		WithAdvice("name each parameter, and read the agent's own values from a ToolContext's invocation_state")
}

func checkFields(p *lint.Pass, t *lint.Tool, param *syntax.Param) {
	scope := t.Entry.Scope
	isField := func(value python.Value) bool {
		callee, _, _ := python.CallOf(value)
		return hints.IsField(callee)
	}
	// https://github.com/strands-agents/harness-sdk/issues/1246
	wrapper, extras := hints.Generic(scope, scope.Eval(param.Annotation))
	if wrapper == "Annotated" && slices.ContainsFunc(extras, isField) && !slices.Contains(t.Injected, param.Name) &&
		!p.HoldsBelow(t, strands.Package, "1.16") {
		p.ReportNode(scope.Module, param, t, "Strands refuses the Field in the Annotated of %s", param.Name).
			WithCost("Importing the file fails with a NotImplementedError.").
			WithAdvice(`describe it with text, as in Annotated[str, "..."], or make the Field its default`)
	}
	if isField(scope.Eval(param.Default)) && p.HoldsBelow(t, strands.Package, "1.45") {
		p.ReportNode(scope.Module, param, t, "before strands-agents 1.45, the Field of %s is not read", param.Name).
			Downgrade(lint.Warning).WithAdvice("give it a plain default, and describe it under Args:").
			WithCost("Its description is lost, and a call that leaves it out passes the Field itself.")
	}
}
