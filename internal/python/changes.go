package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// changes holds the names whose value a scope's own bindings do not settle.
type changes struct {
	// rebound names are assigned through global or nonlocal; mutated ones are changed in place.
	rebound, mutated, appended map[string]bool
	passed                     map[string][]passing
}

// changes walks every nested block, so it waits until a name needs it.
func (s *Scope) changes() *changes {
	if s.noted == nil {
		s.noted = s.findChanges()
	}
	return s.noted
}

func (s *Scope) findChanges() *changes {
	c := &changes{
		rebound: map[string]bool{}, mutated: map[string]bool{}, appended: map[string]bool{}, passed: map[string][]passing{},
	}
	var definition syntax.Span
	// aliases pairs a name with the one whose value, or a part of it, it was given.
	var aliases [][2]string
	mutate := func(targets ...syntax.Expr) {
		for _, target := range targets {
			if _, isItem := target.(*syntax.Subscript); isItem {
				c.mutated[container(target)] = true
			}
		}
	}
	syntax.WalkStatements(s.body, func(node syntax.Stmt) bool {
		nested := definition.Contains(node.Range())
		switch n := node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
			if !nested {
				definition = n.Range()
			}
		case *syntax.Global:
			for _, name := range n.Names {
				c.rebound[name] = c.rebound[name] || nested && n.Nonlocal == (s.parent != nil)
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
			c.noteCall(n, nested)
		}
		return true
	})
	for _, alias := range slices.Backward(aliases) {
		c.mutated[alias[1]] = c.mutated[alias[1]] || c.mutated[alias[0]] || c.appended[alias[0]]
	}
	return c
}

func (c *changes) noteCall(statement *syntax.ExprStmt, nested bool) {
	call, ok := statement.Value.(*syntax.Call)
	if !ok {
		return
	}
	if method, ok := call.Func.(*syntax.Attribute); ok {
		// An append to a name of this scope is one of its bindings.
		if _, direct := method.Value.(*syntax.Name); direct && !nested && isAppend(method.Attr) {
			c.appended[container(method.Value)] = true
		} else {
			c.mutated[container(method.Value)] = true
		}
	}
	for position, argument := range call.Args {
		if name := container(argument); name != "" && !nested {
			c.passed[name] = append(c.passed[name], passing{call, position})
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
	c := s.changes()
	// Taking them out first ends the search at functions that pass the value round in a circle.
	passings := c.passed[name]
	delete(c.passed, name)
	for _, p := range passings {
		if callee, ok := s.Eval(p.call.Func).(*Function); ok && p.position < len(callee.Def.Params) {
			param := callee.Def.Params[p.position].Name
			c.mutated[name] = c.mutated[name] || callee.Body().changes().appended[param] || callee.Body().isChanged(param)
		}
	}
	return c.mutated[name]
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
