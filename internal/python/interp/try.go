package interp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// attempt is the body of a try that goes on after an error.
type attempt struct {
	beganAt int
	// unless lists the conditions under which it has not raised so far. They apply to what it adds to older collections.
	unless When
	// setUp holds its assignments that may fail, and outer the attempt that it is in.
	setUp []*syntax.Assign
	outer *attempt
}

// survive takes the way that does not raise, since the program would end on the other.
func (m *Machine) survive(c *Condition) {
	When{c}.Assume()
	if m.attempt != nil {
		caught := newCondition(c.Place)
		m.attempt.unless = m.attempt.unless.and(map[bool]*Condition{true: caught, false: caught.opposite}[c.Holds])
	}
}

// mayFail makes the rest of a try depend on an assignment that met something that may raise.
func (m *Machine) mayFail(f *frame, step *syntax.Assign) {
	if m.attempt != nil && slices.Contains(m.attempt.setUp, step) {
		m.attempt.unless = m.attempt.unless.and(newCondition(Place{f.scope, step}))
	}
}

// try takes the body to succeed, unless it surely raises or a handler has something in its place. Narrow follows all
// the handlers, since a call may run them.
func (m *Machine) try(f *frame, statement *syntax.Try) exit {
	before, risks, returns := m.when, m.risks, len(f.returns)
	var imported *Condition
	if !m.isSureImport(statement.Body[0]) && isOptionalImport(statement) {
		imported = newCondition(Place{f.scope, statement.Body[0]})
		imported.isLikely = true
		m.when = before.and(imported)
	}
	outer := m.attempt
	if slices.ContainsFunc(statement.Handlers, python.GoesOn) {
		m.clock++
		m.attempt = &attempt{beganAt: m.clock, setUp: python.OptionalSetUp(statement), outer: outer}
	}
	end := m.block(f, statement.Body)
	m.attempt = outer
	failed, mayFail := end == raised, m.risks > risks
	if end == next {
		end = m.block(f, statement.Else)
	}
	m.when = slices.DeleteFunc(slices.Clone(m.when), func(c *Condition) bool { return c == imported })
	for _, handler := range statement.Handlers {
		if !failed && m.trace == nil {
			if !m.isSureImport(statement.Body[0]) {
				m.doubtFlags(f, handler)
			}
			if mayFail && !m.halted && hasFallback(handler, end) {
				end = m.fallBack(f, handler, before, end, f.returns[:len(f.returns)-returns])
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

// fallBack follows a handler as another way that a try may go. The body ended as given, and made those returns.
func (m *Machine) fallBack(f *frame, handler *syntax.Handler, before When, body exit, returns []assignment) exit {
	fails, after := unstated(), m.when
	for i := range returns {
		returns[i].when = returns[i].when.and(fails.opposite)
	}
	m.when = before.and(fails)
	m.set(f, cmp.Or(handler.Name, "_"), m.Unknown())
	end := m.block(f, handler.Body)
	if body == next || end != next {
		m.when = after
	}
	return min(body, end)
}

// hasFallback reports whether a handler supplies a value in place of the body's, or leaves that to the code after it.
// One that only logs, or that gives up with an empty value, does not.
func hasFallback(handler *syntax.Handler, body exit) (has bool) {
	if !goesOnWithout(handler) {
		return false
	}
	_, returns := handler.Body[len(handler.Body)-1].(*syntax.Return)
	has = body == returned && !returns
	syntax.WalkStatements(handler.Body, func(statement syntax.Stmt) bool {
		switch n := statement.(type) {
		case *syntax.Return:
			has = has || !isEmpty(n.Value)
		case *syntax.Assign:
			has = has || !isEmpty(n.Value)
		case *syntax.AnnAssign:
			has = has || !isEmpty(n.Value)
		case *syntax.AugAssign:
			has = true
		case *syntax.ExprStmt:
			call, isCall := n.Value.(*syntax.Call)
			has = has || isCall && !slices.Contains(loggingMethods, syntax.LastName(call.Func)) &&
				syntax.LastName(call.Func) != "print"
		}
		return !has
	})
	return has
}

// isEmpty recognises None, a flag, [], {} and a result such as ListToolsResult(tools=[]).
func isEmpty(expr syntax.Expr) bool {
	switch n := expr.(type) {
	case nil, *syntax.Singleton:
		return true
	case *syntax.List:
		return len(n.Items) == 0
	case *syntax.Dict:
		return len(n.Values) == 0
	case *syntax.Call:
		return len(n.Args) == 0 && len(n.Keywords) == 1 && isEmpty(n.Keywords[0].Value)
	}
	return false
}

// suppressing gives the try that a "with contextlib.suppress(...)" stands for, and nil for any other.
func suppressing(f *frame, statement *syntax.With) *syntax.Try {
	call, isCall := statement.Items[0].Context.(*syntax.Call)
	if !isCall || !python.Is(f.scope.EvalDotted(call.Func), "contextlib.suppress") {
		return nil
	}
	passes := &syntax.Handler{Body: []syntax.Stmt{&syntax.Simple{Keyword: "pass"}}}
	return &syntax.Try{Body: statement.Body, Handlers: []*syntax.Handler{passes}}
}

// isOptionalImport recognises a try that opens with an import, and does without it if that fails.
func isOptionalImport(statement *syntax.Try) bool {
	return Imported(statement.Body[0]) != "" && slices.ContainsFunc(statement.Handlers, goesOnWithout)
}

// goesOnWithout reports whether a handler lets the program continue, and imports nothing in place of what failed.
func goesOnWithout(handler *syntax.Handler) bool {
	imports := func(statement syntax.Stmt) bool { return Imported(statement) != "" }
	return python.GoesOn(handler) && !slices.ContainsFunc(handler.Body, imports)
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
