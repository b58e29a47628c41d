package agentica

import (
	"slices"

	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ImplicitOptional = &lint.Rule{
	Name: "agentica-implicit-optional", Severity: lint.Warning, Fixable: true,
	Finds: "`x: T = None` without `| None`",
	Cost:  "A model that sends null for it is refused.",
	Fix:   "add | None to the hint",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-    async def next_tide(self, port: str, day: str = None) -> str:
+    async def next_tide(self, port: str, day: str | None = None) -> str:`},
	Check: eachHint(func(p *lint.Pass, t *lint.Tool, param *syntax.Param, hint *hints.Type) {
		allowsNone := hint.Kind <= hints.Any || astutil.HintHolds(hint, hints.Null)
		if !astutil.IsNone(param.Default) || param.Annotation == nil || allowsNone ||
			slices.Contains(t.Injected, param.Name) {
			return
		}
		finding := p.ReportNode(t.Entry.Scope.Module, param, t,
			"%s of %s defaults to None, which its hint does not allow", param.Name, t.Name)
		// A string has no "|", and an alias may stand for one.
		if _, quoted := t.Entry.Scope.Eval(param.Annotation).(string); !quoted && hint.Kind != hints.Union {
			finding.WithFix(pyedit.Insert(param.Annotation.Range().End, " | None"))
		}
	}),
}
