package descriptions

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Boundary = &lint.Rule{
	Name: "description-boundary", Severity: lint.Info, OnLists: true,
	Finds: "No word of what the tool is not for",
	Cost:  "A model may call it for requests that only look alike.",
	Fix:   `add a sentence such as "Do not use it for ..."`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    Returns the local time as text.
+    Do not use it for rivers. Returns the local time as text.`},
	Check: lacksCue("when not to use it", func(cues prose.Cues) bool { return cues.Boundary }),
}
