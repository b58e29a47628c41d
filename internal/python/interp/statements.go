package interp

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// exit is how a block ends. A later one leaves more code behind.
type exit int

const (
	next exit = iota
	continued
	broke
	returned
	raised
)

func (m *Machine) block(f *frame, body []syntax.Stmt) exit {
	for _, statement := range body {
		if m.stopped() || f.managed != nil {
			break
		}
		m.At = Place{f.scope, statement}
		f.visit.reach(statement)
		if end := m.statement(f, statement); end != next {
			return end
		}
	}
	return next
}

func (m *Machine) statement(f *frame, statement syntax.Stmt) exit {
	switch n := statement.(type) {
	case *syntax.ExprStmt:
		return m.expressionStatement(f, n)
	case *syntax.Assign:
		risks := m.risks
		value := m.eval(f, n.Value)
		if m.risks > risks {
			m.mayFail(f, n)
		}
		for _, target := range n.Targets {
			m.store(f, target, value)
		}
	case *syntax.AnnAssign:
		if n.Value != nil {
			m.store(f, n.Target, m.eval(f, n.Value))
		}
	case *syntax.AugAssign:
		m.update(f, n)
	case *syntax.Delete:
		m.delete(f, n.Targets)
	case *syntax.FunctionDef:
		m.defineFunction(f, n)
	case *syntax.ClassDef:
		m.defineClass(f, n)
	case *syntax.Import:
		m.importModules(f, n)
	case *syntax.ImportFrom:
		m.importNames(f, n)
	case *syntax.Global:
		f.share(n)
	case *syntax.Return:
		value := m.evalOr(f, n.Value, python.None{})
		f.returns = slices.Insert(f.returns, 0, assignment{m.when, value})
		return returned
	case *syntax.Raise:
		m.evalOr(f, n.Exception, nil)
		return raised
	case *syntax.Simple:
		if n.Keyword == "break" {
			f.breaks++
		}
		return map[string]exit{"continue": continued, "break": broke}[n.Keyword]
	case *syntax.If:
		if python.IsMainGuard(n) {
			return m.block(f, n.Else)
		}
		return m.fork(Place{f.scope, n.Test}, m.test(f, n.Test),
			func() exit { return m.block(f, n.Body) }, func() exit { return m.block(f, n.Else) })
	case *syntax.Match:
		return m.match(f, m.eval(f, n.Subject), n.Cases)
	case *syntax.For:
		items := m.iterate(m.eval(f, n.Iter))
		return m.loop(f, items, n.Target, n.Else, func() exit { return m.block(f, n.Body) })
	case *syntax.While:
		if m.test(f, n.Test) != python.Never {
			return m.loop(f, m.iterate(m.Unknown()), nil, n.Else, func() exit { return m.block(f, n.Body) })
		}
	case *syntax.With:
		for _, item := range n.Items {
			m.store(f, item.Target, m.enter(m.eval(f, item.Context)))
		}
		if try := suppressing(f, n); try != nil && m.trace == nil {
			return m.try(f, try)
		}
		return m.block(f, n.Body)
	case *syntax.Try:
		return m.try(f, n)
	}
	return next
}

func (m *Machine) expressionStatement(f *frame, statement *syntax.ExprStmt) exit {
	expr := statement.Value
	if awaited, ok := expr.(*syntax.Await); ok {
		expr = awaited.Value
	}
	call, isCall := expr.(*syntax.Call)
	if !isCall {
		m.eval(f, expr)
		return next
	}
	m.evalCall(f, call, true)
	if python.Is(f.scope.EvalDotted(call.Func), "sys.exit", "builtins.exit", "os._exit") {
		return raised
	}
	return next
}

const contextManager = python.External("contextlib.contextmanager")

// enter gives what "with" binds.
func (m *Machine) enter(manager Value) Value {
	if o, ok := manager.(*Object); ok {
		if o.Maker == contextManager {
			return m.attribute(o, "value")
		}
		if method, ok := cmp.Or(m.Field(o, "__aenter__"), m.Field(o, "__enter__")).(*Function); ok {
			return m.call(method, Arguments{})
		}
	}
	return m.Unknown()
}

func (m *Machine) store(f *frame, target syntax.Expr, value Value) {
	var targets []syntax.Expr
	switch t := target.(type) {
	case *syntax.Name:
		m.set(f, t.ID, value)
	case *syntax.Attribute:
		m.setAttribute(m.eval(f, t.Value), t.Attr, value)
	case *syntax.Subscript:
		container, key := unwrap(m.eval(f, t.Value)), m.eval(f, t.Index)
		switch c := container.(type) {
		case *Object:
			m.library.Store(m, c, key, value)
		case *Collection:
			if c.isDict {
				m.put(c, Item{Key: key, Value: value})
			} else {
				m.remove(c, m.Unknown())
				m.open(c, m.At)
			}
		}
	case *syntax.Starred:
		m.store(f, t.Value, m.Unknown())
	case *syntax.Tuple:
		targets = t.Items
	case *syntax.List:
		targets = t.Items
	}
	if len(targets) > 0 {
		for i, part := range m.unpack(value, len(targets)) {
			m.store(f, targets[i], part)
		}
	}
}

