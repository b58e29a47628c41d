// Package dependencies holds the rules about dependency lists.
package dependencies

import (
	"slices"

	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

// eachRequirement makes a check that looks at every entry of the dependency lists.
func eachRequirement(check func(p *lint.Pass, requirement pydeps.Requirement)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		for _, project := range p.Projects() {
			if project.List != nil {
				for _, requirement := range project.List.Packages {
					check(p, requirement)
				}
			}
		}
	}
}

func isPackageImported(p *lint.Pass, name string) bool {
	return slices.ContainsFunc(p.ImportedModules(), func(module string) bool { return pydeps.Gives(name, module) })
}
