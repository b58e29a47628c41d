package interp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// maxLiterals bounds the places that are kept for one string.
const maxLiterals = 16

// eval never returns nil.
func (m *Machine) eval(f *frame, expr syntax.Expr) Value {
	if !m.stopped() {
		if value := m.expression(f, expr); value != nil {
			return value
		}
	}
	return m.Unknown()
}

// evalOr is eval for an expression that may be left out.
func (m *Machine) evalOr(f *frame, expr syntax.Expr, fallback Value) Value {
	if expr == nil {
		return fallback
	}
	return m.eval(f, expr)
}

func (m *Machine) expression(f *frame, expr syntax.Expr) Value {
	switch n := expr.(type) {
	case *syntax.Name:
		if value := m.lookup(f, n.ID); value != python.External("typing.TYPE_CHECKING") {
			return value
		}
		return false
	case *syntax.Attribute:
		return m.attribute(m.eval(f, n.Value), n.Attr)
	case *syntax.Subscript:
		return m.subscript(f, n)
	case *syntax.Call:
		return m.evalCall(f, n, false)
	case *syntax.Await:
		return m.eval(f, n.Value)
	case *syntax.NamedExpr:
		value := m.eval(f, n.Value)
		m.store(f, n.Target, value)
		return value
	case *syntax.Lambda:
		return m.newFunction(f, m.tree.lambda(f.scope, n))
	case *syntax.Yield:
		m.yield(f, n)
		return nil
	case *syntax.List:
		return m.display(f, n.Items, false)
	case *syntax.Tuple:
		tuple := m.display(f, n.Items, false)
		tuple.isTuple = true
		return tuple
	case *syntax.Set:
		return m.display(f, n.Items, true)
	case *syntax.Dict:
		return m.dictDisplay(f, n)
	case *syntax.Comprehension:
		return m.comprehension(f, n)
	case *syntax.BinOp:
		return m.binary(m.eval(f, n.Left), n.Op, m.eval(f, n.Right))
	case *syntax.Compare:
		return m.boolean(m.compare(f, n))
	case *syntax.BoolOp:
		return m.firstOf(f, n.Op, n.Values)
	case *syntax.IfExp:
		return m.choose(Place{f.scope, n.Test}, m.test(f, n.Test),
			func() Value { return m.eval(f, n.Body) }, func() Value { return m.eval(f, n.Else) })
	case *syntax.UnaryOp:
		if n.Op == "not" {
			return m.boolean(not(m.test(f, n.Operand)))
		}
	case *syntax.Str:
		places, here := m.literals[n.Value], Place{f.scope, n}
		if len(places) < maxLiterals && !slices.Contains(places, here) {
			m.literals[n.Value] = append(places, here)
		}
	}
	return f.scope.Module.Fold(expr, func(operand syntax.Expr) Value { return m.eval(f, operand) })
}

func (m *Machine) subscript(f *frame, expr *syntax.Subscript) Value {
	container := m.eval(f, expr.Value)
	switch container.(type) {
	case *python.Class, python.External:
		// As in Server[State]. An Enum and os.environ are looked up in.
		if class, inTree := container.(*python.Class); inTree && !class.IsEnum() || !inTree && isClassName(container) {
			return container
		}
	}
	if bounds, ok := expr.Index.(*syntax.Slice); ok {
		return m.slice(f, container, bounds)
	}
	return m.item(container, m.eval(f, expr.Index))
}

func isClassName(value Value) bool {
	dotted, _ := value.(python.External)
	name := string(dotted[strings.LastIndexByte(string(dotted), '.')+1:])
	return name != strings.ToLower(name) && name != strings.ToUpper(name)
}

func (m *Machine) yield(f *frame, expr *syntax.Yield) {
	value := m.evalOr(f, expr.Value, python.None{})
	switch {
	case f.yielded == nil:
	case f.function.Decorated(contextManager) || f.function.Decorated("contextlib.asynccontextmanager"):
		f.managed = value
	case expr.From:
		m.extend(f.yielded, value)
	default:
		m.put(f.yielded, Item{Value: value})
	}
}

func (m *Machine) display(f *frame, items []syntax.Expr, isSet bool) *Collection {
	list := m.List()
	list.isSet = isSet
	for _, item := range items {
		if starred, ok := item.(*syntax.Starred); ok {
			m.extend(list, m.eval(f, starred.Value))
		} else {
			m.put(list, Item{Value: m.eval(f, item)})
		}
	}
	return list
}

func (m *Machine) dictDisplay(f *frame, display *syntax.Dict) *Collection {
	dict := m.Dict()
	dict.Written = Place{f.scope, display}
	for i, key := range display.Keys {
		if key == nil {
			m.extend(dict, m.eval(f, display.Values[i]))
		} else {
			m.put(dict, Item{Key: m.eval(f, key), Value: m.eval(f, display.Values[i]), KeyAt: Place{f.scope, key}})
		}
	}
	m.noteTable(f, display, dict)
	return dict
}

