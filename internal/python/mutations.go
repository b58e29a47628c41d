package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// mutations records how a scope's names change other than by its own assignments.
type mutations struct {
	// rebound names are assigned through global or nonlocal, and mutated ones are changed in place. Appended ones are
	// only extended by the scope itself, which its bindings follow.
	rebound, mutated, appended map[string]bool
	// passed holds the calls that each name is an argument of.
	passed map[string][]argumentUse
}

type argumentUse struct {
	call     *syntax.Call
	position int
}

// mutations walks every nested block, so it is worked out only when a name needs it.
func (s *Scope) mutations() *mutations {
	if s.knownMutations == nil {
		s.knownMutations = s.findMutations()
	}
	return s.knownMutations
}

func (s *Scope) findMutations() *mutations {
	m := &mutations{
		rebound: map[string]bool{}, mutated: map[string]bool{}, appended: map[string]bool{},
		passed: map[string][]argumentUse{},
	}
	var definition syntax.Span
	// After alias = original[...], a change to alias is a change to original.
	type aliasing struct{ alias, original string }
	var aliases []aliasing
	mutate := func(targets ...syntax.Expr) {
		for _, target := range targets {
			if _, isItem := target.(*syntax.Subscript); isItem {
				m.mutated[container(target)] = true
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
				m.rebound[name] = m.rebound[name] || nested && n.Nonlocal == (s.parent != nil)
			}
		case *syntax.Assign:
			mutate(n.Targets...)
			if alias, ok := n.Targets[0].(*syntax.Name); ok && container(n.Value) != "" {
				aliases = append(aliases, aliasing{alias.ID, container(n.Value)})
			}
		case *syntax.AugAssign:
			mutate(n.Target)
		case *syntax.Delete:
			mutate(n.Targets...)
		case *syntax.ExprStmt:
			m.noteCall(n, nested)
		}
		return true
	})
	for _, a := range slices.Backward(aliases) {
		m.mutated[a.original] = m.mutated[a.original] || m.mutated[a.alias] || m.appended[a.alias]
	}
	return m
}

func (m *mutations) noteCall(statement *syntax.ExprStmt, nested bool) {
	call, method := methodCall(statement.Value)
	if call == nil {
		return
	}
	if method != nil {
		if isAppend(method) && !nested {
			m.appended[container(method.Value)] = true
		} else {
			m.mutated[container(method.Value)] = true
		}
	}
	for position, argument := range call.Args {
		if name := container(argument); name != "" && !nested {
			m.passed[name] = append(m.passed[name], argumentUse{call, position})
		}
	}
}

// isMutated reports whether a list or dict is changed in place, here or by a function that is given it.
func (s *Scope) isMutated(name string) bool {
	m := s.mutations()
	// Deleting them first ends the search in recursive functions.
	uses := m.passed[name]
	delete(m.passed, name)
	for _, p := range uses {
		if callee, ok := s.Eval(p.call.Func).(*Function); ok && p.position < len(callee.Def.Params) {
			param := callee.Def.Params[p.position].Name
			inside := callee.Body()
			m.mutated[name] = m.mutated[name] || inside.mutations().appended[param] || inside.isMutated(param)
		}
	}
	return m.mutated[name]
}

// container is the name at the root of name[...][...], or "".
func container(expr syntax.Expr) string {
	if name, ok := withoutSubscripts(expr).(*syntax.Name); ok {
		return name.ID
	}
	return ""
}

func withoutSubscripts(expr syntax.Expr) syntax.Expr {
	if item, ok := expr.(*syntax.Subscript); ok {
		return withoutSubscripts(item.Value)
	}
	return expr
}
