package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Signature = &lint.Rule{
	Name: "mcp-signature", Severity: lint.Error,
	Finds: "A signature that cannot become a schema: starred or positional-only parameters, a class that JSON has " +
		"nothing for, a wrapper without `functools.wraps`, or a `Context` that is not injected",
	Cost: serverDies,
	Fix:  "give the tool named parameters, with hints that JSON can hold",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-async def next_tide(port: Annotated[str, Field(description="A port, such as Dover.")], ctx: Context, *options) -> str:
+async def next_tide(port: Annotated[str, Field(description="A port, such as Dover.")], ctx: Context) -> str:`},
	Check: functiontools.EachFunction(&mcp.Framework, checkSignature),
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	module := t.Entry.Scope.Module
	isFast := mcp.LibraryOf(t.Tool.Tool) == mcp.FastMCP
	if isFast {
		functiontools.CheckWrappers(p, t, serverDies, "")
	} else {
		functiontools.CheckWrappers(p, t,
			"The model is offered a tool called after the wrapper, with the parameters args and kwargs.",
			"Nothing awaits it, so its body never runs.")
		if p.Flow.Body(t.Entry).Yields {
			p.Report(t.Location, t, "%s is a generator, which the SDK does not run", t.Name).
				WithCost("The import fails, or the model gets only a repr.").WithAdvice("collect the parts, and return them")
		}
	}
	if t.Wrappers.RewritesSignature || t.Entry.Decorated("functools.wraps") {
		return
	}
	functiontools.CheckHints(p, t, serverDies)
	for _, param := range astutil.OwnParams(t.Entry) {
		foreignContext := hints.Refers(t.Entry.Scope, param.Annotation, func(part python.Value) bool {
			return mcp.IsContext(part) && framework.NamedLike("fastmcp.*")(part) != isFast
		})
		switch {
		case astutil.IsStarred(param) && isFast:
			p.ReportNode(module, param, t, "%s takes %s, which cannot be put in a schema", t.Name, astutil.StarredName(param)).
				WithAdvice("name each parameter")
		case astutil.IsStarred(param):
			p.ReportNode(module, param, t,
				"%s takes %s, which the SDK makes one required parameter", t.Name, astutil.StarredName(param)).
				WithCost("The model must send a value called "+param.Name+", and cannot send any other.").
				DowngradeIf(param.Kind == syntax.VarKeyword, lint.Warning).
				WithAdvice("name each parameter")
		case foreignContext:
			p.ReportNode(module, param, t, "the Context of %s is from another library than its server", t.Name).
				WithAdvice("import Context from %s", mcp.LibraryOf(t.Tool.Tool).Module)
		case slices.Contains(t.Injected, param.Name):
		case param.Kind == syntax.PositionalOnly:
			finding := p.ReportNode(module, param, t, "%s of %s can be given only by position", param.Name, t.Name).
				WithAdvice("remove the /")
			if !isFast {
				finding.WithCost("Every call fails with a TypeError.")
			}
		case (param.Name[0] == '_' || param.Name == "model_config") && !isFast:
			p.ReportNode(module, param, t, "the SDK refuses a parameter called %s", param.Name).WithAdvice("rename it")
		case param.Name == "ctx" && param.Annotation == nil:
			p.ReportNode(module, param, t, "ctx has no hint, so it is not injected").
				WithCost("The model is asked for it, and the tool gets whatever that sends.").WithAdvice("write ctx: Context")
		}
	}
}
