package langchain

import (
	"slices"

	"toolkit/internal/framework/langchain"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func Signature() *lint.Rule {
	return functiontools.Signature(&langchain.Framework, lint.Rule{
		Finds: "A signature that cannot become a schema or be called by it: a class that JSON has nothing for, a " +
			"wrapper without `functools.wraps`, or several parameters in a one-string `Tool`; a warning for starred " +
			"parameters",
		Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
-def next_tide(port: str, /) -> str:
+def next_tide(port: str) -> str:`},
		Check: eachFunction(checkSignature),
	})
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	_, hasFunc := t.Options.Get(-1, "func")
	_, hasCoroutine := t.Options.Get(-1, "coroutine")
	if t.Entry.Def.Async && hasFunc && !hasCoroutine {
		p.Report(t.Location, t, "the async %s is given as func", t.Entry.Def.Name.ID).
			WithCost("Nothing awaits it, so its body never runs.").WithAdvice("give it as coroutine=")
	}
	if len(t.Params) == 1 && t.Params[0].Name == langchain.SingleArgument {
		checkOneString(p, t)
	}
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	functiontools.CheckSignature(p, t)
	for _, param := range astutil.OwnParams(t.Entry) {
		switch {
		case astutil.IsStarred(param) || slices.Contains(t.Injected, param.Name):
		case langchain.IsOptionalConfig(t.Entry.Scope, param):
			p.ReportNode(t.Entry.Scope.Module, param, t, "a RunnableConfig that may be None is not injected").
				Downgrade(lint.Warning).WithCost("The model is offered LangChain's whole config as a parameter.").
				WithAdvice("write %s: RunnableConfig", param.Name)
		case param.Name[0] == '_' && param.Default == nil:
			functiontools.ReportReserved(p, t, param)
		}
	}
}

// checkOneString is for a Tool with no args_schema, whose function must take exactly one argument.
func checkOneString(p *lint.Pass, t *lint.Tool) {
	params := astutil.OwnParams(t.Entry)
	required := slices.DeleteFunc(slices.Clone(params), func(param *syntax.Param) bool {
		return param.Default != nil || astutil.IsStarred(param) || slices.Contains(t.Injected, param.Name)
	})
	if len(required) > 1 || len(params) == 0 {
		p.Report(t.Location, t, "a Tool passes one string, and %s takes %d arguments", t.Entry.Def.Name.ID, len(required)).
			WithCost("Every call fails with a TypeError.").WithAdvice("use StructuredTool.from_function, or @tool")
	}
}
