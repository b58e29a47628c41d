package agentica

import (
	"toolkit/internal/framework/agentica"
	"toolkit/validate/internal/lint"
)

var Async = &lint.Rule{
	Name: "agentica-async", Severity: lint.Error,
	Finds: "`@tool` on an async function, or an async generator",
	Cost:  "The body never runs, and the model gets the text of a coroutine as a success.",
	Fix:   "remove the decorator, since Agentica awaits a plain async function",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
 @tool
-async def moonrise() -> str:
+def moonrise() -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
     return "21:40"`},
	Check: lint.EachToolOf(&agentica.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry == nil || !t.Entry.Def.Async {
			return
		}
		decorator := agentica.Decorator.DecoratorOn(t.Entry)
		if p.Flow.Body(t.Entry).Yields {
			p.Report(t.Location, t, "%s is an async generator", t.Symbol).WithAdvice("collect the parts, and return them")
		} else if decorator != nil {
			p.ReportNode(t.Entry.Scope.Module, decorator, t, "@tool is on the async function %s", t.Symbol)
		}
	}),
}
