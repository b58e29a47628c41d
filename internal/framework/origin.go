package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Origin is the def behind a function that is given to a framework.
type Origin struct {
	// Function is nil if the source does not show one. Owner is the class whose instance has it, or nil.
	Function *python.Function
	Owner    *python.Class
	// Wrapped is set if the function may pass through a call on the way, as in logged(f), which can change its
	// signature. Renamed is set if that call is not known to keep its name and docstring.
	Wrapped, Renamed bool
}

// OriginOf follows an expression to the one def that it is or wraps, even through a rebound variable.
func OriginOf(scope *python.Scope, expr syntax.Expr) Origin { return originOf(scope, expr, 0) }

// OriginOfValue is OriginOf for what is already evaluated.
func OriginOfValue(value python.Value) Origin { return originOfValue(value, 0) }

// maxWrappers limits how many wrappers and variables are followed to a def.
const maxWrappers = 8

func originOf(scope *python.Scope, expr syntax.Expr, depth int) Origin {
	value := scope.Eval(expr)
	name, isName := expr.(*syntax.Name)
	if value != nil || !isName {
		return originOfValue(value, depth)
	}
	var origins []Origin
	for _, candidate := range scope.Candidates(name) {
		origins = append(origins, originOfValue(candidate, depth+1))
	}
	return commonOrigin(origins)
}

func originOfValue(value python.Value, depth int) Origin {
	if function, owner := Callable(value); function != nil {
		return Origin{Function: function, Owner: owner}
	}
	opaque, _ := value.(python.Opaque)
	if depth > maxWrappers {
		return Origin{}
	}
	switch n := opaque.Expr.(type) {
	case *syntax.IfExp:
		return commonOrigin([]Origin{originOf(opaque.Scope, n.Body, depth+1), originOf(opaque.Scope, n.Else, depth+1)})
	case *syntax.Call:
		return originOfCall(opaque.Scope, n, depth+1)
	}
	return Origin{}
}

// originOfCall reads wraps(f)(wrapper), and wrap(f, ...).
func originOfCall(scope *python.Scope, call *syntax.Call, depth int) Origin {
	callee := scope.Eval(call.Func)
	if maker, wraps, outer := python.CallOf(callee); python.Is(maker, "functools.wraps") {
		origin := originOf(outer, wraps.Argument(0, "wrapped"), depth)
		origin.Wrapped = true
		return origin
	}
	if python.Is(callee, "typing.cast") {
		return originOf(scope, call.Argument(1, "val"), depth)
	}
	// An instance of a class may be a tool of its own kind, or many.
	if _, isClass := callee.(*python.Class); isClass || len(call.Args) == 0 {
		return Origin{}
	}
	origin := originOf(scope, call.Args[0], depth)
	origin.Wrapped = true
	origin.Renamed = origin.Renamed || !keepsName(decoratorsBehind(scope, call.Func))
	return origin
}

// keepsName reports whether the functions behind a decorator are seen to give back the same name and docstring.
func keepsName(decorators []*python.Function) bool {
	setsName := func(decorator *python.Function) bool {
		return ContainsNode(decorator.Def.Body, func(assign *syntax.Assign) bool {
			return syntax.LastName(assign.Targets[0]) == "__name__"
		})
	}
	returnsItself := func(decorator *python.Function) bool {
		values := ReturnedValues(decorator)
		isOther := func(value python.Value) bool { return !isDecorated(value, decorator) }
		return len(values) > 0 && !slices.ContainsFunc(values, isOther)
	}
	return !slices.ContainsFunc(decorators, setsName) &&
		(slices.ContainsFunc(decorators, usesWraps) || slices.ContainsFunc(decorators, returnsItself))
}

func commonOrigin(origins []Origin) (common Origin) {
	for i, origin := range origins {
		if origin.Function == nil || i > 0 && origin.Function != common.Function {
			return Origin{}
		}
		origin.Wrapped = origin.Wrapped || common.Wrapped
		origin.Renamed = origin.Renamed || common.Renamed
		common = origin
	}
	return common
}
