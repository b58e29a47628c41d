package pydanticai

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/pydanticai"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

// RunSync is for https://github.com/pydantic/pydantic-ai/issues/3899.
var RunSync = &lint.Rule{
	Name: "pydantic-ai-run-sync", Severity: lint.Error,
	Finds: "A tool that runs another agent with `run_sync`; a warning where the project's version only risks a deadlock",
	Cost:  "Every call fails, since the agent's event loop is already running.",
	Fix:   "make the tool an async def, and await the call: await agent.run(...)",
	Example: example(`
     return f"{port}: 14:05 {ctx.deps}"

 pilot = Agent()

 @agent.tool_plain
 async def ask_pilot(question: str) -> str:
     """Put a question to the harbour's pilot. Use it when the user wants advice on an approach."""
-    result = pilot.run_sync(question)
+    result = await pilot.run(question)
     return result.output`),
	Check: eachFunction(func(p *lint.Pass, t *lint.Tool) {
		body := p.Flow.Body(t.Entry)
		for _, call := range body.Calls {
			method, isMethod := call.Func.(*syntax.Attribute)
			if !isMethod || call.Deferred || method.Attr != "run_sync" && method.Attr != "run_stream_sync" ||
				framework.IsInstance(body.Scope.Eval(method.Value), pydanticai.Agents...) != python.Always {
				continue
			}
			finding := p.ReportNode(body.Module(), call.Func, t, "%s calls %s while an agent runs", t.Name, method.Attr)
			if holdsBelow(p, t, "2.45") && (!t.Entry.Def.Async || p.IsImported("nest_asyncio")) {
				finding.Downgrade(lint.Warning).WithCost("The two agents can wait on each other for ever.")
			}
		}
	}),
}
