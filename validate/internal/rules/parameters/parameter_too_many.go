package parameters

import "toolkit/validate/internal/lint"

var TooMany = &lint.Rule{
	Name: "parameter-too-many", Severity: lint.Info, OnLists: true,
	Finds: "More than 10 parameters",
	Cost:  "Each one is a chance of a wrong call, and takes tokens in every request.",
	Fix:   "move what a model need not choose into config or the constructor, or split the tool",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-def moonrise(port: str, day: int, month: int, year: int, zone: str, lang: str,
-             host: str, proxy: str, retries: int, cache: bool, debug: bool) -> str:
+def moonrise(port: str, day: str) -> str:
     """Give the time of moonrise. Use it when the user plans a night walk."""
     return "21:40"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if len(t.Params) > 10 {
			p.Report(t.Location, t, "%s has %d parameters", t.Name, len(t.Params))
		}
	}),
}
