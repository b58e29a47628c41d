package langchain

import (
	"toolkit/internal/framework/langchain"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func Decorator() *lint.Rule {
	return functiontools.Decorator(&langchain.Framework, lint.Rule{
		Fixable: true,
		Finds:   "`@tool` with a keyword that it does not take, on a method, or on a function that is then called",
		Fix:     `give the name first and without a keyword, as in @tool("name")`,
		Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
-@tool(name="next_tide", parse_docstring=True)
+@tool("next_tide", parse_docstring=True)
 def next_tide(port: str) -> str:`},
	})
}
