package crewai

import (
	"toolkit/internal/framework/crewai"
	"toolkit/validate/internal/lint"
)

var PostponedAnnotations = &lint.Rule{
	Name: "crewai-postponed-annotations", Severity: lint.Error,
	Finds: "`from __future__ import annotations` where CrewAI infers a schema from hints that are not built in",
	Cost:  "CrewAI cannot resolve the hint, so the tool has no schema and the crew stops.",
	Fix:   "remove this import, or give the tool an args_schema",
	Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
-from __future__ import annotations
 from typing import Annotated`},
	Check: lint.EachToolOf(&crewai.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry != nil && t.Sent().Schema == nil && crewai.UnresolvableHint(t.Entry) != "" {
			module := t.Entry.Scope.Module
			p.ReportNode(module, module.Postponement(), t,
				"postponed annotations hide %s, in the signature of %s, from CrewAI", crewai.UnresolvableHint(t.Entry), t.Name)
		}
	}),
}
