package openaiagents

import (
	"slices"

	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Signature follows https://github.com/openai/openai-agents-python/issues/5053 for a context after a *.
func Signature() *lint.Rule {
	return functiontools.Signature(sdk, lint.Rule{
		Finds: "A signature that cannot become a schema or be called by it: a class that JSON has nothing for, a context " +
			"that is not first or lacks its hint, a name that starts with `_`, a wrapper without `functools.wraps`, " +
			"or a generator",
		Example: example(`
-def next_tide(port: str, context: RunContextWrapper) -> str:
+def next_tide(context: RunContextWrapper, port: str) -> str:`),
		Check: functiontools.EachFunction(sdk, checkSignature),
	})
}

func checkSignature(p *lint.Pass, t *lint.Tool) {
	functiontools.CheckSignature(p, t)
	if t.Wrappers.Replaced {
		return
	}
	if p.Flow.Body(t.Entry).Yields && len(t.Entry.Def.Decorators) <= 1 {
		p.Report(t.Location, t, "%s is a generator", t.Name).
			WithCost("Its body never runs, and the model is sent only its repr.").WithAdvice("return the whole result")
	}
	module := t.Entry.Scope.Module
	checkEvaluated(p, t, t.Entry.Def.Returns)
	for i, param := range astutil.OwnParams(t.Entry) {
		isInjected := slices.Contains(t.Injected, param.Name)
		switch {
		case isInjected && i == 0 && param.Kind == syntax.KeywordOnly:
			p.ReportNode(module, param, t, "the context is passed by position, but %s can be given only by keyword", param.Name).
				WithCost("Every call fails.").WithAdvice("move it before the *")
		case isInjected:
			checkEvaluated(p, t, param.Annotation)
		case isMeantAsContext(t, param):
			p.ReportNode(module, param, t, "%s is read as the context, but is not hinted as a RunContextWrapper", param.Name).
				WithCost("The model is asked for it, and every call fails.").
				WithAdvice("make it the first parameter, hinted as RunContextWrapper[YourContext]")
		case param.Name[0] == '_':
			functiontools.ReportReserved(p, t, param)
		}
	}
}

// checkEvaluated is for the hints that are not in the schema, which the SDK evaluates too.
func checkEvaluated(p *lint.Pass, t *lint.Tool, hint syntax.Expr) {
	module := t.Entry.Scope.Module
	if hint == nil {
		return
	}
	var names []string
	if module.Postponement() != nil {
		names = astutil.NamesIn(hint)
	}
	if subscript, ok := hint.(*syntax.Subscript); ok && !astutil.HintNames(t.Entry.Scope, hint, "Literal") {
		hint = subscript.Index
	}
	if quoted, ok := hint.(*syntax.Str); ok {
		names = append(names, quoted.Value)
	}
	if i := slices.IndexFunc(names, p.Facts(module).Names().IsForCheckers); i >= 0 {
		p.ReportNode(module, hint, t, "%s is imported only under TYPE_CHECKING, and the SDK evaluates this hint", names[i]).
			WithCost("Importing the file fails.").WithAdvice("import it outside that block")
	}
}

// isMeantAsContext reports whether the body reads .context of a parameter whose value cannot have that.
func isMeantAsContext(t *lint.Tool, param *syntax.Param) bool {
	field := t.Field(param.Name)
	if field == nil {
		return false
	}
	lacksIt := field.Type.Kind == hints.Any
	if record := field.Type.Record; record != nil && record.Class != nil && !record.Incomplete {
		own, _ := record.Class.Lookup("context")
		lacksIt = own == nil && !slices.ContainsFunc(record.Fields, func(f hints.Field) bool { return f.Name == "context" })
	}
	return lacksIt && astutil.Contains(t.Entry.Def, func(read *syntax.Attribute) bool {
		return read.Attr == "context" && astutil.IsName(read.Value, param.Name)
	})
}
