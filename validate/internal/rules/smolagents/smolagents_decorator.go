package smolagents

import (
	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Decorator follows https://github.com/huggingface/smolagents/issues/681.
var Decorator = &lint.Rule{
	Name: "smolagents-decorator", Severity: lint.Error,
	Finds: "`@tool` with brackets or arguments, or on a method",
	Cost:  "Importing the file fails.",
	Fix:   "write @tool alone; it takes the name and the description from the function",
	Example: lint.Example{Sample: "smolagents", File: "tide_tool.py", Diff: `
-@tool(name="next_tide")
+@tool
 def next_tide(port: str) -> str:`},
	Check: functiontools.EachFunction(&smolagents.Framework, func(p *lint.Pass, t *lint.Tool) {
		module, params := t.Entry.Scope.Module, t.Entry.Def.Params
		if call, ok := t.Decorator.(*syntax.Call); ok {
			p.ReportNode(module, call, t, "@tool takes no brackets or arguments")
		}
		if t.Decorator != nil && t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
			p.ReportNode(module, t.Decorator, t, "@tool is on the method %s, and takes self for an input", t.Symbol).
				WithAdvice("make it a function, or use tool(instance.%s)", t.Entry.Def.Name.ID)
		}
	}),
}
