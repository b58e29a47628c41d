package smolagents

import (
	"slices"
	"strings"

	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Signature = &lint.Rule{
	Name: "smolagents-signature", Severity: lint.Error,
	Finds: "A signature that smolagents refuses: a missing hint, one such as `set[str]` or `tuple[int, ...]`, " +
		"`async def`, or a wrapper without `functools.wraps`",
	Cost: "Importing the file fails.",
	Fix:  "hint each parameter and the result with str, int, float, bool, list, dict, Literal or Optional",
	Example: lint.Example{Sample: "smolagents", File: "tide_tool.py", Diff: `
-def next_tide(port: str):
+def next_tide(port: str) -> str:`},
	Check: functiontools.EachFunction(&smolagents.Framework, checkSignature),
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	def, module := t.Entry.Def, t.Entry.Scope.Module
	if t.Object != nil {
		if isChecked(t) {
			checkHints(p, t, constructorFails)
		}
		return
	}
	functiontools.CheckWrappers(p, t, "Importing the file fails for want of a docstring or of hints.", "")
	if !t.Knows("description") {
		return // A decorator may have replaced the function.
	}
	checkHints(p, t, p.Rule.Cost)
	params := astutil.OwnParams(t.Entry)
	for _, param := range params {
		switch {
		case astutil.IsStarred(param):
			finding := p.ReportNode(module, param, t, "%s takes %s", t.Name, astutil.StarredName(param)).
				WithAdvice("name each parameter")
			if param.Annotation != nil {
				finding.Downgrade(lint.Warning).WithCost("It is offered as one required parameter of that name.")
			}
		case param.Annotation == nil:
			p.ReportNode(module, param, t, "%s of %s has no hint", param.Name, t.Name)
		case param.Kind == syntax.PositionalOnly:
			p.ReportNode(module, param, t, "%s of %s can be given only by position", param.Name, t.Name).
				WithAdvice("remove the /")
		}
	}
	if def.Returns == nil && len(params) > 0 {
		p.ReportNode(module, def.Name, t, "%s has no hint for its result", t.Name).WithAdvice("add one, such as -> str")
	}
	// https://github.com/huggingface/smolagents/pull/2038
	if def.Async && len(def.Decorators) <= 1 {
		p.ReportNode(module, def.Name, t, "%s is async, and smolagents awaits nothing", t.Name).
			WithCost("Importing the file fails or, before 1.21, the body never runs.").
			WithAdvice("make it an ordinary def, with asyncio.run(...) inside if need be")
	}
}

// checkHints follows https://github.com/huggingface/smolagents/issues/1277.
func checkHints(p *lint.Pass, t *lint.Tool, cost string) {
	module := t.Entry.Scope.Module
	written := []syntax.Expr{t.Entry.Def.Returns}
	for _, param := range t.Entry.Def.Params {
		written = append(written, param.Annotation)
	}
	for _, hint := range written {
		if hint != nil && isRefused(smolagents.Hint(t.Entry, hint)) {
			p.ReportNode(module, hint, t, "smolagents cannot read the hint %s", astutil.Text(module, hint)).
				WithCost(cost).WithAdvice("use list[...] or dict[...]; of other generics it knows only unions and fixed tuples")
		}
		for _, name := range astutil.NamesIn(hint) {
			if module.Postponement() != nil && p.Facts(module).Names().IsForCheckers(name) {
				p.ReportNode(module, hint, t, "%s is imported only under TYPE_CHECKING, and smolagents reads this hint", name).
					WithCost(cost).WithAdvice("import it outside that block")
			}
		}
	}
}

// isRefused reports whether a type has a generic in it that smolagents does not know.
func isRefused(t *hints.Type) bool {
	name := strings.ToLower(t.Name)
	switch {
	case t.Kind == hints.Unknown:
		return slices.Contains([]string{"Callable", "Iterator", "Generator", "Type"}, t.Name)
	case t.Kind == hints.Tuple && len(t.Args) == 1:
		return true
	case (t.Kind == hints.Array || t.Kind == hints.Mapping) && name != "list" && name != "dict":
		return len(t.Args) > 0
	}
	return slices.ContainsFunc(t.Args, isRefused)
}
