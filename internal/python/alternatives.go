package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// Candidates lists what a name may hold where it is used, for one that Eval cannot settle. An unknown value is nil.
func (s *Scope) Candidates(name *syntax.Name) (values []Value) {
	at := name.Start
	for scope := s; scope != nil; scope = scope.parent {
		before := slices.DeleteFunc(slices.Clone(scope.bindings[name.ID]), func(b *binding) bool { return b.at > at })
		for _, b := range reachingBindings(nil, before, at) {
			values = append(values, scope.valueOf(b))
		}
		if len(values) > 0 {
			return values
		}
		if _, inFunction := scope.owner.(*Function); inFunction {
			at = endOfScope
		}
	}
	return nil
}

// Rounds gives the scope inside each round of "for target in over: body". If the items are not known, it gives one
// scope in which the target is not known either.
func (s *Scope) Rounds(target, over syntax.Expr, body []syntax.Stmt) (rounds []*Scope) {
	items := []Value{nil}
	// A list that is written empty is filled somewhere else.
	if list, known := s.itemsOf(over).(*List); known && len(list.Items) > 0 {
		items = list.Items
	}
	for _, item := range items {
		variables := newScope(s.Module, s, nil, nil)
		variables.unpack(target, item)
		rounds = append(rounds, newScope(s.Module, variables, nil, body))
	}
	return rounds
}

// itemsOf is iterate, and also knows a dict's items() and values().
func (s *Scope) itemsOf(expr syntax.Expr) Value {
	_, method := methodCall(expr)
	if method == nil {
		return iterate(s.Eval(expr))
	}
	dict, isDict := s.Eval(method.Value).(*Dict)
	switch {
	case isDict && method.Attr == "values":
		return &List{dict.Values}
	case isDict && method.Attr == "items":
		pairs := &List{}
		for i, key := range dict.Keys {
			pairs.Items = append(pairs.Items, &List{[]Value{key, dict.Values[i]}})
		}
		return pairs
	}
	return iterate(s.Eval(expr))
}

// unpack binds the names in a loop's target to the parts of a value.
func (s *Scope) unpack(target syntax.Expr, value Value) {
	tuple, isTuple := target.(*syntax.Tuple)
	parts, isList := value.(*List)
	if name, ok := target.(*syntax.Name); ok {
		s.bind(name.ID, placement{}, 0, func() Value { return value })
	} else if isTuple && isList && len(tuple.Items) == len(parts.Items) {
		for i, item := range tuple.Items {
			s.unpack(item, parts.Items[i])
		}
	} else {
		s.bindTarget(target, nil, placement{}, 0)
	}
}
