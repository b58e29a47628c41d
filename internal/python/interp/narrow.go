package interp

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

const (
	// maxTraceSteps bounds the work for one name.
	maxTraceSteps = 20_000
	// maxAside is how many calls a trace goes on from code that has the name. Callflow finds what lies beyond.
	maxAside = 4
)

// trace records what one call of a handler runs.
type trace struct {
	name string
	// carriers are the arguments of the handler that hold the name.
	carriers []Value
	visits   map[visitKey]*visit
	// order lists the visits as they began.
	order []*visit
	// undo takes back its changes to what is older than beganAt. Saved marks the collections that it covers.
	undo    []func()
	beganAt int
	saved   map[*Collection]bool
	isCut   bool
}

// visitKey tells apart the wrappers that one decorator makes.
type visitKey struct {
	def   *syntax.FunctionDef
	outer *frame
}

// visit is what a trace saw of one function.
type visit struct {
	function *python.Function
	// knowsName is set if it was given the name, or a part of it. Only then are its other branches left out.
	knowsName bool
	// isPartial is set for a context manager, whose clean-up is not followed.
	isPartial bool
	reached   map[syntax.Stmt]bool
	// callees has nil for an expression that was more than one function.
	callees map[syntax.Expr]*visit
	// tables holds, for each dict of handlers that it writes out, the key of the name.
	tables   map[*syntax.Dict]syntax.Node
	narrowed *python.Function
}

func (m *Machine) onUndo(undo func()) {
	if m.trace != nil {
		m.trace.undo = append(m.trace.undo, undo)
	}
}

func (t *trace) visitOf(function *Function) *visit {
	key := visitKey{function.Def, function.outer}
	if t.visits[key] == nil {
		t.visits[key] = &visit{
			function: function.Function, reached: map[syntax.Stmt]bool{}, callees: map[syntax.Expr]*visit{},
			tables: map[*syntax.Dict]syntax.Node{},
		}
		t.order = append(t.order, t.visits[key])
	}
	return t.visits[key]
}

func (t *trace) enter(function *Function, arguments []Value) *visit {
	v := t.visitOf(function)
	v.knowsName = v.knowsName || t.givesName(function, arguments)
	return v
}

// isAside reports whether a trace passes over a call, as one that is too far from the code that looks at the name.
func (m *Machine) isAside(function *Function, arguments []Value) bool {
	if m.trace == nil || len(m.stack) == 0 || m.trace.givesName(function, arguments) {
		return false
	}
	near := m.stack[max(len(m.stack)-maxAside, 0):]
	isHalfSpent := m.steps > maxSteps-maxTraceSteps/2
	return isHalfSpent || !slices.ContainsFunc(near, func(f *frame) bool { return f.visit.knowsName })
}

func (t *trace) givesName(function *Function, arguments []Value) bool {
	holdsName := func(value Value) bool {
		text, _ := Plain(value).(string)
		return text == t.name || len(text) > 1 && strings.Contains(t.name, text) || slices.Contains(t.carriers, value)
	}
	outer := function.outer.visit
	return slices.ContainsFunc(arguments, holdsName) || outer != nil && outer.knowsName
}

func (t *trace) link(from *visit, written syntax.Expr, function *Function) {
	if t == nil {
		return
	}
	callee := t.visitOf(function)
	if old, seen := from.callees[written]; seen && old != callee {
		callee = nil
	}
	from.callees[written] = callee
}

func (v *visit) isNarrowed() bool { return v.knowsName && len(v.reached) > 0 && !v.isPartial }

func (v *visit) reach(statement syntax.Stmt) {
	if v != nil {
		v.reached[statement] = true
	}
}

// noteTable recognises a dict of handlers, one of which is under the name.
func (m *Machine) noteTable(f *frame, display *syntax.Dict, dict *Collection) {
	if m.trace == nil || f.visit == nil {
		return
	}
	if i := m.index(dict, m.trace.name); i >= 0 {
		if _, isHandler := dict.items[i].Value.(*Function); isHandler {
			f.visit.tables[display] = dict.items[i].KeyAt.Node
		}
	}
}

// Narrow follows a handler once for each name, and gives for each a copy of it with only the code that the name leads
// to. The arguments hold the name itself, or a Record that has it.
func (m *Machine) Narrow(handler *Function, names []string, arguments func(name string) Arguments) []*python.Function {
	traces := make([]*trace, len(names))
	// choices holds the functions that each call goes to, for any name.
	choices := map[syntax.Expr][]*python.Function{}
	for i, name := range names {
		traces[i] = m.follow(handler, name, arguments(name))
		for _, v := range traces[i].order {
			for written, callee := range v.callees {
				if callee != nil && !slices.Contains(choices[written], callee.function) {
					choices[written] = append(choices[written], callee.function)
				}
			}
		}
	}
	entries := make([]*python.Function, len(names))
	for i, t := range traces {
		entries[i] = t.narrow(t.order[0])
		entries[i].Narrowing.Avoids = t.avoided(choices)
	}
	return entries
}

