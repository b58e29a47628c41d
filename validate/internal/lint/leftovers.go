package lint

import (
	"slices"

	"toolkit/internal/framework"
)

// sampleName is that of the tool which "crewai create" puts in every new project.
const sampleName = "Name of my tool"

// quietLeftovers makes advice of the findings in a file that has only CrewAI's sample tool, if no crew uses that.
func (p *Pass) quietLeftovers() {
	isLeftover := map[string]bool{}
	for _, t := range p.Tools {
		if t.Name == sampleName && t.Owner != nil && len(p.Code.Instantiations(t.Owner)) == 0 {
			sharesFile := func(other *Tool) bool { return other != t && other.File == t.File }
			isLeftover[t.File] = !slices.ContainsFunc(p.Tools, sharesFile)
		}
	}
	if len(isLeftover) == 0 || len(p.Code.Calls("Crew", framework.NamedLike("crewai.*"))) == 0 {
		return
	}
	for _, module := range p.Code.Modules {
		for _, imported := range module.Imports() {
			delete(isLeftover, imported.Path)
		}
	}
	for _, f := range p.findings {
		f.DowngradeIf(isLeftover[f.File], Info)
	}
}
