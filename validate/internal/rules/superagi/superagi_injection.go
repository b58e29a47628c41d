package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/classes"
)

var Injection = &lint.Rule{
	Name: "superagi-injection", Severity: lint.Error,
	Finds: "`self.llm` or another of the host's objects, used and not declared",
	Cost:  "SuperAGI injects only what the class declares, so the call fails with an AttributeError.",
	Fix:   "declare it as a field with a default of None",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
 class GoalTool(TideTool):
+    goals: list[str] = []

     def _execute(self, port: str) -> str:
         return self.goals[0]`},
	Check: eachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.Object.HasUnknownAncestor() || t.Object.Extended {
			return
		}
		for _, method := range astutil.Methods(t.Object.Classes) {
			body := p.Flow.Body(method)
			for _, use := range astutil.All[*syntax.Attribute](method.Def.Body...) {
				name := body.OfSelf(use)
				if slices.Contains(injected, name) && !classes.Declares(t.Object, t.Contract, name) &&
					!slices.Contains(body.Stores, use) && !astutil.Calls(body.Scope, method.Def, "builtins.hasattr") {
					p.ReportNode(body.Module(), use, t, "%s uses self.%s without declaring it", t.Symbol, name).
						WithAdvice("add %s: Any = None to the class", name)
					break
				}
			}
		}
	}),
}

var injected = strings.Fields("llm goals instructions agent_id agent_execution_id resource_manager " +
	"tool_response_manager")
