package descriptions

import "toolkit/validate/internal/lint"

var Implementation = &lint.Rule{
	Name: "description-implementation", Severity: lint.Info, OnLists: true,
	Finds: "A sentence on how the tool is built",
	Cost:  "It takes tokens in every request and does not help a model choose.",
	Fix:   "move it to a comment",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    Do not use it for rivers. Internally it uses the requests library.
+    Do not use it for rivers. Returns the local time as text.`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if sentence := t.Prose().Implementation; sentence != "" && t.IsDescribed() {
			p.Report(t.DescriptionAt, t, "the description of %s tells how it is built: %.80q", t.Name, sentence)
		}
	}),
}
