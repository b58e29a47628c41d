package superagi

import (
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var PythonVersion = &lint.Rule{
	Name: "superagi-python-version", Severity: lint.Error,
	Finds: "Syntax or a standard name that is newer than the host's Python 3.10",
	Cost:  abortsRegistration,
	Fix:   "write it as Python 3.10 takes it",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-from typing import Self
+from typing_extensions import Self`},
	Check: eachHostedFile(func(p *lint.Pass, module *python.Module) {
		for _, newer := range module.NewerThan310() {
			p.ReportNode(module, newer.At, nil, "%s needs Python %s, and SuperAGI runs on 3.10", newer.What, newer.Version)
		}
	}),
}
