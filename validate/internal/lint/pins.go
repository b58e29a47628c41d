package lint

import (
	"maps"
	"path"
	"slices"

	"toolkit/internal/framework/crewai"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
)

// requirementIndex holds the requirements of each dependency list and setup.py, by package and then by folder.
type requirementIndex struct {
	byName  map[string]map[string][]pydeps.Requirement
	hasList map[string]bool
}

func (x requirementIndex) add(file string, requirements ...pydeps.Requirement) {
	folder := path.Dir(file)
	for _, requirement := range requirements {
		name := requirement.Name()
		if x.byName[name] == nil {
			x.byName[name] = map[string][]pydeps.Requirement{}
		}
		x.byName[name][folder] = append(x.byName[name][folder], requirement)
		x.hasList[folder] = true
	}
}

func indexRequirements(p *Pass) requirementIndex {
	index := requirementIndex{map[string]map[string][]pydeps.Requirement{}, map[string]bool{}}
	for _, project := range p.Projects() {
		if list := project.List; list != nil {
			index.add(list.File, slices.Concat(list.Packages, list.Optional)...)
		}
	}
	for _, site := range p.Code.CallsNamed("setup") {
		list, _ := site.Scope().Eval(site.Node.(*syntax.Call).Keyword("install_requires")).(*python.List)
		for i := 0; list != nil && i < len(list.Items); i++ {
			index.add(site.Module.Path, pydeps.Requirement{Text: python.Str(list.Items[i])})
		}
	}
	return index
}

// requirementsFor gives what the nearest list above a file that names a package asks of it.
// A file that has no list above it may be run by any project of the tree, so all their lists count.
func (p *Pass) requirementsFor(file, name string) []pydeps.Requirement {
	index := Cached(p, indexRequirements)
	isUnderList := false
	for folder := file; folder != path.Dir(folder); {
		folder = path.Dir(folder)
		if found := index.byName[name][folder]; found != nil {
			return found
		}
		isUnderList = isUnderList || index.hasList[folder]
	}
	if isUnderList {
		return nil
	}
	return slices.Concat(slices.Collect(maps.Values(index.byName[name]))...)
}

// PinsAtLeast reports whether a file's dependency list rules out every version of a package before a release.
func (p *Pass) PinsAtLeast(file, name, release string) bool {
	return slices.ContainsFunc(p.requirementsFor(file, name), func(r pydeps.Requirement) bool {
		return r.Demands(release)
	})
}

// PinsBelow reports whether a file's dependency list holds a package to a version before a release.
func (p *Pass) PinsBelow(file, name, release string) bool {
	return slices.ContainsFunc(p.requirementsFor(file, name), func(r pydeps.Requirement) bool {
		return !r.Reaches(release)
	})
}

// HoldsBelow is PinsBelow for a tool, except that its project's lock decides if there is one.
func (p *Pass) HoldsBelow(t *Tool, name, release string) bool {
	if locked := p.Code.Pin(name, p.Module(t.File)).Version(); locked != "" {
		return pydeps.IsBefore(locked, release)
	}
	return p.PinsBelow(t.File, name, release)
}

// IsPrompted reports whether a tool is put in the prompt, where no provider's limits apply. CrewAI did so before 1.9.
func (p *Pass) IsPrompted(t *Tool) bool {
	return t.Prompted || t.Framework.Prompted || t.Framework == &crewai.Framework && p.HoldsBelow(t, "crewai", "1.9")
}
