package code

import (
	"slices"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
)

// change is how a statement alters its target.
type change int

const (
	assigns change = iota // the target gets a new value
	grows                 // it keeps what it had, and gets more
	shrinks               // something is taken out of it
)

// write is one alteration of a variable, an attribute or an item.
type write struct {
	change    change
	body      *callflow.Body
	statement syntax.Stmt
	target    syntax.Expr
	// value holds all that goes in. It is nil if nothing does.
	value syntax.Expr
	// conditions are the tests of the if statements around it. InElse is set if the innermost has it under a plain else.
	conditions []syntax.Expr
	inElse     bool
}

// bodyWrites are the writes of one function, without those of the functions in it.
type bodyWrites struct {
	all []write
	// assignments holds those that bind each variable, in order.
	assignments map[string][]write
	// outer names the variables that are declared global or nonlocal.
	outer []string
}

func writesOf(body *callflow.Body) *bodyWrites {
	found := &bodyWrites{assignments: map[string][]write{}}
	found.block(body.Function.Def.Body, write{body: body})
	return found
}

func (b *bodyWrites) block(block []syntax.Stmt, at write) {
	syntax.WalkStatements(block, func(statement syntax.Stmt) bool {
		at.statement = statement
		switch n := statement.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
			return false
		case *syntax.If:
			inner := at
			inner.conditions, inner.inElse = append(slices.Clip(at.conditions), n.Test), false
			b.block(n.Body, inner)
			inner.inElse = true
			b.block(n.Else, inner)
			return false
		case *syntax.Global:
			b.outer = append(b.outer, n.Names...)
		case *syntax.Assign:
			for _, target := range n.Targets {
				b.add(at, assigns, target, n.Value)
			}
		case *syntax.AnnAssign:
			if n.Value != nil {
				b.add(at, assigns, n.Target, n.Value)
			}
		case *syntax.AugAssign:
			b.add(at, grows, n.Target, n.Value)
		case *syntax.Delete:
			for _, target := range n.Targets {
				b.add(at, shrinks, target, nil)
			}
		case *syntax.ExprStmt:
			if call, ok := n.Value.(*syntax.Call); ok && receiver(call) != nil {
				b.methodCall(at, call)
			}
		}
		return true
	})
}

func (b *bodyWrites) add(w write, how change, target, value syntax.Expr) {
	w.change, w.target, w.value = how, target, value
	if name, isName := target.(*syntax.Name); isName && how == assigns && !slices.Contains(b.outer, name.ID) {
		b.assignments[name.ID] = append(b.assignments[name.ID], w)
	} else {
		b.all = append(b.all, w)
	}
}

func (b *bodyWrites) methodCall(at write, call *syntax.Call) {
	container := receiver(call)
	item := func(key syntax.Expr) syntax.Expr { return &syntax.Subscript{Value: container, Index: key} }
	switch syntax.LastName(call.Func) {
	case "pop", "clear", "remove", "discard", "popleft", "popitem":
		b.add(at, shrinks, container, nil)
	case "append", "extend", "add", "insert", "appendleft", "setdefault":
		b.add(at, grows, container, &syntax.Tuple{Items: call.Args})
	case "update":
		for _, keyword := range call.Keywords {
			if keyword.Name == "" {
				b.add(at, grows, container, keyword.Value)
			} else {
				b.add(at, assigns, item(&syntax.Str{Value: keyword.Name}), keyword.Value)
			}
		}
		for _, argument := range call.Args {
			written, isDict := argument.(*syntax.Dict)
			if !isDict || slices.Contains(written.Keys, nil) {
				b.add(at, grows, container, argument)
				continue
			}
			for i, key := range written.Keys {
				b.add(at, assigns, item(key), written.Values[i])
			}
		}
	}
}

// latest returns the last assignment of a variable before one of its uses, or nil.
func (b *bodyWrites) latest(use *syntax.Name) *write {
	for i, w := range slices.Backward(b.assignments[use.ID]) {
		if w.statement.Range().End <= use.Start {
			return &b.assignments[use.ID][i]
		}
	}
	return nil
}

// argumentFor returns what a call passes for a parameter of its target, or nil.
func argumentFor(call *callflow.Call, param *syntax.Param) syntax.Expr {
	position := slices.Index(astutil.OwnParams(call.Target()), param)
	if position >= 0 && param.Kind != syntax.KeywordOnly {
		return call.Argument(position, param.Name)
	}
	return call.Keyword(param.Name)
}
