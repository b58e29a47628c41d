package hints

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// maxReferralDepth is enough for any hint that names something to inject.
const maxReferralDepth = 6

// Refers reports whether a hint names something that passes a test: alone, in a union, with arguments, or as an extra
// of Annotated.
func Refers(scope *python.Scope, hint syntax.Expr, accept func(python.Value) bool) bool {
	return hint != nil && refers(scope, scope.Eval(hint), accept, maxReferralDepth, false)
}

func refers(scope *python.Scope, hint python.Value, accept func(python.Value) bool, depth int, inItems bool) bool {
	hint = unquote(scope, hint)
	opaque, unfolded := hint.(python.Opaque)
	if !unfolded || depth == 0 {
		return accept(hint)
	}
	within := func(part python.Value) bool { return refers(opaque.Scope, part, accept, depth-1, inItems) }
	switch n := opaque.Expr.(type) {
	case *syntax.BinOp:
		return within(opaque.Scope.Eval(n.Left)) || within(opaque.Scope.Eval(n.Right))
	case *syntax.Call:
		return accept(opaque.Scope.Eval(n.Func))
	case *syntax.Subscript:
		name, args := Generic(scope, hint)
		switch {
		case name == "Optional", name == "Union", inItems && named(name).Kind == Array:
			return slices.ContainsFunc(args, within)
		case name == "Annotated" && len(args) > 0:
			return within(args[0]) || slices.ContainsFunc(args[1:], func(extra python.Value) bool {
				_, isText := extra.(string)
				return !isText && within(extra)
			})
		}
		return accept(opaque.Scope.Eval(n.Value))
	}
	return false
}

// Holds is Refers for the value of a hint, and also looks at the items of a list or a tuple.
func Holds(scope *python.Scope, hint python.Value, accept func(python.Value) bool) bool {
	return refers(scope, hint, accept, maxReferralDepth, true)
}
