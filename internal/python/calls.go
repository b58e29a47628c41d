package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// Arguments evaluates the arguments of a call written in this scope.
func (s *Scope) Arguments(call *syntax.Call) (arguments Arguments) {
	if list, ok := s.list(call.Args).(*List); ok {
		arguments.Positional = list.Items
	} else {
		arguments.Open = true
	}
	for _, keyword := range call.Keywords {
		value := s.Eval(keyword.Value)
		if keyword.Name != "" {
			arguments.Named.set(keyword.Name, value)
		} else if more, ok := value.(*Dict); ok {
			for i, key := range more.Keys {
				arguments.Named.set(key, more.Values[i])
			}
		} else {
			arguments.Open = true
		}
	}
	return arguments
}

// Get returns the argument at a position or under a name. A negative position is never taken.
func (a Arguments) Get(position int, name string) (value Value, given bool) {
	if position >= 0 && position < len(a.Positional) {
		return a.Positional[position], true
	}
	return a.Named.Get(name), slices.Contains(a.Named.Keys, Value(name))
}

// Set gives a named argument.
func (a *Arguments) Set(name string, value Value) { a.Named.set(name, value) }

// Bind returns the scope inside the function during one call.
func (f *Function) Bind(arguments Arguments) *Scope {
	scope := newScope(f.Scope.Module, f.Scope, f, f.Def.Body)
	for position, param := range f.Def.Params {
		if param.Kind == syntax.KeywordOnly {
			position = -1
		}
		value, given := arguments.Get(position, param.Name)
		switch {
		case arguments.Open && (!given || param.Kind == syntax.VarKeyword || param.Kind == syntax.VarPositional):
			continue
		case param.Kind == syntax.VarPositional:
			value = &List{arguments.Positional[min(position, len(arguments.Positional)):]}
		case param.Kind == syntax.VarKeyword:
			value = f.surplus(arguments.Named)
		case !given && param.Default == nil:
			continue
		case !given:
			value = f.Scope.Eval(param.Default)
		}
		scope.bindings.of(param.Name)[0].compute = func() Value { return value }
	}
	return scope
}

func (f *Function) surplus(named Dict) *Dict {
	rest := &Dict{}
	for i, key := range named.Keys {
		if !slices.ContainsFunc(f.Def.Params, func(p *syntax.Param) bool { return p.Name == key }) {
			rest.set(key, named.Values[i])
		}
	}
	return rest
}

// Truth works out whether a condition holds.
func (s *Scope) Truth(condition syntax.Expr) Certainty {
	switch n := condition.(type) {
	case *syntax.UnaryOp:
		if n.Op == "not" {
			return s.Truth(n.Operand).not()
		}
	case *syntax.BoolOp:
		holds := certain(n.Op == "and")
		for _, operand := range n.Values {
			if n.Op == "and" {
				holds = min(holds, s.Truth(operand))
			} else {
				holds = max(holds, s.Truth(operand))
			}
		}
		return holds
	case *syntax.Compare:
		if len(n.Ops) == 1 {
			return compare(s.Eval(n.Operands[0]), n.Ops[0], s.Eval(n.Operands[1]))
		}
	}
	return truth(s.Eval(condition))
}

func truth(value Value) Certainty {
	switch v := value.(type) {
	case None, bool, string, int64, float64:
		return certain(!slices.Contains([]Value{None{}, false, "", int64(0), 0.0}, v))
	case *List:
		return certain(len(v.Items) > 0)
	case *Dict:
		return certain(len(v.Keys) > 0)
	case *Class, *Function:
		return Always
	}
	return Maybe
}

func compare(left Value, op string, right Value) Certainty {
	_, leftIsText := left.(string)
	_, rightIsText := right.(string)
	if truth(left) == Maybe || right != (None{}) && (!leftIsText || !rightIsText) {
		return Maybe
	}
	switch op {
	case "is", "==":
		return certain(left == right)
	case "is not", "!=":
		return certain(left != right)
	}
	return Maybe
}

// choose folds "a or b" and "a and b".
func (s *Scope) choose(choice *syntax.BoolOp) Value {
	for _, operand := range choice.Values[:len(choice.Values)-1] {
		switch value := s.Eval(operand); truth(value) {
		case Maybe:
			return nil
		case certain(choice.Op == "or"):
			return value
		}
	}
	return s.Eval(choice.Values[len(choice.Values)-1])
}
