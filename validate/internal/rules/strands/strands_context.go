package strands

import (
	"toolkit/internal/framework/strands"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// https://github.com/strands-agents/harness-sdk/issues/1020
var context = &lint.Rule{
	Name: "strands-context", Severity: lint.Error,
	Finds: "A `ToolContext` parameter that `@tool(context=...)` does not name",
	Cost:  importFails,
	Fix:   "use @tool(context=True), and call the parameter tool_context",
	Example: example("moon_tool.py", `
 from strands import ToolContext, tool

-@tool
+@tool(context=True)
 def moonrise(tool_context: ToolContext) -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
     return f"{tool_context.agent.state.get('port')}: 21:40"`),
	Check: eachDecorated(checkContext),
}

func checkContext(p *lint.Pass, t *lint.Tool) {
	filled, known := strands.ContextName(t.Options)
	if !known || t.Wrappers.Replaced || t.Wrappers.RewritesSignature {
		return
	}
	scope := t.Entry.Scope
	for _, param := range t.Entry.Def.Params {
		isHinted := strands.Context.IsHinted(scope, param.Annotation)
		isNamedSo := param.Name == "tool_context" && (param.Annotation == nil || astutil.HintNames(scope, param.Annotation, "Any"))
		if param.Name == filled || !isHinted && !isNamedSo {
			continue
		}
		finding := p.ReportNode(scope.Module, param, t, "Strands does not fill in %s of %s", param.Name, t.Name)
		if param.Name == "tool_context" {
			finding.WithAdvice("use @tool(context=True)")
		} else {
			finding.WithAdvice("use @tool(context=%q)", param.Name)
		}
		if !isHinted {
			finding.Downgrade(lint.Warning).WithCost("The model is asked for it, as text.")
		}
	}
}
