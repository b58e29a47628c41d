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

// AddGap records a registration that could not be followed. A line has one gap at most.
func (s *Source) AddGap(framework string, site *Site, reason string, recipe spec.Object) {
	at := site.Location()
	if !slices.ContainsFunc(s.Gaps, func(gap Gap) bool { return gap.File == at.File && gap.Line == at.Line }) {
		s.Gaps = append(s.Gaps, Gap{at, framework, reason, site.Enclosing(), recipe})
	}
}
