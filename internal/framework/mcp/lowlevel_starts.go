package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
)

// readFrom reads the servers of the programs that come to a site, and reports whether there is such a program.
func (r *lowLevelReader) readFrom(site *framework.Site) bool {
	if r.reached[site.Node] {
		return true
	}
	for _, program := range r.programsOf(site) {
		for _, server := range program.servers {
			r.readServer(program, server)
		}
		for node, server := range program.reached {
			r.reached[node] = r.reached[node] || isMade(server)
		}
	}
	return r.reached[site.Node]
}

// maxWays limits how many callers of one function are each followed.
const maxWays = 6

// programsOf follows the program that comes to a site. If that leaves a gap and starts at a function with several
// callers, as a factory or a base class has, it tries the program of each caller.
func (r *lowLevelReader) programsOf(site *framework.Site) []*program {
	common := r.programThrough(site, site)
	if common == nil {
		return nil
	}
	if common.start == nil || common.isExact() {
		return []*program{common}
	}
	callers := r.source.Callers(common.start)
	if len(callers) < 2 || len(callers) > maxWays {
		return []*program{common}
	}
	var ways []*program
	for _, caller := range callers {
		way := r.programThrough(site, caller)
		if way == nil || !way.isExact() {
			return []*program{common}
		}
		ways = append(ways, way)
	}
	return ways
}

// programThrough follows a program that comes to a site by way of another. It returns nil if there is none.
func (r *lowLevelReader) programThrough(site, way *framework.Site) *program {
	for _, start := range r.startsOf(way) {
		if rehearsal := r.follow(site, way, start, nil); rehearsal.reached[site.Node] != nil {
			return r.follow(site, way, start, rehearsal)
		}
	}
	return nil
}

// maxStarts limits how far the search for a program's start goes from caller to caller.
const maxStarts = 6

// startsOf lists the places from which a site may be reached, the outermost first. It stops at a function that has
// several callers, since they may give it different arguments.
func (r *lowLevelReader) startsOf(site *framework.Site) (starts []*framework.Site) {
	for len(starts) < maxStarts {
		starts = slices.Insert(starts, 0, site)
		function := outermostFunction(site)
		if function == nil {
			break
		}
		callers := r.source.Callers(function)
		if len(callers) != 1 {
			break
		}
		site = callers[0]
	}
	return starts
}

func outermostFunction(site *framework.Site) (function *python.Function) {
	for outer := site.Within; outer != nil; outer = outer.Within {
		if own, ok := outer.Definition().(*python.Function); ok {
			function = own
		}
	}
	return function
}

// follow steps through a program from a start, and then through the handlers that list its servers' tools.
func (r *lowLevelReader) follow(site, way, start *framework.Site, rehearsal *program) *program {
	p := r.newProgram(site, rehearsal)
	run := func(start *framework.Site) {
		if function := outermostFunction(start); function != nil {
			p.RunFunction(function)
		} else {
			p.RunMain(start.Module)
		}
	}
	if way != site {
		p.way = way.Node
	}
	p.start = outermostFunction(start)
	if p.start != nil && p.start.Class() != nil {
		p.mayBeSubclass = len(r.source.Heirs(p.start.Class())) > 0
	}
	run(start)
	// A server that an import sets up may get more from the code that starts it.
	for _, serving := range r.source.CallsNamed("create_initialization_options") {
		if site.Within == nil && !p.Halted() && slices.Contains(python.LoadedBy(serving.Module), site.Module) {
			run(r.startsOf(serving)[0])
		}
	}
	p.listTools()
	return p
}
