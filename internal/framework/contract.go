package framework

import (
	"sort"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Contract is what a framework demands of a tool that is a pydantic class.
type Contract struct {
	// Entry names the method that a call runs, and Caller the base class's method that calls it.
	Entry, Caller string
	// Fields are those of the base class, each with an annotation that suits it, or "".
	Fields map[string]string
	// Pydantic is the major version that the class is built with.
	Pydantic int
	// Async says whether the entry point must be async, or must not.
	Async python.Certainty
	// FillsDefaults is set if the entry point gets the schema's default for what the model leaves out.
	FillsDefaults bool
}

// Host describes the environment that a framework's tools are installed in.
type Host struct {
	// Packages are those that it has, a few with "==version". Modules are its own.
	Packages string
	Modules  []string
	// Siblings are other modules from its makers, which a toolkit must not be named like.
	Siblings []string
	// Impostors are packages that only have its name.
	Impostors []string
	// Complete is set if it has next to no others.
	Complete bool
	// Pydantic is the major version that it needs, or 0.
	Pydantic int
	// OnlyRequirements is set if it installs requirements.txt and never reads pyproject.toml.
	OnlyRequirements bool
}

// SetWritten marks the schema as written by hand, and points each parameter at its key.
func (t *Tool) SetWritten(at func(path ...string) spec.Location) {
	t.WrittenAt = at
	for i, param := range t.Params {
		t.Params[i].Location = at("properties", param.Name)
	}
}

// Display finds the keys of a dict that is written at a place, or that a name there stands for.
// For a path that cannot be followed to its end, it gives the last place on it.
func Display(scope *python.Scope, at syntax.Span) func(path ...string) spec.Location {
	module := scope.Module
	root := ExprAt(module, at)
	return func(path ...string) spec.Location {
		expr, place := root, at
		for _, step := range path {
			if name, ok := expr.(*syntax.Name); ok {
				expr = AssignedAtTop(module, name.ID)
			}
			dict, ok := expr.(*syntax.Dict)
			expr = nil
			if !ok {
				break
			}
			for i, key := range dict.Keys {
				if text, ok := key.(*syntax.Str); ok && text.Value == step {
					expr, place = dict.Values[i], key.Range()
				}
			}
		}
		return Locate(module, place)
	}
}

// ExprAt returns the expression that has exactly a range, or nil.
func ExprAt(module *python.Module, at syntax.Span) (found syntax.Expr) {
	syntax.Walk(StatementAt(module.File.Body, at.Start), func(node syntax.Node) bool {
		if expr, ok := node.(syntax.Expr); ok && node.Range() == at && found == nil {
			found = expr
		}
		return found == nil && node.Range().Contains(at)
	})
	return found
}

// StatementAt returns the statement of a block that holds an offset, or nil.
func StatementAt(block []syntax.Stmt, offset int) syntax.Node {
	if i := sort.Search(len(block), func(i int) bool { return block[i].Range().End > offset }); i < len(block) {
		return block[i]
	}
	return nil
}

// AssignedAtTop returns the last expression that a module's top level gives to a name, or nil.
func AssignedAtTop(module *python.Module, name string) (value syntax.Expr) {
	for _, statement := range module.File.Body {
		if target, assigned := Assignment(statement); target != nil && target.ID == name {
			value = assigned
		}
	}
	return value
}

// Assignment takes "name = value" or "name: hint = value" apart. The name is nil for any other statement.
func Assignment(statement syntax.Node) (name *syntax.Name, value syntax.Expr) {
	switch n := statement.(type) {
	case *syntax.Assign:
		name, _ = n.Targets[0].(*syntax.Name)
		return name, n.Value
	case *syntax.AnnAssign:
		name, _ = n.Target.(*syntax.Name)
		return name, n.Value
	}
	return nil, nil
}

// Lists gives the items of each list called tools, with the list's place.
func (s *Source) Lists() (sites []*Site, items [][]Listed) {
	for _, site := range s.index().lists {
		sites, items = append(sites, site), append(items, Items(site))
	}
	return sites, items
}
