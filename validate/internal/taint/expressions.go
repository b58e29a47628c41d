package taint

import (
	"maps"

	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
)

// eval gives an expression's value, and records the dangerous calls and the tests in it. The expression may be nil.
func (f *frame) eval(expr syntax.Expr) value {
	switch n := expr.(type) {
	case *syntax.Str:
		return value{text: n.Value}
	case *syntax.Name:
		if v, known := f.variables[n.ID]; known {
			return v
		}
	case *syntax.Attribute:
		return f.attribute(n)
	case *syntax.Subscript:
		container := f.eval(n.Value)
		if _, isSlice := n.Index.(*syntax.Slice); isSlice {
			return value{Unknown, container.reordered().flows}
		}
		f.lookUp(n.Value, f.eval(n.Index))
		return container.item(keyOf(n.Index))
	case *syntax.FString:
		return f.formatted(n)
	case *syntax.BinOp:
		return f.operation(n, n.Left, n.Op, n.Right)
	case *syntax.Call:
		return f.call(n)
	case *syntax.Await:
		return f.eval(n.Value)
	case *syntax.Starred:
		return f.eval(n.Value).item(AnyKey)
	case *syntax.NamedExpr:
		v := f.eval(n.Value)
		f.assign(n.Target, v)
		return v
	case *syntax.BoolOp:
		return either(f.evalAll(n.Values)...)
	case *syntax.IfExp:
		ifTrue, ifFalse := f.test(n.Test)
		return either(f.evalGiven(ifTrue, n.Body), f.evalGiven(ifFalse, n.Else))
	case *syntax.Compare, *syntax.UnaryOp:
		// A truth value that is kept or returned is taken to be acted on.
		ifTrue, ifFalse := f.test(n)
		for _, p := range append(ifTrue, ifFalse...) {
			if p.isMembership {
				f.check(p.value, everyKind)
			}
		}
	case *syntax.List:
		return either(f.evalAll(n.Items)...).heldUnder(AnyKey)
	case *syntax.Set:
		return either(f.evalAll(n.Items)...).heldUnder(AnyKey)
	case *syntax.Tuple:
		return tupleOf(f.evalAll(n.Items))
	case *syntax.Dict:
		items := f.evalAll(n.Values)
		for i, key := range n.Keys {
			if key != nil {
				items[i] = either(items[i].heldUnder(keyOf(key)), f.eval(key).heldUnder(ownKey))
			}
		}
		return either(items...)
	case *syntax.Comprehension:
		return f.comprehension(n)
	case *syntax.Lambda:
		outer := f.variables
		f.variables = maps.Clone(outer)
		for _, param := range n.Params {
			delete(f.variables, param.Name)
		}
		f.eval(n.Body)
		f.variables = outer
	case *syntax.Yield:
		f.eval(n.Value)
	}
	return unknown
}

func (f *frame) evalAll(exprs []syntax.Expr) []value {
	values := make([]value, len(exprs))
	for i, expr := range exprs {
		values[i] = f.eval(expr)
	}
	return values
}

func (f *frame) evalGiven(proofs []proof, expr syntax.Expr) value {
	outer := f.variables
	if len(proofs) > 0 {
		f.variables = f.narrowed(maps.Clone(outer), proofs)
	}
	v := f.eval(expr)
	f.variables = outer
	return v
}

// evalText is eval that also looks up a constant which is defined outside the function.
func (f *frame) evalText(expr syntax.Expr) value {
	v := f.eval(expr)
	_, isItem := expr.(*syntax.Subscript)
	if v.text != Unknown || len(v.flows) > 0 || syntax.LastName(expr) == "" && !isItem {
		return v
	}
	constant := f.body.Scope.EvalDotted(expr)
	if isItem {
		constant = f.body.Scope.Eval(expr)
	}
	if text, ok := constant.(string); ok {
		return value{text: text}
	}
	if f.body.OfSelf(expr) != "" {
		if sources := f.body.Here(expr).Sources(); len(sources) == 1 {
			if literal, ok := sources[0].Expr.(*syntax.Str); ok && literal.Value != "" {
				return value{text: literal.Value}
			}
		}
	}
	return v
}

func keyOf(index syntax.Expr) string {
	switch n := index.(type) {
	case *syntax.Str:
		return n.Value
	case *syntax.Num:
		return n.Text
	}
	return AnyKey
}

func (f *frame) attribute(n *syntax.Attribute) value {
	if name := f.body.OfSelf(n); name != "" {
		if v, known := f.variables["."+name]; known {
			return v
		}
	}
	object := f.eval(n.Value)
	itself := func() value { return object.changed(func(part *flow) bool { return part.under == "" }) }
	switch n.Attr {
	case "parent", "parents", "parts":
		return either(object.item(n.Attr), itself())
	case "hostname", "netloc":
		return either(object.item(n.Attr), itself().safeFor(Path))
	}
	return object.item(n.Attr)
}

func (f *frame) comprehension(n *syntax.Comprehension) value {
	outer := f.variables
	f.variables = maps.Clone(outer)
	for _, clause := range n.Clauses {
		f.assign(clause.Target, f.eval(clause.Iter).item(AnyKey))
		f.evalAll(clause.Ifs)
	}
	item := either(f.eval(n.Key), f.eval(n.Item))
	f.variables = outer
	return item.heldUnder(AnyKey)
}

func (f *frame) operation(whole syntax.Node, left syntax.Expr, op string, right syntax.Expr) value {
	at, first := f.place(whole), f.evalText(left)
	if op == "%" {
		return f.percentFormat(at, first, right)
	}
	second := f.evalText(right)
	switch {
	case op == "|" || op == "+" && (isContainer(first) || isContainer(second)):
		return either(first, second)
	case op == "+":
		return concat(at, first, second)
	case (op == "-" || op == "&") && astutil.HasIdentifier(left, "set"):
		f.check(first, everyKind) // As in set(text) - ALLOWED.
	case op == "/":
		return joinPath(at, first, second)
	}
	return unknown
}

func isContainer(v value) bool { return len(v.flows) > 0 && v.flows[0].under != "" }

func joinPath(at Place, parts ...value) value {
	var pieces []value
	for i, part := range parts {
		if i > 0 {
			pieces = append(pieces, value{text: "/"})
		}
		pieces = append(pieces, part)
	}
	return concat(at, pieces...)
}
