package langchain

import (
	"toolkit/internal/framework/langchain"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Decorator = &lint.Rule{
	Name: "langchain-decorator", Severity: lint.Error, Fixable: true,
	Finds: "`@tool` with a keyword that it does not take, on a method, or on a function that is then called",
	Cost:  "Importing the file fails with a TypeError.",
	Fix:   `give the name first and without a keyword, as in @tool("name")`,
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
-@tool(name="next_tide", parse_docstring=True)
+@tool("next_tide", parse_docstring=True)
 def next_tide(port: str) -> str:`},
	Check: eachFunction(checkLangChainDecorator),
}

var langchainKeywords = []string{
	"", "name_or_callable", "runnable", "description", "return_direct", "args_schema", "infer_schema", "response_format",
	"parse_docstring", "error_on_invalid_docstring", "extras",
}

func checkLangChainDecorator(p *lint.Pass, t *lint.Tool) {
	decorator, module := astutil.Decorator(t.Entry, langchain.Spellings("tool")...), t.Entry.Scope.Module
	params := t.Entry.Def.Params
	if decorator != nil && t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
		p.ReportNode(module, decorator, t, "@tool is on the method %s", t.Symbol).
			WithCost("Nothing gives it self, so every call fails.").
			WithAdvice("make it a function, or use StructuredTool.from_function(instance.%s)", t.Entry.Def.Name.ID)
	}
	if !p.PinsBelow("langchain-core", "1") && !p.PinsBelow("langchain", "1") {
		functiontools.CheckToolCalls(p, t, langchain.Spellings("tool"), "call its invoke method, with a dict of arguments")
	}
	functiontools.CheckDecoratorKeywords(p, t, decorator, langchainKeywords)
}
