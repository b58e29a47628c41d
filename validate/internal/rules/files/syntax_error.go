package files

import "toolkit/validate/internal/lint"

var SyntaxError = &lint.Rule{
	Name: "syntax-error", Severity: lint.Error,
	Finds: "A file that no Python from 3.8 to 3.14 can load, if it seems to define or offer a tool, or if such a " +
		"file imports it; the other files are still read",
	Cost: "Python cannot load this file, so any tool in it is lost.",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    key = os.environ["TIDES_API_KEY"
+    key = os.environ["TIDES_API_KEY"]`},
	Check: func(p *lint.Pass) { reportProblems(p, false) },
}
