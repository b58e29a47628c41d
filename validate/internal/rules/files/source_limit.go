package files

import "toolkit/validate/internal/lint"

var SourceLimit = &lint.Rule{
	Name: "source-limit", Severity: lint.Error,
	Finds: "A file or string beyond the limits of size and nesting",
	Cost:  "What is beyond the limit was not read, so it was not checked.",
	Fix:   "move the data to a file of its own, or add this file to lint.exclude in toolkit.yaml",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-next_tide.__doc__ = "tide " * 1_000_000
+next_tide.__doc__ = "Find the next high water. Use it when the user plans to sail."`},
	Check: func(p *lint.Pass) { reportProblems(p, true) },
}
