package googleadk

import (
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	shared "toolkit/validate/internal/rules/functiontools"
)

// FunctionTool is after https://github.com/google/adk-python/issues/1331.
var FunctionTool = &lint.Rule{
	Name: "google-adk-function-tool", Severity: lint.Error,
	Finds: "`FunctionTool` with an argument that it does not take, with a function's result, or with a `name` that is " +
		"assigned afterwards; a warning for a `description` that is",
	Cost: "Importing the file fails with a TypeError.",
	Fix:  "give it only the function, whose own name and docstring are what the model is sent",
	Example: example(`
-moon_tool = FunctionTool(moon_phase, name="moon")
+moon_tool = FunctionTool(moon_phase)`),
	Check: func(p *lint.Pass) {
		if !p.Code.Mentions(adk.Markers...) {
			return
		}
		shared.CheckForms(p, adk)
		for _, form := range functiontools.Of(adk).Forms {
			for _, use := range form.FindAll(p.Code.Source) {
				checkWrapping(p, use)
			}
		}
	},
}

func checkWrapping(p *lint.Pass, use functiontools.Use) {
	site := use.Site
	if callee, _, _ := python.CallOf(use.Option("func")); isData(callee) {
		p.ReportNode(site.Module, site.Node, nil, "%s is given a function's result", use.Form.Name).
			WithAdvice("give the function without calling it")
	}
	if use.Function == nil {
		return
	}
	tool := python.Opaque{Scope: site.Scope(), Expr: site.Node.(syntax.Expr)}
	own := use.Function.Def.Name.ID
	name, isText := p.Code.Reassigned(site.Scope(), tool, "name").(string)
	if isText && name != own && !site.Module.File.Mentions(".__name__") {
		p.ReportNode(site.Module, site.Node, nil, "this tool is then renamed %s, but the model is still sent %s", name, own).
			WithCost("ADK finds no tool by the name that the model calls.").WithAdvice("rename the function")
	}
	if p.Code.Reassigned(site.Scope(), tool, "description") != nil && !site.Module.File.Mentions(".__doc__") {
		p.ReportNode(site.Module, site.Node, nil, "the description that is assigned to this tool does not reach the model").
			Downgrade(lint.Warning).WithCost("ADK sends the function's docstring.").WithAdvice("write it there")
	}
}
