package dependencies

import (
	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

var Unused = &lint.Rule{
	Name: "dependency-unused", Severity: lint.Info,
	Finds: "A listed package that no file imports",
	Cost:  "It is installed for nothing, unless another package needs it.",
	Fix:   "remove it",
	Example: lint.Example{Sample: "python", File: "requirements.txt", Diff: `
 requests>=2.32
-pandas`},
	Check: eachRequirement(func(p *lint.Pass, requirement pydeps.Requirement) {
		name := requirement.Name()
		if name != "" && requirement.IsValid() && !isPackageImported(p, name) {
			p.Report(p.WholeLine(requirement.File, requirement.Line), nil, "nothing imports %s", name)
		}
	}),
}
