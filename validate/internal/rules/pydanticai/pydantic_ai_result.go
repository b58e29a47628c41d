package pydanticai

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Result = &lint.Rule{
	Name: "pydantic-ai-result", Severity: lint.Error,
	Finds: "A result that cannot be written as JSON: a DataFrame, an instance of a plain class, an async generator, " +
		"or a `ModelRetry` that is returned and not raised",
	Cost: "The call ends the agent with a PydanticSerializationError.",
	Fix:  "return text, numbers, lists, dicts, a dataclass or a pydantic model",
	Example: example(`
-        return ModelRetry("Name a port.")
+        raise ModelRetry("Name a port.")`),
	Check: eachFunction(checkResult),
}

func checkResult(p *lint.Pass, t *lint.Tool) {
	// Any other decorator may convert the result.
	if decorators := t.Entry.Def.Decorators; len(decorators) > 0 && decorators[len(decorators)-1] != t.Decorator {
		return
	}
	body, scope := p.Flow.Body(t.Entry), t.Entry.Scope
	if body.Yields && t.Entry.Def.Async {
		p.Report(t.Location, t, "%s is an async generator", t.Name).WithAdvice("collect its items, and return the list")
		return
	}
	if hint := t.Entry.Def.Returns; hint != nil {
		if class := astutil.NonJSONClass(new(hints.Reader).Type(scope, scope.Eval(hint))); class != "" {
			p.ReportNode(scope.Module, hint, t, "%s returns a %s, which JSON has nothing for", t.Name, class)
			return
		}
	}
	for _, statement := range body.Returns {
		maker, _, _ := python.CallOf(body.Scope.Eval(statement.Value))
		if framework.NamedLike("pydantic_ai*.ModelRetry", "pydantic_ai*.ToolFailed")(maker) {
			p.ReportNode(scope.Module, statement, t, "%s returns an exception", t.Name).WithAdvice("raise it")
		} else if class := astutil.NonJSONClass(new(hints.Reader).Type(body.Scope, maker)); class != "" {
			p.ReportNode(scope.Module, statement, t, "%s returns a %s, which JSON has nothing for", t.Name, class)
		}
	}
}
