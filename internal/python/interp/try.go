package interp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
)

// attempt is the body of a try that goes on after an error.
type attempt struct {
	beganAt int
	// unless lists the conditions under which it has not raised so far. They apply to what it adds to older collections.
	unless When
}

// survive takes the way that does not raise, since the program would end on the other.
func (m *Machine) survive(c *Condition) {
	When{c}.Assume()
	if m.attempt != nil {
		caught := newCondition(c.Place)
		m.attempt.unless = m.attempt.unless.and(map[bool]*Condition{true: caught, false: caught.opposite}[c.Holds])
	}
}

// goesOn reports whether a handler lets the program continue.
func goesOn(handler *syntax.Handler) bool {
	switch last := handler.Body[len(handler.Body)-1].(type) {
	case *syntax.Raise:
		return false
	case *syntax.ExprStmt:
		call, isCall := last.Value.(*syntax.Call)
		return !isCall || syntax.LastName(call.Func) != "exit"
	}
	return true
}

// try takes the body to succeed, unless it surely raises. Narrow follows the handlers too, since a call may run them.
func (m *Machine) try(f *frame, statement *syntax.Try) exit {
	before := m.when
	var imported *Condition
	if !m.isSureImport(statement.Body[0]) && isOptionalImport(statement) {
		imported = newCondition(Place{f.scope, statement.Body[0]})
		imported.isLikely = true
		m.when = before.and(imported)
	}
	outer := m.attempt
	if slices.ContainsFunc(statement.Handlers, goesOn) {
		m.clock++
		m.attempt = &attempt{beganAt: m.clock}
	}
	end := m.block(f, statement.Body)
	m.attempt = outer
	failed := end == raised
	if end == next {
		end = m.block(f, statement.Else)
	}
	m.when = slices.DeleteFunc(slices.Clone(m.when), func(c *Condition) bool { return c == imported })
	for _, handler := range statement.Handlers {
		if !failed && m.trace == nil {
			if !m.isSureImport(statement.Body[0]) {
				m.doubtFlags(f, handler)
			}
			continue
		}
		after := m.when
		m.when = before.and(unstated())
		m.set(f, cmp.Or(handler.Name, "_"), m.Unknown())
		end = min(end, m.block(f, handler.Body))
		m.when = after
	}
	return max(end, m.block(f, statement.Finally))
}

// isOptionalImport recognises a try that opens with an import, and does without it if that fails.
func isOptionalImport(statement *syntax.Try) bool {
	givesUp := func(handler *syntax.Handler) bool {
		return goesOn(handler) && !slices.ContainsFunc(handler.Body, func(s syntax.Stmt) bool { return Imported(s) != "" })
	}
	return Imported(statement.Body[0]) != "" && slices.ContainsFunc(statement.Handlers, givesUp)
}

func (m *Machine) isSureImport(statement syntax.Stmt) bool {
	return Imported(statement) != "" && m.knows(Imported(statement))
}

// Imported gives the module that an import statement names first, and "" for any other node.
func Imported(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Import:
		return n.Names[0].Name
	case *syntax.ImportFrom:
		return strings.Repeat(".", n.Level) + n.Module
	}
	return ""
}

// doubtFlags makes unknown the variables to which a handler assigns True or False, as in HAS_NUMPY = False.
func (m *Machine) doubtFlags(f *frame, handler *syntax.Handler) {
	for _, statement := range handler.Body {
		if assigned, ok := statement.(*syntax.Assign); ok {
			if flag, ok := assigned.Value.(*syntax.Singleton); ok && flag.Text != "None" {
				m.store(f, assigned.Targets[0], m.Unknown())
			}
		}
	}
}
