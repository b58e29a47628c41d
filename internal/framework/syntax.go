package framework

import (
	"sort"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Locate turns a range of a module into a location, cut at the end of its first line.
func Locate(module *python.Module, at syntax.Span) spec.Location {
	line, column := module.File.Position(at.Start)
	endLine, endColumn := module.File.Position(at.End)
	if endLine != line {
		endColumn = len([]rune(module.File.Line(line))) + 1
	}
	return spec.Location{File: module.Path, Line: line, Column: column, EndColumn: endColumn}
}

// DictKeyLocator locates the nested keys of a dict that is written at a place, or that a name there stands for.
// For a path that cannot be followed to its end, it gives the last place on it.
func DictKeyLocator(scope *python.Scope, at syntax.Span) func(path ...string) spec.Location {
	module := scope.Module
	root := ExprAt(module, at)
	return func(path ...string) spec.Location {
		expr, place := root, at
		for _, step := range path {
			if name, ok := expr.(*syntax.Name); ok {
				expr = AssignedAtTop(module, name.ID)
			}
			dict, ok := expr.(*syntax.Dict)
			if !ok {
				break
			}
			expr = nil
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
	body := module.File.Body
	i := syntax.FirstReaching(body, at.End)
	if i == len(body) {
		return nil
	}
	syntax.Walk(body[i], func(node syntax.Node) bool {
		if expr, ok := node.(syntax.Expr); ok && node.Range() == at && found == nil {
			found = expr
		}
		// The range of a def does not cover its decorators.
		def, isDef := node.(*syntax.FunctionDef)
		return found == nil && (node.Range().Contains(at) || isDef && def.End >= at.End)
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
func AssignedAtTop(module *python.Module, name string) syntax.Expr {
	return AssignedIn(module.File.Body, name)
}

// AssignedIn returns the last expression that a block's own statements give to a name, or nil.
func AssignedIn(block []syntax.Stmt, name string) (value syntax.Expr) {
	for _, statement := range block {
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

// Uncalled returns a decorator without its arguments.
func Uncalled(expr syntax.Expr) syntax.Expr {
	if call, ok := expr.(*syntax.Call); ok {
		return call.Func
	}
	return expr
}

// IsStarred reports whether a parameter is *args or **kwargs, by any name.
func IsStarred(param *syntax.Param) bool {
	return param.Kind == syntax.VarPositional || param.Kind == syntax.VarKeyword
}

// ContainsNode reports whether any node of type T, in or under the roots, passes a test.
func ContainsNode[T, R syntax.Node](roots []R, test func(T) bool) (found bool) {
	syntax.WalkAll(roots, func(node syntax.Node) bool {
		if typed, ok := node.(T); ok && !found {
			found = test(typed)
		}
		return !found
	})
	return found
}
