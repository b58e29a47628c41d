// Package source holds the parsed code behind a toolkit, for the rules that read syntax.
package source

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Code is what discovery saw.
type Code struct {
	Project *python.Project
	// Modules are the files of the tree, and any others that tools are in or import.
	Modules []*python.Module
	Tools   []framework.Tool
	// Adopted are the tools that the caller named, whether or not they were tools already.
	Adopted []*spec.Tool
	// Loaded marks the files that importing some tool runs.
	Loaded map[string]bool
	// Nested lists the sub-folders that are toolkits of their own, and were left out.
	Nested []string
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

// LikelyTools lists the public functions that could be tools, documented ones first.
func (c *Code) LikelyTools() []*python.Function {
	var documented, others []*python.Function
	for _, module := range c.Modules {
		for _, statement := range module.File.Body {
			def, ok := statement.(*syntax.FunctionDef)
			if !ok || def.Name.ID == "main" || def.Name.ID[0] == '_' || strings.HasPrefix(def.Name.ID, "test_") {
				continue
			}
			if function := module.Scope().Definition(def).(*python.Function); python.Docstring(def.Body) != nil {
				documented = append(documented, function)
			} else {
				others = append(others, function)
			}
		}
	}
	return append(documented, others...)
}
