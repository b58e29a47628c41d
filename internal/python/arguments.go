package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// Arguments are the values passed in one call.
type Arguments struct {
	Positional []Value
	Named      Dict
	// Open marks a * or ** whose items are not known.
	Open bool
}

// Arguments evaluates the arguments of a call written in this scope.
func (s *Scope) Arguments(call *syntax.Call) (arguments Arguments) {
	if list, ok := s.list(call.Args).(*List); ok {
		arguments.Positional = list.Items
	} else {
		arguments.Open = true
	}
	for _, keyword := range call.Keywords {
		value := s.Eval(keyword.Value)
		more, isDict := value.(*Dict)
		switch {
		case keyword.Name != "":
			arguments.Named.set(keyword.Name, value)
		case isDict:
			arguments.Named.update(more)
		default:
			arguments.Open = true
		}
	}
	return arguments
}

// Get returns the argument at a position or under a name. With a negative position it looks only by name.
func (a Arguments) Get(position int, name string) (value Value, given bool) {
	if position >= 0 && position < len(a.Positional) {
		return a.Positional[position], true
	}
	return a.Named.Get(name), slices.Contains(a.Named.Keys, Value(name))
}

// Set adds or replaces a named argument.
func (a *Arguments) Set(name string, value Value) { a.Named.set(name, value) }

// BindCall returns the scope inside the function during one call.
func (f *Function) BindCall(arguments Arguments) *Scope {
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
			value = f.extraKeywords(arguments.Named)
		case !given && param.Default == nil:
			continue
		case !given:
			value = f.Scope.Eval(param.Default)
		}
		scope.bindings[param.Name][0].compute = func() Value { return value }
	}
	return scope
}

// extraKeywords gives what **kwargs receives.
func (f *Function) extraKeywords(named Dict) *Dict {
	rest := &Dict{}
	for i, key := range named.Keys {
		if !slices.ContainsFunc(f.Def.Params, func(p *syntax.Param) bool { return p.Name == key }) {
			rest.set(key, named.Values[i])
		}
	}
	return rest
}
