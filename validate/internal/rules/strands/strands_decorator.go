package strands

import (
	"slices"

	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func decorator() *lint.Rule {
	return functiontools.Decorator(&strands.Framework, lint.Rule{
		Finds: "`@tool` with an argument that it does not take, a name that Strands refuses or a class as its " +
			"`inputSchema`; `@tool` above `@classmethod`, or below a decorator that turns the tool back into a function",
		Example: example("tide_tool.py", `
-@tool("next_tide")
+@tool(name="next_tide")`),
		Check: func(p *lint.Pass) {
			functiontools.CheckForms(p, &strands.Framework)
			eachDecorated(checkDecorators)(p)
		},
	})
}

func checkDecorators(p *lint.Pass, t *lint.Tool) {
	if t.Decorator == nil {
		return
	}
	scope, decorators := t.Entry.Scope, t.Entry.Def.Decorators
	if class, ok := t.Options.Named.Get("inputSchema").(*python.Class); ok {
		p.ReportNode(scope.Module, t.Decorator, t, "the inputSchema of %s is a class, and must be a dict", t.Name).
			WithCost("Every run of the agent fails with a TypeError.").
			WithAdvice(`give it {"json": %s.model_json_schema()}`, class.Def.Name.ID)
	}
	checkToolName(p, t)
	at := slices.Index(decorators, t.Decorator)
	if below := astutil.Decorator(t.Entry, "builtins.classmethod"); slices.Index(decorators, below) > at {
		p.ReportNode(scope.Module, below, t, "@tool cannot take a classmethod").WithAdvice("put @classmethod above @tool")
	}
	for _, above := range decorators[:at] {
		if givesWrapper(scope, above) {
			name := syntax.LastName(framework.Uncalled(above))
			p.ReportNode(scope.Module, above, t, "%s replaces the tool %s with a plain function", name, t.Name).
				WithCost(strands.NotOffered).WithAdvice("put @tool above @%s", name)
		}
	}
}

// checkToolName reports a name that Strands refuses, unless name-invalid does so for a provider.
func checkToolName(p *lint.Pass, t *lint.Tool) {
	refuses := func(target *provider.Provider) bool {
		return !target.ToolName.AllowsCharacters(t.ModelName) || len(t.ModelName) > target.ToolName.MaxLength
	}
	// Strands has OpenAI's limits.
	if t.Knows("name") && refuses(provider.Find("openai")) && !slices.ContainsFunc(p.Providers, refuses) {
		p.Report(t.NameLocation(), t, "Strands refuses the name %q", t.ModelName).
			WithCost(callsFail).WithAdvice("use at most 64 letters, digits, _ and -")
	}
}

// givesWrapper reports whether a decorator is sure to return a function of its own in place of what it is given.
func givesWrapper(scope *python.Scope, written syntax.Expr) bool {
	applied := scope.Eval(framework.Uncalled(written))
	if python.Is(applied, "functools.cache", "functools.lru_cache", "tenacity.retry") {
		return true
	}
	function, _ := applied.(*python.Function)
	if _, hasArguments := written.(*syntax.Call); hasArguments {
		function = onlyReturned(function)
	}
	wrapper := onlyReturned(function)
	return wrapper != nil && strands.Decorator.DecoratorOn(wrapper) == nil
}

// onlyReturned gives the inner function that a function, which may be nil, always returns. Otherwise it gives nil.
func onlyReturned(function *python.Function) *python.Function {
	if function == nil {
		return nil
	}
	if values := framework.ReturnedValues(function); len(values) == 1 {
		inner, _ := values[0].(*python.Function)
		return inner
	}
	return nil
}
