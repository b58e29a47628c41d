package crewai

import (
	"toolkit/internal/framework/crewai"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Decorator = &lint.Rule{
	Name: "crewai-decorator", Severity: lint.Error, Fixable: true,
	Finds: "`@tool` with an argument that it does not take, on a method, or on a function that is then called",
	Cost:  "Importing the file fails with a TypeError.",
	Fix:   `give the name alone, as in @tool("name"); the description is the docstring`,
	Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
-@tool(name="moon_phase")
+@tool("moon_phase")`},
	Check: lint.EachToolOf(&crewai.Framework, checkCrewAIDecorator),
}

func checkCrewAIDecorator(p *lint.Pass, t *lint.Tool) {
	if t.Entry == nil || t.Object != nil {
		return
	}
	decorator, module := astutil.Decorator(t.Entry, crewai.Decorators...), t.Entry.Scope.Module
	params := t.Entry.Def.Params
	if decorator != nil && t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
		p.ReportNode(module, decorator, t, "@tool is on the method %s", t.Symbol).
			WithCost("self becomes a parameter that the model is asked for.").
			WithAdvice("make it a function, or the _run of a BaseTool")
	}
	call, _ := decorator.(*syntax.Call)
	if call != nil && len(call.Args) > 1 {
		p.ReportNode(module, call.Args[1], t, "@tool takes only a name")
	}
	functiontools.CheckToolCalls(p, t, crewai.Decorators, "call its run method")
	functiontools.CheckDecoratorKeywords(p, t, decorator,
		[]string{"", "result_as_answer", "max_usage_count", "result_schema"})
}
