// Package taint follows a function's arguments through assignments, formatting and the toolkit's own functions, to the
// calls that run them as a command, code, a query, a path or a URL.
//
// Each function is stepped through once, which gives a summary that all its callers share. What goes into a function
// that is not known counts as clean when it comes out, so the analysis misses a fault sooner than it makes one up.
package taint

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

// Kind is a set of the ways in which text can be misread.
type Kind uint8

// The kinds.
const (
	Shell Kind = 1 << iota
	Eval
	SQL
	Path
	URL
	// pathIfResolved is a test that a path is inside a folder. It is worth nothing while the path may hold "..".
	pathIfResolved

	everyKind = Shell | Eval | SQL | Path | URL
)

// Place is a node with its file.
type Place struct {
	Module *python.Module
	Span   syntax.Span
}

// Step is a variable or a call that an argument goes through.
type Step struct {
	Name string
	Place
}

// Hit is an argument that arrives unchecked at a dangerous call.
type Hit struct {
	Kind Kind
	Source
	// Before and After are the text around the argument, with Unknown for each part that is not known.
	Before, After string
	// Leads are the other arguments with which that text may start.
	Leads []Source
	// Site is where the argument is put into the text, or the call if it is the whole text.
	Site Place
	// Steps end with the call.
	Steps []Step
	// SendsSecret is set for a request that carries a credential.
	SendsSecret bool
}

// Analysis holds the summary of each function that was needed. It belongs to one goroutine.
type Analysis struct {
	graph     *callflow.Graph
	summaries map[subject]*summary
}

// subject is a function to summarise. Its self counts as a parameter only for an object that holds an argument, which
// spares the work for most methods.
type subject struct {
	function *python.Function
	withSelf bool
}

// New makes an Analysis that follows calls where the graph does.
func New(graph *callflow.Graph) *Analysis {
	return &Analysis{graph, map[subject]*summary{}}
}

// Hits lists where a function's parameters arrive.
func (a *Analysis) Hits(function *python.Function) (hits []Hit) {
	for _, s := range a.summaryOf(subject{function, false}).sinks {
		site := s.sites[s.kind.index()]
		if site.Module == nil {
			site = s.call
		}
		hits = append(hits, Hit{s.kind, s.Source, s.before, s.after, s.leads, site, s.steps, s.sendsSecret})
	}
	return hits
}

// IsChecked reports whether a function tests one of its parameters, or a key of one, against what it allows.
func (a *Analysis) IsChecked(function *python.Function, name string) bool {
	for source, kinds := range a.summaryOf(subject{function, false}).checks {
		if kinds&everyKind == everyKind && (source.Param == name || source.keys == pathOf(name)) {
			return true
		}
	}
	return false
}

// summary is what a function does with its parameters.
type summary struct {
	sinks  []sink
	result value
	// checks are the tests that it makes of them.
	checks map[Source]Kind
}

// sink is a flow that ends in a dangerous call.
type sink struct {
	*flow
	kind        Kind
	call        Place
	sendsSecret bool
}

// maxSinks limits the dangerous calls that are kept for one function.
const maxSinks = 200

func (s *summary) add(next sink) {
	isKnown := slices.ContainsFunc(s.sinks, func(other sink) bool {
		return other.kind == next.kind && other.call == next.call && other.Source == next.Source &&
			(other.before == "") == (next.before == "") && other.sites[next.kind.index()] == next.sites[next.kind.index()]
	})
	if !isKnown && next.safe&next.kind == 0 && len(s.sinks) < maxSinks {
		s.sinks = append(s.sinks, next)
	}
}

func (a *Analysis) summaryOf(s subject) *summary {
	function := s.function
	if known := a.summaries[s]; known != nil {
		return known
	}
	// A function that calls itself sees an empty summary.
	a.summaries[s] = &summary{result: unknown}
	f := &frame{
		analysis: a, body: a.graph.Body(function), variables: variables{}, checked: map[Source]Kind{},
		summary: &summary{checks: map[Source]Kind{}},
	}
	params := passedParams(function)
	if s.withSelf {
		params = function.Def.Params
	}
	for _, param := range params {
		given := &flow{Source: Source{Param: param.Name}, isVariadic: param.Kind == syntax.VarPositional}
		f.variables[param.Name] = value{Unknown, []*flow{given}}
	}
	f.block(function.Def.Body)
	f.summary.result = either(f.results...)
	if function.Def.Name.ID == "__init__" {
		f.summary.result = f.attributes()
	}
	a.summaries[s] = f.summary
	return f.summary
}

// passedParams are a function's parameters, less self.
func passedParams(function *python.Function) []*syntax.Param {
	params := function.Def.Params
	if function.Class() != nil && len(params) > 0 && (params[0].Name == "self" || params[0].Name == "cls") {
		return params[1:]
	}
	return params
}
