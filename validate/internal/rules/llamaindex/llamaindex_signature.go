package llamaindex

import (
	"slices"
	"strings"

	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func signature() *lint.Rule {
	return functiontools.Signature(&llamaindex.Framework, lint.Rule{
		Finds: "A signature that cannot become a schema or be called by it: a quoted or postponed hint that LlamaIndex " +
			"cannot resolve, a `Field` after a plain default, an alias, a class that JSON has nothing for, or a " +
			"wrapper without `functools.wraps`",
		Example: example(`
-def next_tide(port: str, days: int = 1, metres: bool = Field(True, description="False for feet.")) -> str:
+def next_tide(port: str) -> str:`),
		Check: eachFunction(checkSignature),
	})
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	if t.Input != nil && !llamaindex.HasMetadata(t.Options) && !mayBeRewritten(t) {
		checkFieldOrder(p, t)
	}
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	functiontools.CheckSignature(p, t)
	module := t.Entry.Scope.Module
	for _, param := range astutil.OwnParams(t.Entry) {
		if astutil.IsStarred(param) || slices.Contains(t.Injected, param.Name) {
			continue
		}
		if strings.HasPrefix(param.Name, "_") {
			functiontools.ReportReserved(p, t, param)
		}
		if field := fieldCall(t, param); field != nil && field.Keyword("alias") != nil && t.Field(param.Name) == nil {
			p.ReportNode(module, param, t, "the model is offered %s under its alias, which the function does not take",
				param.Name).WithCost("Every call that gives it fails.").WithAdvice("remove the alias")
		}
		if name := unresolvableName(t, param); name != "" && !mayBeRewritten(t) {
			p.ReportNode(module, param, t, "LlamaIndex cannot resolve %s in the hint of %s, which is text", name, param.Name).
				WithCost("The agent fails as it lists its tools.").WithAdvice("%s", unquoteAdvice(module))
			return
		}
	}
}

// mayBeRewritten reports whether LlamaIndex may see another signature than the one that is written.
func mayBeRewritten(t *lint.Tool) bool {
	return t.Options.Open || t.Wrappers.Replaced || t.Wrappers.RewritesSignature ||
		astutil.ModuleHasIdentifier(t.Entry.Scope.Module, "__annotations__", "__signature__")
}

func fieldCall(t *lint.Tool, param *syntax.Param) *syntax.Call {
	if callee, call, _ := python.CallOf(t.Entry.Scope.Eval(param.Default)); hints.IsField(callee) {
		return call
	}
	return nil
}

// checkFieldOrder follows LlamaIndex, which takes each Field out of the signature and then has Python check the order.
func checkFieldOrder(p *lint.Pass, t *lint.Tool) {
	var optional *syntax.Param
	for _, param := range astutil.OwnParams(t.Entry) {
		switch {
		case param.Default == nil || param.Kind == syntax.KeywordOnly || slices.Contains(t.Injected, param.Name):
		case fieldCall(t, param) == nil:
			optional = param
		case optional != nil:
			p.ReportNode(t.Entry.Scope.Module, param, t, "%s has a Field as its default, after the plain default of %s",
				param.Name, optional.Name).WithCost("Making the tool fails with a ValueError.").
				WithAdvice("give %s a Field too, or move it after %s", optional.Name, param.Name)
			return
		}
	}
}

// inScope are the names in LlamaIndex's own module, which is where pydantic evaluates a hint that is text.
var inScope = strings.Fields("Any Awaitable BaseModel Callable Dict List Optional Tuple Type Union datetime typing")

// unresolvableName gives a name in a postponed or quoted hint that is neither built in nor inScope, or "".
func unresolvableName(t *lint.Tool, param *syntax.Param) string {
	hint, scope := param.Annotation, t.Entry.Scope
	if quoted, ok := hint.(*syntax.Str); ok {
		hint = syntax.ParseExpr(quoted.Value)
	} else if scope.Module.Postponement() == nil {
		return ""
	}
	for _, name := range astutil.NamesIn(hint) {
		// There, datetime is the module and not the class.
		isClass := name == "datetime" && python.Is(scope.Eval(&syntax.Name{ID: name}), "datetime.datetime")
		if isClass || !slices.Contains(inScope, name) && !astutil.IsBuiltin(scope, name) {
			return name
		}
	}
	return ""
}

func unquoteAdvice(module *python.Module) string {
	if module.Postponement() != nil {
		return `remove "from __future__ import annotations" from this file`
	}
	return "take the quotes off the hint"
}
