package agentica

import (
	"slices"

	"toolkit/internal/framework/agentica"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var LossyType = &lint.Rule{
	Name: "agentica-lossy-type", Severity: lint.Warning,
	Finds: "A hint that Agentica sends as a bare object or as a string: an Enum, a model, a date, a Path, Any, Sequence " +
		"or Union; info for a string or a list",
	Cost: "The model is told the wrong type, and sends values that are refused.",
	Fix:  "use str, int, float, bool, Literal[...] or list[...]",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-    async def next_tide(self, port: str, day: date | None = None) -> str:
+    async def next_tide(self, port: str, day: str | None = None) -> str:`},
	Check: eachHint(func(p *lint.Pass, t *lint.Tool, param *syntax.Param, hint *hints.Type) {
		members, _ := hint.Members()
		if param.Annotation == nil || astutil.IsStarred(param) || slices.Contains(t.Injected, param.Name) ||
			astutil.NonJSONClass(hint) != "" ||
			agentica.SentType(hint) == "" {
			return
		}
		sent := agentica.SentType(hint)
		meansObject := astutil.HintHolds(hint, hints.Mapping) || astutil.HintHolds(hint, hints.Unknown)
		if len(members) > 1 || sent == "object" && !meansObject {
			module := t.Entry.Scope.Module
			isTextOrList := len(members) == 2 && astutil.HintHolds(hint, hints.Array) &&
				(members[0].JSON == "string" || members[1].JSON == "string")
			p.ReportNode(module, param.Annotation, t,
				"Agentica sends %s: %.40s as a bare %s", param.Name, astutil.Text(module, param.Annotation), sent).
				DowngradeIf(isTextOrList, lint.Info)
		}
	}),
}
