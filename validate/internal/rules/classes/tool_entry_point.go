package classes

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolEntryPoint = &lint.Rule{
	Name: "tool-entry-point", Severity: lint.Error, Fixable: true,
	Finds: "A tool class without the method that its framework calls, or with that method async where it must " +
		"not be, or the reverse",
	Cost: "The class is abstract, so it cannot be constructed.",
	Fix:  "put the tool's work in that method",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    def execute(self, port: str) -> ToolResult:
-        return ToolResult(output=port)
+    async def execute(self, port: str) -> ToolResult:
+        await asyncio.sleep(0.1)
+        return ToolResult(output=await look_up(port))`},
	Check: lint.EachClass(func(p *lint.Pass, t *lint.Tool) {
		entry := t.Contract.Entry
		if t.Entry == nil {
			abstract := slices.ContainsFunc(astutil.Methods(t.Object.Classes[:1]),
				func(m *python.Function) bool { return m.Decorated("abc.abstractmethod") })
			if !t.Object.HasUnknownAncestor() && !abstract && t.Object.Declarations(entry)[0].Missing {
				p.Report(t.Location, t, "%s has no %s method, which is what %s calls", t.Symbol, entry, t.Framework.Title).
					WithAdvice("put the tool's work in %s", entry)
			}
			return
		}
		switch def, module := t.Entry.Def, t.Entry.Scope.Module; {
		case astutil.LacksSelf(t.Entry):
			p.ReportNode(module, def.Name, t, "%s has no self", entry).WithCost("Every call fails with a TypeError.").
				WithAdvice("make self its first parameter")
		case len(def.Decorators) > 0:
		case p.Flow.Body(t.Entry).Yields:
			p.ReportNode(module, def.Name, t, "%s is a generator", entry).WithCost("Its body does not run.").
				WithAdvice("collect the parts, and return them")
		case def.Async && t.Contract.Async == python.Never:
			p.ReportNode(module, def.Name, t, "%s never awaits %s", t.Framework.Title, entry).
				WithCost("Its body does not run, and the model is told that it succeeded.").
				WithAdvice("make it an ordinary def, with asyncio.run(...) inside if need be")
		case !def.Async && t.Contract.Async == python.Always && !returnsAwaitable(p, t):
			finding := p.ReportNode(module, def.Name, t, "%s awaits %s, which is not async", t.Framework.Title, entry).
				WithCost("Its body runs, and then the call fails.").WithAdvice("write async def")
			isCalled := astutil.ModuleContains(module, func(call *syntax.Call) bool { return astutil.CallsMethod(call, entry) })
			if !isCalled && !astutil.Calls(t.Entry.Body(), def, "asyncio.run") {
				finding.WithFix(pyedit.Insert(def.Start, "async "))
			}
		}
	}),
}

func returnsAwaitable(p *lint.Pass, t *lint.Tool) bool {
	body := p.Flow.Body(t.Entry)
	return slices.ContainsFunc(body.Returns, func(r *syntax.Return) bool {
		call := body.CallAt(r.Value)
		return astutil.IsCoroutine(call) ||
			call != nil && strings.HasPrefix(call.Name(), "asyncio.") && call.Name() != "asyncio.run"
	})
}
