package injection

import (
	"strings"

	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

var Path = &lint.Rule{
	Name: "injection-path", Severity: lint.Warning,
	Finds: "A model's argument that is joined to a folder and opened, with no test that it stays inside",
	Cost:  "A name with .. in it, or an absolute path, reads or writes a file anywhere.",
	Fix:   "resolve the joined path, and refuse it unless path.is_relative_to(folder)",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 from pathlib import Path

 CHARTS = Path("charts").resolve()


 def chart_notes(port: str) -> str:
     """Give the notes on a port's chart. Use it when the user asks about hazards."""
-    path = CHARTS / port
+    path = (CHARTS / port).resolve()
+    if not path.is_relative_to(CHARTS):
+        return "Error: give the name of a port, such as Dover."
     return path.read_text(encoding="utf-8")`},
	Check: eachArrival(taint.Path, func(a arrival) string {
		// A tool that also opens the argument as it is only uses the folder to complete a relative path.
		opensAnyPath := func(other arrival) bool { return other.Source == a.Source && other.isWhole() }
		isInFolder := strings.ContainsAny(a.Before, `/\`) && strings.TrimRight(a.Before, `/\`) != taint.WorkingFolder &&
			!strings.Contains(a.Before, "\n") && strings.Index(a.Before, ":/") < len("C:")
		if !isInFolder || a.toolTakes(opensAnyPath) {
			return ""
		}
		return "can lead out of its folder"
	}),
}
