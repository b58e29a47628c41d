package agentica

import (
	"slices"

	"toolkit/internal/framework/agentica"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ParameterLost = &lint.Rule{
	Name: "agentica-parameter-lost", Severity: lint.Error,
	Finds: "A parameter that Agentica leaves out, invents or fills in itself: untyped, starred, `A | B`, of an " +
		"arbitrary class, or named `agent` or `fc`",
	Cost: "The model cannot give it, or is asked for something that the schema does not describe.",
	Fix:  "give it one plain type",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-    async def next_tide(self, port, day: str | None = None) -> str:
+    async def next_tide(self, port: str, day: str | None = None) -> str:`},
	Check: eachHint(checkLostParameter),
}

func checkLostParameter(p *lint.Pass, t *lint.Tool, param *syntax.Param, hint *hints.Type) {
	found := func(format string) *lint.Finding {
		return p.ReportNode(t.Entry.Scope.Module, param, t, format, param.Name, t.Name)
	}
	const dropped = "Agentica drops the tool, or fails as the class registers it."
	members, _ := hint.Members()
	switch {
	case astutil.IsStarred(param):
		found("Agentica lists the starred %s of %s as a required parameter").WithAdvice("name each parameter")
	case agentica.IsAgent(t.Entry.Scope.Eval(param.Annotation)):
		found("pydantic cannot validate the hint of %s of %s").WithCost(dropped).WithAdvice("leave it without a hint")
	case slices.Contains(t.Injected, param.Name):
		if len(members) > 0 && (members[0].Kind == hints.Scalar || members[0].Kind == hints.Literal) {
			found("Agentica passes an object of its own as %s of %s").WithAdvice("rename it")
		}
	case param.Annotation == nil:
		found("%s of %s has no type, so Agentica leaves it out of the schema").DowngradeIf(param.Default != nil, lint.Warning)
	case astutil.NonJSONClass(hint) != "":
		found("pydantic cannot validate the hint of %s of %s").WithCost(dropped)
	case isOnlyForCheckers(p.Facts(t.Entry.Scope.Module).Names(), param.Annotation):
		found("the hint of %s of %s is imported only under TYPE_CHECKING").WithCost(dropped)
	case agentica.SentType(hint) == "":
		found("%s of %s has a union written with |, so Agentica leaves it out of the schema")
	}
}

func isOnlyForCheckers(names *python.Names, hint syntax.Expr) bool {
	if quoted, ok := hint.(*syntax.Str); ok {
		hint = syntax.ParseExpr(quoted.Value)
	}
	return slices.ContainsFunc(astutil.NamesIn(hint), names.IsForCheckers)
}
