package llamaindex

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var constructor = &lint.Rule{
	Name: "llamaindex-constructor", Severity: lint.Error,
	Finds: "A tool that is made with a wrong or missing argument, such as a `partial` with no name, a dict as " +
		"`fn_schema`, or an `async_fn` that is not async",
	Cost: "Making the tool fails.",
	Fix:  "correct the argument",
	Example: example(`
-tide_tool = FunctionTool.from_defaults(func=next_tide)
+tide_tool = FunctionTool.from_defaults(next_tide)`),
	Check: ifUsed(func(p *lint.Pass) {
		functiontools.CheckForms(p, &llamaindex.Framework)
		eachUse(p, checkUse)
	}),
}

// eachUse visits each call that makes a tool, even one that is not read as a tool.
func eachUse(p *lint.Pass, check func(*lint.Pass, descriptor.Use, *syntax.Call)) {
	seen := map[*syntax.Call]bool{}
	for _, form := range descriptor.Of(&llamaindex.Framework).Forms {
		for _, use := range form.FindAll(p.Code.Source) {
			call, isCall := use.Site.Node.(*syntax.Call)
			if isCall && !seen[call] && !use.Open && form.Matches(use.Site.Scope(), call.Func) {
				seen[call] = true
				check(p, use, call)
			}
		}
	}
}

func checkUse(p *lint.Pass, use descriptor.Use, call *syntax.Call) {
	report := func(format string, args ...any) *lint.Finding {
		return p.ReportNode(use.Site.Module, call, nil, format, args...)
	}
	if _, isDict := use.Option("fn_schema").(*python.Dict); isDict {
		report("fn_schema is a dict").WithCost("The agent fails as it lists its tools.").
			WithAdvice("give it a pydantic model's class")
	}
	if function, _ := framework.Callable(use.Option("async_fn")); function != nil && isPlainlySync(function) {
		report("%s is given as async_fn, but is not async", function.Def.Name.ID).
			WithCost("Every call fails, since its result cannot be awaited.").WithAdvice("give it as fn")
	}
	if use.Form != llamaindex.FromDefaults {
		return
	}
	function := cmp.Or(use.Option("fn"), use.Option("async_fn"))
	maker, _, _ := python.CallOf(function)
	opaque, _ := function.(python.Opaque)
	_, isLambda := opaque.Expr.(*syntax.Lambda)
	switch called, _ := framework.Callable(maker); {
	case called != nil && returnsData(called):
		report("from_defaults is given what %s returns", called.Def.Name.ID).WithAdvice("give it the function, uncalled")
	case use.Option("name") != nil:
	case python.Is(maker, "functools.partial"):
		report("a partial has no name for the tool to take").
			WithAdvice("give from_defaults the function itself, and the fixed values as partial_params")
	case isLambda:
		report("the tool is named <lambda>").WithCost("The agent cannot match the model's call to it.").
			WithAdvice("give it a name and a description")
	}
}

// isPlainlySync reports whether a function is sure to return something that cannot be awaited.
func isPlainlySync(function *python.Function) bool {
	return !function.Def.Async && returnsData(function)
}

var dataTypes = []python.External{
	"builtins.str", "builtins.int", "builtins.float", "builtins.bool", "builtins.dict", "builtins.list",
}

// returnsData reports whether a function's hint, or else each of its results, is of a built-in type.
func returnsData(function *python.Function) bool {
	if len(function.Def.Decorators) > 0 {
		return false
	}
	hint := function.Scope.Eval(framework.Unsubscripted(function.Def.Returns))
	if python.Is(hint, dataTypes...) {
		return true
	}
	values := framework.ReturnedValues(function)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value python.Value) bool {
		opaque, _ := value.(python.Opaque)
		_, isFormatted := opaque.Expr.(*syntax.FString)
		return !isFormatted && python.Str(value) == ""
	})
}
