package claudeagent

import (
	"slices"

	"toolkit/internal/framework/claudeagent"
	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func decorator() *lint.Rule {
	return functiontools.Decorator(&claudeagent.Framework, lint.Rule{
		Finds: "`@tool` without a name, a description and a schema, on a method, or on a function that is then called",
		Fix:   "write @tool(name, description, input_schema)",
		Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-    schema={"port": Annotated[str, "A port, such as Dover."]},
+    {"port": Annotated[str, "A port, such as Dover."]},`},
		Check: func(p *lint.Pass) {
			functiontools.CheckForms(p, &claudeagent.Framework)
			for _, t := range p.ToolsOf(&claudeagent.Framework) {
				checkArguments(p, t)
				checkCalls(p, t)
			}
		},
	})
}

func checkArguments(p *lint.Pass, t *lint.Tool) {
	given := t.Options.Named
	switch given.Get("description").(type) {
	case *python.List, *python.Dict:
		p.Report(t.DescriptionAt, t, "the description of %s is not a string", t.Name).
			WithCost("The server cannot be made, or cannot list its tools.").
			WithAdvice("give one string, with no comma between its parts, before the schema")
	}
	// CheckForms reads @tool and SdkMcpTool, and not tool(...)(function).
	isChained := t.Decorator == nil && !slices.Contains(given.Keys, "handler")
	if isChained && !t.Options.Open && !slices.Contains(given.Keys, "input_schema") {
		p.Report(t.Location, t, "tool() needs input_schema")
	}
}

// checkCalls finds the calls of a decorated function outside the tools, where CheckForms does not look.
func checkCalls(p *lint.Pass, t *lint.Tool) {
	if t.Decorator == nil || t.Entry.Def.Decorators[0] != t.Decorator {
		return
	}
	name, called := t.Entry.Def.Name.ID, descriptor.Of(t.Framework).Mistakes.Called
	for _, site := range p.Code.Calls(name, func(callee python.Value) bool { return callee == t.Entry }) {
		isTool := func(other *lint.Tool) bool { return other.Decorator != nil && other.Entry == site.Function() }
		if !slices.ContainsFunc(p.Tools, isTool) {
			p.ReportNode(site.Module, site.Node.(*syntax.Call).Func, t, "%s is a tool, which cannot be called", name).
				WithCost(called.Cost).WithAdvice("await %s.handler(args)", name)
		}
	}
}
