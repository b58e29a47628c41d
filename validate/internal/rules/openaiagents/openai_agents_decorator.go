package openaiagents

import (
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Decorator follows https://github.com/openai/openai-agents-python/issues/94 for a method, and
// https://github.com/openai/openai-agents-python/issues/708 for a call.
func Decorator() *lint.Rule {
	return functiontools.Decorator(sdk, lint.Rule{
		Finds: "`@function_tool` or `FunctionTool` with an argument that it does not take or cannot use, on a method, or " +
			"on a function that is then called",
		Example: example(`
-@function_tool(name="next_tide")
+@function_tool(name_override="next_tide")`),
		Check: func(p *lint.Pass) {
			functiontools.CheckForms(p, sdk)
			functiontools.EachFunction(sdk, checkOptions)(p)
			lint.EachToolOf(sdk, checkCallbacks)(p)
		},
	})
}

func checkOptions(p *lint.Pass, t *lint.Tool) {
	if name, isText := option(t, "func").(string); isText && name != t.ModelName {
		p.Report(t.Location, t, "@function_tool ignores the name %q, which is given by position", name).
			Downgrade(lint.Warning).WithCost("The model is offered the function's name.").
			WithAdvice("give it as name_override=")
	}
	style, isText := option(t, "docstring_style").(string)
	if isText && docstring.Styles[style] == nil && style != "auto" {
		p.Report(t.Location, t, "there is no docstring_style %q", style).
			WithCost("Importing the file fails.").WithAdvice("use google, numpy or sphinx")
	}
	switch option(t, "timeout").(type) {
	case int64, float64:
		if !t.Entry.Def.Async && len(t.Entry.Def.Decorators) <= 1 {
			p.Report(t.Location, t, "%s has a timeout, which only an async function can have", t.Name).
				WithCost("Importing the file fails.").WithAdvice("make it an async def, or remove the timeout")
		}
	}
}

// callbacks are the options that hold a function, with the two arguments that the SDK gives it.
var callbacks = []struct{ keyword, arguments, cost string }{
	{"is_enabled", "the context and the agent", "Every run of the agent fails."},
	{"failure_error_function", "the context and the error", "Any failure of the tool ends the agent's run."},
	{"on_invoke_tool", "the context and the arguments as JSON text", "Every call fails, and ends the agent's run."},
}

func checkCallbacks(p *lint.Pass, t *lint.Tool) {
	for _, callback := range callbacks {
		value := option(t, callback.keyword)
		var params []*syntax.Param
		if function, ok := value.(*python.Function); ok && len(function.Def.Decorators) == 0 && function.Class() == nil {
			params = function.Def.Params
		} else if opaque, _ := value.(python.Opaque); isLambda(opaque.Expr) {
			params = opaque.Expr.(*syntax.Lambda).Params
		} else {
			continue
		}
		if !takesTwo(params) {
			p.Report(t.Location, t, "the %s of %s does not take two arguments", callback.keyword, t.Name).
				WithCost(callback.cost).WithAdvice("have it take %s", callback.arguments)
		}
	}
}

func isLambda(expr syntax.Expr) bool {
	_, is := expr.(*syntax.Lambda)
	return is
}

// takesTwo reports whether parameters can be given two arguments by position, and no others.
func takesTwo(params []*syntax.Param) bool {
	room := 0
	for i, param := range params {
		isRequired := param.Default == nil && !astutil.IsStarred(param)
		switch {
		case isRequired && (i >= 2 || param.Kind == syntax.KeywordOnly):
			return false
		case param.Kind == syntax.VarPositional:
			room += 2
		case param.Kind != syntax.KeywordOnly && param.Kind != syntax.VarKeyword:
			room++
		}
	}
	return room >= 2
}
