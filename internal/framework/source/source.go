// Package source holds the parsed code behind a toolkit, for the rules that read syntax.
package source

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// Code is what discovery saw.
type Code struct {
	// Its Modules are the files of the tree, and any others that tools are in or import.
	*framework.Source
	Tools []framework.Tool
	// Off holds the tools that the toolkit's own settings leave out.
	Off []framework.Tool
	// Adopted are the tools that the caller named, whether or not they were tools already.
	Adopted []*spec.Tool
	// Loaded marks the files that importing some tool runs.
	Loaded map[string]bool
	// Nested lists the sub-folders that are toolkits of their own, and were left out.
	Nested []string
	// Also holds what the caller named besides, to load the tree again in the same way.
	Also []string
	// IsAmended is set once the tools are no longer only those that were read.
	IsAmended bool
	// List is the JSON file that the tools were read from, if they were not read from Python.
	List *python.Module

	flow *callflow.Graph
	// positions indexes Tools.
	positions map[*spec.Tool]int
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

// Problem is a file, or part of one, that could not be read.
type Problem struct {
	spec.Location
	Message string
	// Limit marks a refusal because of size or nesting, as opposed to a syntax error.
	Limit bool
}

// Problems lists what could not be read, with one entry for each file that does not parse.
func (c *Code) Problems() (problems []Problem) {
	for _, module := range c.Modules {
		if err := module.Err; err != nil {
			problems = append(problems, Problem{framework.Locate(module, err.Span), err.Message, err.Limit})
		}
	}
	for _, refusal := range c.Project.Refusals {
		problems = append(problems, Problem{framework.Locate(refusal.Module, refusal.Span), refusal.Message, true})
	}
	return problems
}

// MayHoldTools judges a file that does not parse. With no syntax tree, it goes by the text and by what imports it.
func (c *Code) MayHoldTools(file string) bool {
	text := c.Project.Module(file).File.Text
	isMarked := strings.Contains(text, "BaseTool") ||
		slices.ContainsFunc(catalog.All, func(f *framework.Framework) bool { return words.ContainsAny(text, f.Markers...) })
	return c.Loaded[file] || isMarked && !strings.Contains(path.Dir(file), "template")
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
