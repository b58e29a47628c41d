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
	Check: eachTool(checkInjection),
}

var injected = strings.Fields(
	"llm goals instructions agent_id agent_execution_id resource_manager tool_response_manager")

func checkInjection(p *lint.Pass, t *lint.Tool) {
	if t.Object.Foreign() || t.Object.Extended {
		return
	}
	for _, method := range astutil.Methods(t.Object.Classes) {
		body := p.Flow.Body(method)
		seen := strings.Contains(astutil.Text(body.Module(), method.Def), "hasattr(")
		syntax.WalkAll(method.Def.Body, func(node syntax.Node) bool {
			name := body.OfSelf(node)
			if !seen && slices.Contains(injected, name) && !classes.Declares(t.Object, t.Contract, name) &&
				!slices.Contains(body.Stores,
					node.(*syntax.Attribute)) {
				seen = true
				p.ReportNode(body.Module(), node, t, "%s uses self.%s without declaring it", t.Symbol, name).
					WithAdvice("add %s: Any = None to the class", name)
			}
			return true
		})
	}
}
