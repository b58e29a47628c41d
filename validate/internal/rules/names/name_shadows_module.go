package names

import (
	"path"
	"strings"

	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var ShadowsModule = &lint.Rule{
	Name: "name-shadows-module", Severity: lint.Warning,
	Finds: "A top-level tool file named like a standard module, such as `email.py`, or a module that hides a " +
		"framework, such as your own `agents`",
	Cost: "An import of that name gets the wrong one of the two, which breaks the tool or Python's own library.",
	Fix:  "rename the file",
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
		checkHiddenFrameworks(p)
	},
}

// checkHiddenFrameworks reports the first import of each, as in https://github.com/huggingface/smolagents/issues/2073.
func checkHiddenFrameworks(p *lint.Pass) {
	// The folder of a toolkit that is itself a package is not on Python's path.
	if p.Exists("__init__.py") {
		return
	}
	reported := map[*python.Module]bool{}
	for _, module := range p.LoadedModules() {
		own := module.Namesake(".")
		if own == nil {
			continue
		}
		name := strings.TrimSuffix(strings.TrimSuffix(own.Path, "/__init__.py"), ".py")
		for _, statement := range p.ImportsOf(module) {
			if statement.Level == 0 && statement.Module == name && !statement.Optional && !reported[own] {
				reported[own] = true
				p.ReportNode(module, statement.Node, nil, "this imports %s, and not the installed %s", own.Path, name).
					WithCost("Importing the file fails, if Python is started in the toolkit's folder.").
					WithAdvice("rename your own %s", name)
			}
		}
	}
}