func (m *Machine) setAttribute(owner Value, name string, value Value) {
	switch o := unwrap(owner).(type) {
	case *Object:
		m.assign(o.attributes, name, value)
	case *Function:
		m.assign(o.attributes, name, value)
	case *python.Module:
		m.set(m.load(o), name, value)
	case *python.Class:
		if f := m.classes[o]; f != nil {
			m.set(f, name, value)
		}
	}
}

func (m *Machine) update(f *frame, statement *syntax.AugAssign) {
	old, operand := m.eval(f, statement.Target), m.eval(f, statement.Value)
	c, isCollection := unwrap(old).(*Collection)
	if isCollection && !c.isTuple && (statement.Op == "+" || statement.Op == "|") {
		m.extend(c, operand)
		return
	}
	m.store(f, statement.Target, m.binary(old, statement.Op, operand))
}

func (m *Machine) delete(f *frame, targets []syntax.Expr) {
	for _, target := range targets {
		item, isItem := target.(*syntax.Subscript)
		if !isItem {
			m.store(f, target, m.Unknown())
			continue
		}
		if c, ok := unwrap(m.eval(f, item.Value)).(*Collection); ok {
			key := m.eval(f, item.Index)
			if !c.isDict {
				key = cmp.Or(m.item(c, key), Value(m.Unknown()))
			}
			m.remove(c, key)
		}
	}
}

// fork follows the way that a test goes, or both ways. It leaves the conditions under which the code after it runs.
func (m *Machine) fork(test Place, holds python.Certainty, then, otherwise func() exit) exit {
	switch holds {
	case python.Always:
		return then()
	case python.Never:
		return otherwise()
	}
	c, before := newCondition(test), m.when
	var ends [2]exit
	var after [2]When
	for i, way := range []func() exit{then, otherwise} {
		m.when = before.and([]*Condition{c, c.opposite}[i])
		ends[i] = way()
		after[i], _ = m.when.Given(before)
	}
	m.when = before
	switch {
	case m.halted:
	case ends[0] == raised && ends[1] != raised:
		m.survive(c.opposite)
		m.when = before.and(after[1]...)
	case ends[1] == raised && ends[0] != raised:
		m.survive(c)
		m.when = before.and(after[0]...)
	case ends[0] == next && ends[1] == next:
		m.when = before.and(after[0].Or(after[1])...)
	case ends[0] == next:
		m.when = before.and(after[0]...)
	case ends[1] == next:
		m.when = before.and(after[1]...)
	}
	return min(ends[0], ends[1])
}

func (m *Machine) match(f *frame, subject Value, cases []syntax.MatchCase) exit {
	if len(cases) == 0 {
		return next
	}
	holds := m.matches(f, subject, cases[0].Pattern)
	if holds != python.Never && cases[0].Guard != nil {
		holds = min(holds, m.test(f, cases[0].Guard))
	}
	return m.fork(Place{}, holds,
		func() exit { return m.block(f, cases[0].Body) }, func() exit { return m.match(f, subject, cases[1:]) })
}

func (m *Machine) matches(f *frame, subject Value, pattern *syntax.Pattern) (holds python.Certainty) {
	switch pattern.Kind {
	case syntax.MatchValue:
		return m.equal(subject, m.eval(f, pattern.Values[0]))
	case syntax.MatchOr, syntax.MatchAs:
		holds = certain(len(pattern.Patterns) == 0)
		for _, choice := range pattern.Patterns {
			holds = max(holds, m.matches(f, subject, choice))
		}
	case syntax.MatchSequence:
		holds = python.Maybe
		for i, part := range m.unpack(subject, len(pattern.Patterns)) {
			holds = min(holds, m.matches(f, part, pattern.Patterns[i]))
		}
	default:
		holds, subject = python.Maybe, m.Unknown()
		for _, inner := range pattern.Patterns {
			m.matches(f, m.Unknown(), inner)
		}
	}
	if pattern.Name != "" {
		m.set(f, pattern.Name, subject)
	}
	return holds
}

// loop follows a body once for each item, and once more for all that are not known.
func (m *Machine) loop(f *frame, over *Collection, target syntax.Expr, otherwise []syntax.Stmt, body func() exit) exit {
	items := m.Items(over)
	if over.Open != nil {
		repeats := newCondition(*over.Open)
		repeats.isLoop = true
		items = append(items, Item{Value: m.Unknown(), When: When{repeats}})
	}
	before, outerBreaks, returns := m.when, f.breaks, len(f.returns)
	f.breaks = 0
	end := next
	for _, item := range items {
		if end > continued || m.stopped() {
			break
		}
		m.when = before
		if f.breaks > 0 || len(f.returns) > returns {
			m.when = before.and(unstated())
		}
		m.under(item.When, func() {
			m.store(f, target, item.Value)
			end = body()
		})
		if len(item.When) > 0 {
			end = next
		}
	}
	mayBreak := f.breaks > 0
	m.when, f.breaks = before, outerBreaks
	if len(f.returns) > returns {
		m.when = before.and(unstated())
	}
	switch {
	case end == broke:
		return next
	case end > broke:
		return end
	case mayBreak:
		return m.fork(Place{}, python.Maybe, func() exit { return m.block(f, otherwise) }, func() exit { return next })
	}
	return m.block(f, otherwise)
}