// follow traces one call, and then takes back what it changed.
func (m *Machine) follow(handler *Function, name string, arguments Arguments) *trace {
	t := &trace{name: name, visits: map[visitKey]*visit{}, beganAt: m.clock, saved: map[*Collection]bool{}}
	for _, value := range arguments.Positional {
		for o, ok := value.(*Object); ok && o.isRecord; o, ok = m.Field(o, "params").(*Object) {
			t.carriers = append(t.carriers, o)
		}
	}
	t.visitOf(handler).knowsName = true
	wasExhausted := m.Exhausted
	m.do(func() {
		m.trace, m.steps = t, maxSteps-maxTraceSteps
		m.call(handler, arguments)
		m.trace, t.isCut = nil, m.stopped()
	})
	m.Exhausted = wasExhausted
	for _, undo := range slices.Backward(t.undo) {
		undo()
	}
	return t
}

// avoided lists the functions that the trace has narrowed copies of, and those that other names go to in its place.
func (t *trace) avoided(choices map[syntax.Expr][]*python.Function) (functions []*python.Function) {
	if t.isCut {
		return nil
	}
	isVisited := map[*python.Function]bool{}
	for _, v := range t.order {
		isVisited[v.function] = true
	}
	for _, v := range t.order {
		if v.narrowed != nil && v.isNarrowed() {
			functions = append(functions, v.function)
		}
		for written, callee := range v.callees {
			for _, other := range choices[written] {
				if callee != nil && !isVisited[other] {
					functions = append(functions, other)
				}
			}
		}
	}
	return functions
}

func (t *trace) narrow(v *visit) *python.Function {
	if v.narrowed != nil {
		return v.narrowed
	}
	def, callees := *v.function.Def, map[syntax.Expr]*python.Function{}
	if v.isNarrowed() && !t.isCut {
		def.Body = v.block(def.Body)
	}
	v.narrowed = &python.Function{Def: &def, Scope: v.function.Scope, Narrowing: &python.Narrowing{Callees: callees}}
	for written, callee := range v.callees {
		if callee != nil {
			callees[written] = t.narrow(callee)
		}
	}
	return v.narrowed
}

// block copies the statements that were reached. Like any block, the copy is not empty.
func (v *visit) block(body []syntax.Stmt) []syntax.Stmt {
	if kept := v.kept(body); len(kept) > 0 {
		return kept
	}
	pass := &syntax.Simple{Keyword: "pass"}
	pass.Span = syntax.Span{Start: body[0].Range().Start, End: body[0].Range().Start}
	return []syntax.Stmt{pass}
}

func (v *visit) kept(body []syntax.Stmt) (kept []syntax.Stmt) {
	for _, statement := range body {
		if v.reached[statement] {
			kept = append(kept, v.statement(statement)...)
		}
	}
	return kept
}

func (v *visit) statement(statement syntax.Stmt) []syntax.Stmt {
	switch n := statement.(type) {
	case *syntax.If:
		if !v.reached[n.Body[0]] && !v.hasEffect(n.Test) {
			return v.kept(n.Else)
		}
		c := *n
		c.Body, c.Else = v.block(n.Body), v.kept(n.Else)
		statement = &c
	case *syntax.Match:
		c := *n
		c.Cases = nil
		for _, arm := range n.Cases {
			if v.reached[arm.Body[0]] {
				arm.Body = v.block(arm.Body)
				c.Cases = append(c.Cases, arm)
			}
		}
		statement = &c
	case *syntax.For:
		c := *n
		c.Body, c.Else = v.block(n.Body), v.kept(n.Else)
		statement = &c
	case *syntax.While:
		c := *n
		c.Body, c.Else = v.block(n.Body), v.kept(n.Else)
		statement = &c
	case *syntax.With:
		c := *n
		c.Body = v.block(n.Body)
		statement = &c
	case *syntax.Try:
		c := *n
		c.Body, c.Else = v.block(n.Body), v.kept(n.Else)
		statement = &c
	case *syntax.Assign:
		c := *n
		c.Value = v.table(n.Value)
		statement = &c
	case *syntax.AnnAssign:
		c := *n
		c.Value = v.table(n.Value)
		statement = &c
	}
	return []syntax.Stmt{statement}
}

// hasEffect reports whether a test assigns a variable or calls a function of the tree.
func (v *visit) hasEffect(test syntax.Expr) (has bool) {
	syntax.Walk(test, func(node syntax.Node) bool {
		_, assigns := node.(*syntax.NamedExpr)
		call, isCall := node.(*syntax.Call)
		has = has || assigns || isCall && v.callees[call.Func] != nil
		return !has
	})
	return has
}

// table leaves the other names' entries out of a dict of handlers.
func (v *visit) table(expr syntax.Expr) syntax.Expr {
	display, _ := expr.(*syntax.Dict)
	for i := 0; v.tables[display] != nil && i < len(display.Keys); i++ {
		if display.Keys[i] == v.tables[display] {
			c := *display
			c.Keys, c.Values = display.Keys[i:i+1], display.Values[i:i+1]
			return &c
		}
	}
	return expr
}
