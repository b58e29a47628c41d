package openaiagents

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// DescriptionLost follows https://github.com/openai/openai-agents-python/pull/2435 for a Field in Annotated.
func DescriptionLost() *lint.Rule {
	return functiontools.DescriptionLost(sdk, lint.Rule{
		Finds: "A parameter that is described where the SDK, in the project's version, does not look",
		Fix:   `describe it under Args:, after a blank line, on an indented line as "name: ..."`,
		Example: example(`
-    Keyword Args:
+    Args:`),
		Check: functiontools.EachFunction(sdk, func(p *lint.Pass, t *lint.Tool) {
			if readsDocstring(t) {
				functiontools.CheckLostDescriptions(p, t, p.Rule.Fix)
			}
		}),
	})
}

func readsDocstring(t *lint.Tool) bool {
	given := option(t, "use_docstring_info")
	return given == nil || given == true
}
