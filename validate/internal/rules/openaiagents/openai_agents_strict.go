package openaiagents

import (
	"toolkit/internal/framework/openaiagents"
	"toolkit/validate/internal/lint"
)

// Strict follows https://github.com/gleanwork/glean-agent-toolkit/pull/76 and
// https://github.com/openai/openai-agents-python/issues/794.
var Strict = &lint.Rule{
	Name: openaiagents.StrictRule, Severity: lint.Error,
	Finds: "A `dict`, `**kwargs` or a model that allows extra keys, in a tool that is strict, as each is by default",
	Cost:  "The SDK raises a UserError as it makes the tool, so importing the file fails.",
	Fix:   "name the keys in a pydantic model or a TypedDict, or pass strict_mode=False",
	Example: example(`
-def next_tide(context: RunContextWrapper, port: dict[str, str]) -> str:
+def next_tide(context: RunContextWrapper, port: str) -> str:`),
	Check: lint.EachToolOf(sdk, func(p *lint.Pass, t *lint.Tool) {
		for _, remark := range t.Remarks {
			if remark.Rule != p.Rule.Name {
				continue
			}
			finding := p.Report(remark.Location, t, "%s", remark.Message)
			if t.Dispatched {
				finding.WithAdvice("list its properties and allow no others, or pass strict_json_schema=False")
			}
		}
	}),
}
