package crewai

import (
	"toolkit/internal/framework/crewai"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func Decorator() *lint.Rule {
	return functiontools.Decorator(&crewai.Framework, lint.Rule{
		Fixable: true,
		Fix:     `give the name alone, as in @tool("name"); the description is the docstring`,
		Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
-@tool(name="moon_phase")
+@tool("moon_phase")`},
	})
}
