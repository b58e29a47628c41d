package callflow

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Visit is a function that an entry point reaches, with the conditions under which it does.
type Visit struct {
	*Body
	// Entry is the index of the entry point among those given to Reach.
	Entry int
	// Guarded is set if a caller on the way may catch what it raises, and OnLoop if it runs on an event loop.
	Guarded, OnLoop bool
}

// Reach lists the functions that the entry points call, directly or not. A function is listed once for each
// combination of Guarded and OnLoop, under the first entry point that reaches it so.
func (g *Graph) Reach(entries []*python.Function) (visits []Visit) {
	seen := map[Visit]bool{}
	for i, entry := range entries {
		add := func(function *python.Function, guarded, onLoop bool) {
			if function == nil || function != entry && g.outside(function.Scope.Module) {
				return
			}
			visit := Visit{Body: g.Body(function), OnLoop: onLoop || function.Def.Async}
			visit.Guarded = guarded || hasCatchingDecorator(function)
			if !seen[visit] {
				seen[visit] = true
				visit.Entry = i
				visits = append(visits, visit)
			}
		}
		next := len(visits)
		add(entry, false, false)
		for ; next < len(visits); next++ {
			visit := visits[next]
			for _, call := range visit.Calls {
				guarded := visit.Guarded || call.Guarded
				add(call.Target(), guarded, visit.OnLoop && !call.Deferred)
				// A callback runs off the loop, and raises wherever in the caller its result is taken.
				if callback := call.callback(); callback != nil {
					anyGuarded := slices.ContainsFunc(visit.Calls, func(other *Call) bool { return other.Guarded })
					add(callback, guarded || anyGuarded, false)
				}
			}
		}
	}
	return visits
}

// callback returns the function that a call hands to a thread, an executor or functools.partial, or nil.
func (c *Call) callback() *python.Function {
	switch c.lastName() {
	case "to_thread", "run_in_executor", "submit", "map", "partial", "run_sync":
	default:
		return nil
	}
	// The built-in map, and a function of the tree with such a name, start no thread.
	if _, isName := c.Func.(*syntax.Name); isName && (c.Name() == "builtins.map" || c.Name() == "") {
		return nil
	}
	for _, argument := range c.Args[:min(len(c.Args), 2)] {
		if function, ok := c.In.callee(argument).(*python.Function); ok {
			return function
		}
	}
	return nil
}

// hasCatchingDecorator reports whether a decorator that is defined in the tree has an except clause.
func hasCatchingDecorator(function *python.Function) (catches bool) {
	for _, decorator := range function.Def.Decorators {
		if call, ok := decorator.(*syntax.Call); ok {
			decorator = call.Func
		}
		if own, ok := function.Scope.Eval(decorator).(*python.Function); ok {
			syntax.WalkStatements(own.Def.Body, func(statement syntax.Stmt) bool {
				try, isTry := statement.(*syntax.Try)
				catches = catches || isTry && len(try.Handlers) > 0
				return !catches
			})
		}
	}
	return catches
}
