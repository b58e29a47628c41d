package llamaindex

import (
	"toolkit/internal/framework/llamaindex"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// https://github.com/run-llama/llama_index/issues/17662 and https://github.com/run-llama/llama_index/issues/19506
func descriptionLost() *lint.Rule {
	return functiontools.DescriptionLost(&llamaindex.Framework, lint.Rule{
		Finds: "A parameter that is described where LlamaIndex does not look, in a tool whose `description=` replaces " +
			"its signature and docstring: after the second item of `Annotated`, or under `Args:` with no type",
		Fix: `write it as Annotated[HINT, "..."], with the text straight after the type`,
		Example: example(`
-tide_tool = FunctionTool.from_defaults(next_tide, description="Find the next high water. Use it to plan a sail.")
+tide_tool = FunctionTool.from_defaults(next_tide)`),
	})
}
