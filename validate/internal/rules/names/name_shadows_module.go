package names

import (
	"path"
	"strings"

	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var ShadowsModule = &lint.Rule{
	Name: "name-shadows-module", Severity: lint.Warning,
	Finds: "A top-level tool file named like a standard module, such as `email.py`",
	Cost:  "An import of that name gets the wrong one of the two, which breaks the tool or Python's own library.",
	Fix:   "rename the file",
	Example: lint.Example{Sample: "python", File: "toolkit.yaml", Diff: `
-tools: [tides.py, calendar.py]
+tools: [tides.py]`},
	Check: func(p *lint.Pass) {
		reported := map[string]bool{}
		for _, t := range p.Tools {
			stem := strings.TrimSuffix(path.Base(t.File), ".py")
			if path.Dir(t.File) == "." && python.IsStandardModule(stem) && !reported[stem] {
				reported[stem] = true
				p.Report(t.Location, t, "%s has the name of Python's %s module", t.File, stem).
					WithAdvice("rename the file to %s_tool.py", stem)
			}
		}
	},
}
