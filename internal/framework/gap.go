package framework

import (
	"slices"

	"toolkit/spec"
)

// Gap is a place that registers tools which reading could not follow. With one, the list of tools may be partial.
type Gap struct {
	spec.Location
	// Framework names the one that can list the tools once the code has run.
	Framework string
	// Reason is a clause, as in "the function given to add_tool() is chosen as the code runs".
	Reason string
	// Within names the function or "Class.method" that holds the place. It is "" at the top level of a file.
	Within string
	// Recipe tells the framework's adapter what to run, as a tool's does. It may be nil.
	Recipe spec.Object
}

// ComputedName is the Reason for one definition that makes several tools.
const ComputedName = "this makes a tool each time that it runs, under a name that is computed"

// Definitions holds the name under which each definition was first made a tool. A toolkit has one tool for each
// definition, so a second name is a gap.
type Definitions map[[2]string]string

// SecondName is the Reason for that gap.
const SecondName = "this makes a second tool of one definition, under another name"

// IsSecondName notes a tool, and reports whether an earlier one has its definition and another name.
func (d Definitions) IsSecondName(tool Tool) bool {
	key := [2]string{tool.File, tool.Symbol}
	if _, seen := d[key]; !seen {
		d[key] = tool.ModelName
	}
	return d[key] != tool.ModelName
}

// AddGap records a registration that could not be followed. A line has one gap at most.
func (s *Source) AddGap(framework string, site *Site, reason string, recipe spec.Object) {
	at := site.Location()
	if !slices.ContainsFunc(s.Gaps, func(gap Gap) bool { return gap.File == at.File && gap.Line == at.Line }) {
		s.Gaps = append(s.Gaps, Gap{at, framework, reason, site.Enclosing(), recipe})
	}
}
