package agentica

import (
	"toolkit/internal/data/provider"
	"toolkit/internal/framework/agentica"
	"toolkit/validate/internal/lint"
)

var Name = &lint.Rule{
	Name: "agentica-name", Severity: lint.Error,
	Finds: "A name that Agentica drops the tool for, or replaces with `tool`; a warning if it loses part of it",
	Cost:  "The model does not get the tool under its name.",
	Fix:   "use at most 64 ASCII letters, digits and underscores",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-def 月出时间() -> str:
+def moonrise() -> str:
     """查询今晚月亮升起的时间。当用户计划夜间出行时使用。"""
     return "21:40"

-tools = [月出时间]
+tools = [moonrise]`},
	Check: lint.EachToolOf(&agentica.Framework, func(p *lint.Pass, t *lint.Tool) {
		switch {
		case !t.Knows("name") || t.Entry == nil:
		case t.Name != t.ModelName && !lint.IsASCIIName(t.Name, "_"):
			p.Report(t.Location, t, "Agentica makes %q of the name %s", t.ModelName, t.Name).
				DowngradeIf(t.ModelName != "tool", lint.Warning)
		case p.Targets(provider.OpenAI, provider.Azure, provider.Bedrock):
			// These have the same limit, so name-invalid reports it.
		case !lint.IsASCIIName(t.ModelName, "_-") || len(t.ModelName) > provider.MaxName:
			p.Report(t.Location, t, "Agentica drops a tool named %q", t.ModelName)
		}
	}),
}