func (m *Machine) comprehension(outer *frame, expr *syntax.Comprehension) *Collection {
	result := m.collect(expr.Key != nil)
	result.isSet = expr.Bracket == '{' && expr.Key == nil
	f := m.newFrame(outer.scope, outer)
	f.function, f.arguments, f.visit = outer.function, outer.arguments, outer.visit
	var clause func(clauses []syntax.ForClause, tests []syntax.Expr) exit
	clause = func(clauses []syntax.ForClause, tests []syntax.Expr) exit {
		switch {
		case len(tests) > 0:
			m.fork(Place{f.scope, tests[0]}, m.test(f, tests[0]),
				func() exit { return clause(clauses, tests[1:]) }, func() exit { return next })
		case len(clauses) > 0:
			items := m.iterate(m.eval(f, clauses[0].Iter))
			m.loop(f, items, clauses[0].Target, nil, func() exit { return clause(clauses[1:], clauses[0].Ifs) })
		default:
			m.put(result, Item{Key: m.evalOr(f, expr.Key, nil), Value: m.eval(f, expr.Item)})
		}
		return next
	}
	clause(expr.Clauses, nil)
	return result
}

func (m *Machine) binary(left Value, op string, right Value) Value {
	l, isLeft := unwrap(left).(*Collection)
	r, isRight := unwrap(right).(*Collection)
	if (isLeft || isRight) && (op == "+" || op == "|") {
		model := cmp.Or(l, r)
		joined := m.collect(model.isDict)
		joined.isSet = model.isSet
		m.extend(joined, left)
		m.extend(joined, right)
		return joined
	}
	expr := &syntax.BinOp{Left: &syntax.Name{}, Op: op, Right: &syntax.Name{}}
	folded := m.foldWith(expr, map[syntax.Expr]Value{expr.Left: left, expr.Right: right})
	return cmp.Or(folded, Value(m.Unknown()))
}

// foldWith applies Python's own rules to an expression whose operands are worked out. It may return nil.
func (m *Machine) foldWith(expr syntax.Expr, operands map[syntax.Expr]Value) Value {
	switch value := m.At.Scope.Module.Fold(expr, func(e syntax.Expr) Value { return m.constant(operands[e]) }).(type) {
	case *python.List:
		return m.List(value.Items...)
	case *python.Dict, python.Opaque:
		return nil
	default:
		return value
	}
}

// choose gives the value of the way that a test goes, or a merger of both.
func (m *Machine) choose(test Place, holds python.Certainty, then, otherwise func() Value) Value {
	switch holds {
	case python.Always:
		return then()
	case python.Never:
		return otherwise()
	}
	var a, b Value
	c := newCondition(test)
	m.under(When{c}, func() { a = then() })
	m.under(When{c.opposite}, func() { b = otherwise() })
	return m.either(c, a, b)
}

// firstOf gives the value of "a or b" and "a and b".
func (m *Machine) firstOf(f *frame, op string, operands []syntax.Expr) Value {
	first := m.eval(f, operands[0])
	if len(operands) == 1 {
		return first
	}
	test, rest := Place{f.scope, operands[0]}, func() Value { return m.firstOf(f, op, operands[1:]) }
	if op == "or" {
		return m.choose(test, m.truth(first), func() Value { return unwrap(first) }, rest)
	}
	return m.choose(test, m.truth(first), rest, func() Value { return first })
}

// test works out whether a condition holds, which may be known where its value is not.
func (m *Machine) test(f *frame, condition syntax.Expr) python.Certainty {
	junction, ok := condition.(*syntax.BoolOp)
	if !ok {
		return m.truth(m.eval(f, condition))
	}
	decisive := certain(junction.Op == "or")
	holds := not(decisive)
	for _, operand := range junction.Values {
		switch m.test(f, operand) {
		case decisive:
			return decisive
		case python.Maybe:
			holds = python.Maybe
		}
	}
	return holds
}

func (m *Machine) compare(f *frame, expr *syntax.Compare) python.Certainty {
	holds, left := python.Always, m.eval(f, expr.Operands[0])
	for i, op := range expr.Ops {
		right := m.eval(f, expr.Operands[i+1])
		switch op {
		case "==", "is":
			holds = min(holds, m.equal(left, right))
		case "!=", "is not":
			holds = min(holds, not(m.equal(left, right)))
		case "in":
			holds = min(holds, m.contains(right, left))
		case "not in":
			holds = min(holds, not(m.contains(right, left)))
		default:
			holds = min(holds, python.Maybe)
		}
		left = right
	}
	return holds
}

func (m *Machine) contains(container, part Value) python.Certainty {
	text, isText := container.(string)
	if piece, ok := Plain(part).(string); ok && isText {
		return certain(strings.Contains(text, piece))
	}
	_, found := m.find(m.iterate(container), part)
	return found
}
