package pydanticai

import (
	"slices"

	"toolkit/internal/framework/pydanticai"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func signature() *lint.Rule {
	return functiontools.Signature(&pydanticai.Framework, lint.Rule{
		Finds: "A signature that cannot become a schema or be called by it: a `RunContext` that is not the first " +
			"parameter, a hint that is imported only under `TYPE_CHECKING`, a class that JSON has nothing for, or a " +
			"wrapper without `functools.wraps`",
		Cost: "Importing the file fails.",
		Example: example(`
-def next_tide(port: str, ctx: RunContext[str]) -> str:
+def next_tide(ctx: RunContext[str], port: str) -> str:`),
		Check: eachFunction(checkSignature),
	})
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	functiontools.CheckSignature(p, t)
	def, module := t.Entry.Def, t.Entry.Scope.Module
	// Every hint is evaluated, even one that is no part of the schema.
	// See https://github.com/pydantic/pydantic-ai/issues/5358.
	others := []syntax.Expr{def.Returns}
	for _, param := range def.Params {
		if t.Field(param.Name) == nil {
			others = append(others, param.Annotation)
		}
	}
	for _, hint := range others {
		written := hint
		if quoted, isQuoted := hint.(*syntax.Str); isQuoted {
			written = syntax.ParseExpr(quoted.Value)
		}
		names := astutil.NamesIn(written)
		i := slices.IndexFunc(names, p.Facts(module).Names().IsForCheckers)
		if i >= 0 && (written != hint || module.Postponement() != nil) {
			p.ReportNode(module, hint, t,
				"%s is imported only under TYPE_CHECKING, and Pydantic AI reads this hint as it runs", names[i]).
				WithAdvice("import it outside that block")
		}
	}
	// The function that runs a synchronous tool in a thread has a parameter of this name.
	if param := astutil.Param(t.Entry, "func"); param != nil && !def.Async && t.Input.Class == nil {
		functiontools.ReportReserved(p, t, param)
	}
}
