package taint

import (
	"maps"
	"slices"
	"strconv"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

// frame steps through one function. It takes every branch, and each loop once.
type frame struct {
	analysis  *Analysis
	body      *callflow.Body
	summary   *summary
	variables variables
	// checked holds the tests that have been made so far, on any branch.
	checked map[Source]Kind
	results []value
}

// variables are by name, and an attribute of self is under ".name". They are nil where the code cannot come.
type variables map[string]value

// merged changes and returns one of the two.
func merged(a, b variables) variables {
	if a == nil {
		return b
	}
	for name, v := range b {
		if old, known := a[name]; known {
			v = either(old, v)
		}
		a[name] = v
	}
	return a
}

func (f *frame) place(node syntax.Node) Place { return Place{f.body.Module(), node.Range()} }

func (f *frame) block(statements []syntax.Stmt) {
	for _, statement := range statements {
		if f.variables == nil {
			return
		}
		f.statement(statement)
	}
}

// branch runs a block from a state, which it takes over, and gives the state at its end.
func (f *frame) branch(start variables, statements []syntax.Stmt) variables {
	f.variables = start
	f.block(statements)
	return f.variables
}

func (f *frame) statement(statement syntax.Stmt) {
	switch n := statement.(type) {
	case *syntax.ExprStmt:
		f.eval(n.Value)
	case *syntax.Assign:
		v := f.eval(n.Value)
		for _, target := range n.Targets {
			f.assign(target, v)
		}
	case *syntax.AnnAssign:
		f.assign(n.Target, f.eval(n.Value))
	case *syntax.AugAssign:
		f.assign(n.Target, f.operation(n, n.Target, n.Op, n.Value))
	case *syntax.Return:
		f.results = append(f.results, f.asChecked(f.eval(n.Value)))
		f.variables = nil
	case *syntax.Raise:
		f.variables = nil
	case *syntax.Assert:
		f.eval(n.Test)
	case *syntax.If:
		f.choose(n)
	case *syntax.For:
		f.assign(n.Target, f.eval(n.Iter).item(AnyKey))
		f.loop(n.Body, n.Else)
	case *syntax.While:
		f.eval(n.Test)
		f.loop(n.Body, n.Else)
	case *syntax.With:
		for _, item := range n.Items {
			f.assign(item.Target, f.eval(item.Context))
		}
		f.block(n.Body)
	case *syntax.Try:
		f.try(n)
	case *syntax.Match:
		f.match(n)
	case *syntax.FunctionDef:
		f.closure(n)
	}
}

func (f *frame) choose(n *syntax.If) {
	ifTrue, ifFalse := f.test(n.Test)
	start := f.variables
	taken := f.branch(f.narrowed(maps.Clone(start), ifTrue), n.Body)
	other := f.branch(f.narrowed(start, ifFalse), n.Else)
	if taken == nil || other == nil || skipsRest(n.Body) {
		f.noteValidation(ifTrue, ifFalse)
	}
	if skipsRest(n.Body) && other != nil {
		taken = nil
	}
	f.variables = merged(taken, other)
}

func skipsRest(block []syntax.Stmt) bool {
	last, ok := block[len(block)-1].(*syntax.Simple)
	return ok && last.Keyword == "continue"
}

func (f *frame) loop(body, otherwise []syntax.Stmt) {
	start := f.variables
	f.branch(merged(f.branch(maps.Clone(start), body), start), otherwise)
}

func (f *frame) try(n *syntax.Try) {
	start := f.variables
	end := f.branch(f.branch(maps.Clone(start), n.Body), n.Else)
	for _, handler := range n.Handlers {
		end = merged(end, f.branch(maps.Clone(start), handler.Body))
	}
	if end == nil {
		f.branch(start, n.Finally)
		f.variables = nil
		return
	}
	f.branch(end, n.Finally)
}

func (f *frame) match(n *syntax.Match) {
	subject := f.eval(n.Subject)
	start := f.variables
	var end variables
	isExhaustive := false
	for _, arm := range n.Cases {
		state := maps.Clone(start)
		if arm.Pattern.Kind == syntax.MatchValue || arm.Pattern.Kind == syntax.MatchOr {
			state = f.narrowed(state, []proof{{value: subject}})
		}
		isExhaustive = isExhaustive || arm.Pattern.Kind == syntax.MatchAs && arm.Guard == nil
		end = merged(end, f.branch(state, arm.Body))
	}
	if !isExhaustive {
		end = merged(end, start)
	}
	f.variables = end
}

// closure looks at what an inner function does with the variables around it. Its own parameters are in its summary.
func (f *frame) closure(def *syntax.FunctionDef) {
	function, ok := f.body.Scope.Definition(def).(*python.Function)
	if !ok {
		return
	}
	inner := *f
	inner.body, inner.variables, inner.results = f.analysis.graph.Body(function), maps.Clone(f.variables), nil
	for _, param := range def.Params {
		delete(inner.variables, param.Name)
	}
	inner.block(def.Body)
}

// variableName is "" for an expression that is not a variable.
func (f *frame) variableName(expr syntax.Expr) string {
	if name, ok := expr.(*syntax.Name); ok {
		return name.ID
	}
	if attribute := f.body.OfSelf(expr); attribute != "" {
		return "." + attribute
	}
	return ""
}

func (f *frame) assign(target syntax.Expr, v value) {
	if name := f.variableName(target); name != "" {
		f.variables[name] = v.reordered().through(Step{syntax.LastName(target), f.place(target)})
		return
	}
	var items []syntax.Expr
	switch n := target.(type) {
	case *syntax.Tuple:
		items = n.Items
	case *syntax.List:
		items = n.Items
	case *syntax.Starred:
		f.assign(n.Value, v.heldUnder(AnyKey))
	case *syntax.Subscript:
		f.store(n.Value, keyOf(n.Index), v)
	case *syntax.Attribute:
		f.store(n.Value, n.Attr, v)
	}
	for i, item := range items {
		f.assign(item, v.item(strconv.Itoa(i)))
	}
}

// store puts a value in a container that a variable holds.
func (f *frame) store(container syntax.Expr, key string, v value) {
	name := f.variableName(container)
	if name == "" {
		return
	}
	old := f.eval(container)
	if key != AnyKey {
		// The value that was under the key is gone.
		f.check(old.item(key).changed(func(part *flow) bool { return part.keys != "" && len(v.flows) == 0 }), everyKind)
		old = old.changed(func(part *flow) bool { return part.under != pathOf(key) })
	}
	f.variables[name] = either(old, v.heldUnder(key).through(Step{syntax.LastName(container), f.place(container)}))
}

// attributes gives an object with what the function has put in self so far.
func (f *frame) attributes() value {
	var held []string
	for name, v := range f.variables {
		if name[0] == '.' && len(v.flows) > 0 {
			held = append(held, name)
		}
	}
	slices.Sort(held)
	object := unknown
	for _, name := range held {
		object = either(object, f.variables[name].heldUnder(name[1:]))
	}
	return object
}
