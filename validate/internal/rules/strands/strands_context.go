package strands

import (
	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// https://github.com/strands-agents/harness-sdk/issues/1020
var context = &lint.Rule{
	Name: "strands-context", Severity: lint.Error,
	Finds: "A `ToolContext` parameter that `@tool(context=...)` does not name, or that is read like a dict",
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
		isUntyped := param.Annotation == nil || astutil.IsName(param.Annotation, "Any")
		isNamedSo := param.Name == "tool_context" && isUntyped
		if param.Name == filled {
			checkIndexed(p, t, filled)
		}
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

func checkIndexed(p *lint.Pass, t *lint.Tool, name string) {
	isContext := func(expr syntax.Expr) bool {
		return t.Entry.Body().Eval(expr) == python.Parameter{Function: t.Entry, Name: name}
	}
	keys := keyReads(t.Entry, isContext)
	if len(keys) > 0 && !astutil.Calls(t.Entry.Body(), t.Entry.Def, "builtins.isinstance") {
		p.ReportNode(t.Entry.Scope.Module, keys[0], t, "%s is a ToolContext, which is not a dict", name).
			WithCost("The call fails.").WithAdvice("use its attributes: agent, invocation_state and tool_use")
	}
}
