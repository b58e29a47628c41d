// Package framework defines what the reader of each agent framework is given and returns.
package framework

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Framework reads one family of tools.
type Framework struct {
	Name string
	// Discover finds the tools that a module marks as such.
	Discover func(module *python.Module) []Tool
	// Adopt reads what the author named: one symbol or, with "", the whole module.
	Adopt func(module *python.Module, symbol string) ([]Tool, error)
}

// Tool is a tool with the source behind it.
type Tool struct {
	*spec.Tool
	// Entry is the function that a call runs.
	Entry *python.Function
	// Owner is the class that is instantiated first, or nil.
	Owner *python.Class
}

// Locate turns a range of a module into a location, cut at the end of its first line.
func Locate(module *python.Module, at syntax.Span) spec.Location {
	line, column := module.File.Position(at.Start)
	endLine, endColumn := module.File.Position(at.End)
	if endLine != line {
		endColumn = len([]rune(module.File.Line(line))) + 1
	}
	return spec.Location{File: module.Path, Line: line, Column: column, EndColumn: endColumn}
}
