package langchain

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Signature = &lint.Rule{
	Name: "langchain-signature", Severity: lint.Error,
	Finds: "A signature that cannot become a schema or be called by it: a class that JSON has nothing " +
		"for, a wrapper without " +
		"`functools.wraps`, or several parameters in a one-string `Tool`; a warning for starred parameters",
	Cost: "The tool cannot be given to a model.",
	Fix:  "give the tool named parameters, with hints that JSON can hold",
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
-def next_tide(port: str, /) -> str:
+def next_tide(port: str) -> str:`},
	Check: eachFunction(checkLangChainSignature),
}

func checkLangChainSignature(p *lint.Pass, t *lint.Tool) {
	module := t.Entry.Scope.Module
	if call, scope := makingCall(t); call != nil && t.Entry.Def.Async && call.Keyword("coroutine") == nil &&
		astutil.Decorator(t.Entry, langchain.Spellings("tool")...) == nil &&
		!python.Is(scope.Eval(framework.Uncalled(call.Func)), langchain.Spellings("tool")...) &&
		(call.Keyword("func") != nil || len(call.Args) == 1) {
		p.Report(t.Location, t, "the async %s is given as func", t.Entry.Def.Name.ID).
			WithCost("Nothing awaits it, so its body never runs.").WithAdvice("give it as coroutine=")
	}
	if len(t.Params) == 1 && t.Params[0].Name == langchain.SingleArgument {
		required := slices.DeleteFunc(slices.Clone(astutil.OwnParams(t.Entry)), func(param *syntax.Param) bool {
			return param.Default != nil || astutil.IsStarred(param) || slices.Contains(t.Injected, param.Name)
		})
		if len(required) > 1 || len(astutil.OwnParams(t.Entry)) == 0 {
			p.Report(t.Location, t, "a Tool passes one string, and %s takes %d arguments", t.Entry.Def.Name.ID, len(required)).
				WithCost("Every call fails with a TypeError.").WithAdvice("use StructuredTool.from_function, or @tool")
		}
		return
	}
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	functiontools.CheckBareWrapper(p, t,
		"Importing the file fails for want of a description, or the model is offered only args and kwargs.")
	functiontools.CheckSyncWrapper(p, t)
	functiontools.CheckHints(p, t, p.Rule.Cost)
	for _, param := range astutil.OwnParams(t.Entry) {
		if astutil.IsStarred(param) && (t.Object == nil || len(t.Params) == 0) {
			p.ReportNode(module, param, t, "%s takes %s, which is offered as one parameter", t.Name, astutil.StarredName(param)).
				Downgrade(lint.Warning).WithCost("The model cannot tell what belongs in it.").WithAdvice("name each parameter")
		} else if astutil.IsStarred(param) || slices.Contains(t.Injected, param.Name) {
			continue
		} else if langchain.IsOptionalConfig(t.Entry.Scope, param) {
			p.ReportNode(module, param, t, "a RunnableConfig that may be None is not injected").Downgrade(lint.Warning).
				WithCost("The model is offered LangChain's whole config as a parameter.").
				WithAdvice("write %s: RunnableConfig", param.Name)
		} else if slices.Contains([]string{"args", "kwargs", "model_config"}, param.Name) ||
			param.Name[0] == '_' && param.Default == nil {
			p.ReportNode(module, param, t, "LangChain cannot pass on a parameter called %s", param.Name).
				WithCost("The import fails, or every call does.").WithAdvice("rename it")
		} else if param.Kind == syntax.PositionalOnly {
			p.ReportNode(module, param, t, "%s of %s can be given only by position", param.Name, t.Name).
				WithCost("Every call fails.").WithAdvice("remove the /")
		}
	}
}
