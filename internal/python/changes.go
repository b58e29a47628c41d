package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// noteChanges finds the names whose value this scope's own bindings do not settle.
func (s *Scope) noteChanges(body []syntax.Stmt) {
	var definition syntax.Span
	// aliases pairs a name with the one whose value, or a part of it, it was given.
	var aliases [][2]string
	mutate := func(targets ...syntax.Expr) {
		for _, target := range targets {
			if _, isItem := target.(*syntax.Subscript); isItem {
				s.mutated[container(target)] = true
			}
		}
	}
	syntax.WalkAll(body, func(node syntax.Node) bool {
		nested := definition.Contains(node.Range())
		switch n := node.(type) {
		case syntax.Expr:
			return false
		case *syntax.FunctionDef, *syntax.ClassDef:
			if !nested {
				definition = n.Range()
			}
		case *syntax.Global:
			for _, name := range n.Names {
				s.rebound[name] = s.rebound[name] || nested && n.Nonlocal == (s.parent != nil)
			}
		case *syntax.Assign:
			mutate(n.Targets...)
			if alias, ok := n.Targets[0].(*syntax.Name); ok && container(n.Value) != "" {
				aliases = append(aliases, [2]string{alias.ID, container(n.Value)})
			}
		case *syntax.AugAssign:
			mutate(n.Target)
		case *syntax.Delete:
			mutate(n.Targets...)
		case *syntax.ExprStmt:
			s.noteCall(n, nested)
		}
		return true
	})
	for _, alias := range slices.Backward(aliases) {
		s.mutated[alias[1]] = s.mutated[alias[1]] || s.mutated[alias[0]] || s.appended[alias[0]]
	}
}

func (s *Scope) noteCall(statement *syntax.ExprStmt, nested bool) {
	call, ok := statement.Value.(*syntax.Call)
	if !ok {
		return
	}
	if method, ok := call.Func.(*syntax.Attribute); ok {
		// An append to a name of this scope is one of its bindings.
		if _, direct := method.Value.(*syntax.Name); direct && !nested && isAppend(method.Attr) {
			s.appended[container(method.Value)] = true
		} else {
			s.mutated[container(method.Value)] = true
		}
	}
	for position, argument := range call.Args {
		if name := container(argument); name != "" && !nested {
			s.passed[name] = append(s.passed[name], passing{call, position})
		}
	}
}

// passing is a value's place among the arguments of a call.
type passing struct {
	call     *syntax.Call
	position int
}

// isChanged reports whether a list or dict is changed in place, here or by a function that is given it.
func (s *Scope) isChanged(name string) bool {
	// Taking them out first ends the search at functions that pass the value round in a circle.
	passings := s.passed[name]
	delete(s.passed, name)
	for _, p := range passings {
		if callee, ok := s.Eval(p.call.Func).(*Function); ok && p.position < len(callee.Def.Params) {
			param := callee.Def.Params[p.position].Name
			s.mutated[name] = s.mutated[name] || callee.Body().appended[param] || callee.Body().isChanged(param)
		}
	}
	return s.mutated[name]
}

// container is the name at the root of name[...][...], or "".
func container(expr syntax.Expr) string {
	for item, isItem := expr.(*syntax.Subscript); isItem; item, isItem = expr.(*syntax.Subscript) {
		expr = item.Value
	}
	if name, ok := expr.(*syntax.Name); ok {
		return name.ID
	}
	return ""
}
