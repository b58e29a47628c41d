package descriptions

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var When = &lint.Rule{
	Name: "description-when", Severity: lint.Warning, OnLists: true,
	Finds: "No cue for when to use the tool",
	Cost:  "A model has to guess which requests the tool is for.",
	Fix:   `add a sentence such as "Use this when the user asks ..."`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
     """Find the time of the next high or low water at a British port.

+    Use this when the user plans to sail, fish or walk on a beach.
     Do not use it for rivers. Returns the local time as text.`},
	Check: lacksCue("when to use it", func(cues prose.Cues) bool { return cues.When }),
}
