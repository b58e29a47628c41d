package descriptions

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Returns = &lint.Rule{
	Name: "description-returns", Severity: lint.Info, OnLists: true,
	Finds: "No word of what comes back",
	Cost:  "A model cannot plan the step after the call.",
	Fix:   `add a sentence such as "Returns ..." to the description itself`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    Do not use it for rivers.
+    Do not use it for rivers. Returns the local time as text.`},
	Check: lacksCue("what comes back", func(cues prose.Cues) bool { return cues.Returns }),
}
