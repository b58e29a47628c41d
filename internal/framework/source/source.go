// Package source holds the parsed code behind a toolkit, for the rules that read syntax.
package source

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/unsupported"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// MaxTools bounds memory, since a tool with its findings takes about 10 KB.
const MaxTools = 50_000

// EffectRule is the lint rule that reports discovery's remarks on the manifest's effects.
const EffectRule = "effect-mismatch"

// Code is what discovery saw.
type Code struct {
	// Its Modules are the files of the tree, and any others that tools are in or import.
	*framework.Source
	Tools []framework.Tool
	// Off holds the tools that the toolkit's own settings leave out.
	Off []framework.Tool
	// Unsupported holds the uses of frameworks whose tools are not read.
	Unsupported []unsupported.Use
	// Adopted are the tools that the caller named, whether or not they were tools already.
	Adopted []*spec.Tool
	// Loaded marks the files that importing some tool runs.
	Loaded map[string]bool
	// Exports are the files that "toolkit export" wrote, which are left out of the Modules.
	Exports []Export
	// Nested lists the sub-folders that are toolkits of their own, and were left out.
	Nested []string
	// Also holds what the caller named besides, to load the tree again in the same way.
	Also []string
	// IsAmended is set once the tools are no longer only those that were read.
	IsAmended bool
	// List is the JSON file that the tools were read from, if they were not read from Python.
	List *python.Module
	// Saved is set if that list was read to be compared with another.
	Saved *Saved

	flow *callflow.Graph
	// positions indexes Tools.
	positions map[*spec.Tool]int
	relevance *relevance
}

// Saved says how much a saved list of tools tells.
type Saved struct {
	// Name is what messages call it.
	Name string
	// Gaps are the reasons why it may lack some tools.
	Gaps []string
	// IsPage is set if it ends with a cursor, and HasNoSchemas if it has tools but not one schema of parameters.
	IsPage, HasNoSchemas bool
	// IsDeclared is set for our own list of a toolkit's source, and HasConfig if that has the config keys.
	IsDeclared, HasConfig bool
	// HasOnlyInputs is set for our own list from before it had results and effects.
	HasOnlyInputs bool
}

// Flow holds the facts about function bodies. Discovery, lint and diff share it, so each body is walked once.
func (c *Code) Flow() *callflow.Graph {
	if c.flow == nil {
		c.flow = callflow.New(c.IsHost)
	}
	return c.flow
}

// SourceOf returns the source behind one of the toolkit's tools.
func (c *Code) SourceOf(tool *spec.Tool) framework.Tool {
	if i, known := c.positions[tool]; known && i < len(c.Tools) && c.Tools[i].Tool == tool {
		return c.Tools[i]
	}
	c.positions = make(map[*spec.Tool]int, len(c.Tools))
	for i, t := range c.Tools {
		c.positions[t.Tool] = i
	}
	return c.Tools[slices.IndexFunc(c.Tools, func(t framework.Tool) bool { return t.Tool == tool })]
}

// UnsupportedNotes has a line for each framework whose tools are not read, with its first place.
func (c *Code) UnsupportedNotes(show func(file string) string) (notes []string) {
	for _, report := range unsupported.Reports(c.Unsupported, len(c.Tools) == 0, show) {
		first := report.Places[0]
		notes = append(notes, fmt.Sprintf("%s:%d: %s", show(first.File), first.Line, report.Heading()))
	}
	return notes
}

// LikelyTools lists the public functions, with those that look most like tools first.
func (c *Code) LikelyTools() (functions []*python.Function) {
	for _, module := range c.Modules {
		for _, name := range module.Scope().Names() {
			if name == "main" || name[0] == '_' || strings.HasPrefix(name, "test_") {
				continue
			}
			if function := module.Scope().OwnFunction(name); function != nil {
				functions = append(functions, function)
			}
		}
	}
	slices.SortStableFunc(functions, func(a, b *python.Function) int { return resemblance(b) - resemblance(a) })
	return functions
}

// resemblance counts the ways in which a function looks like a tool.
func resemblance(function *python.Function) (points int) {
	def := function.Def
	for _, sign := range []bool{
		python.Docstring(def.Body) != nil, len(def.Decorators) == 0, def.Returns != nil,
		len(def.Params) > 0 && def.Params[0].Annotation != nil, strings.Contains(function.Scope.Module.Path, "tool"),
	} {
		if sign {
			points++
		}
	}
	return points
}
