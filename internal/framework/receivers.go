package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// IsInstance says whether a value is an instance of one of some classes. It follows hints, subclasses, attributes and
// the functions that return it, and answers Maybe where none of those shows a class.
func IsInstance(value python.Value, classes ...python.External) python.Certainty {
	return isInstance(value, classes, 0)
}

func isInstance(value python.Value, classes []python.External, depth int) python.Certainty {
	isClass := func(class python.Value) bool {
		own, inTree := class.(*python.Class)
		isNamed := func(ancestor python.Value) bool { return python.Is(ancestor, classes...) }
		return isNamed(class) || inTree && slices.ContainsFunc(own.Ancestry(), isNamed)
	}
	answer := func(yes bool) python.Certainty {
		if yes {
			return python.Always
		}
		return python.Never
	}
	if class := ClassOfSelf(value); class != nil {
		return answer(isClass(class))
	}
	var sources []python.Value
	switch v := value.(type) {
	case nil:
	case python.Parameter:
		i := slices.IndexFunc(v.Function.Def.Params, func(param *syntax.Param) bool { return param.Name == v.Name })
		if hints.Refers(v.Function.Scope, v.Function.Def.Params[i].Annotation, isClass) {
			return python.Always
		}
	case python.Opaque:
		switch n := v.Expr.(type) {
		case *syntax.Call:
			callee := v.Scope.Eval(Unsubscripted(n.Func))
			factory, _ := Callable(callee)
			_, isOpaque := callee.(python.Opaque)
			if factory == nil && !isOpaque {
				return answer(isClass(callee))
			}
			if factory != nil && hints.Refers(factory.Scope, factory.Def.Returns, isClass) {
				return python.Always
			}
			if factory != nil {
				sources = ReturnedValues(factory)
			}
		case *syntax.Await:
			sources = []python.Value{v.Scope.Eval(n.Value)}
		case *syntax.IfExp:
			sources = []python.Value{v.Scope.Eval(n.Body), v.Scope.Eval(n.Else)}
		default:
			sources = AssignedToAttribute(v)
		}
	default:
		return python.Never
	}
	if len(sources) == 0 || depth == maxCallers {
		return python.Maybe
	}
	best := python.Never
	for _, source := range sources {
		best = max(best, isInstance(source, classes, depth+1))
	}
	return best
}

// Unsubscripted gives Agent for Agent[Deps], and any other expression as it is.
func Unsubscripted(expr syntax.Expr) syntax.Expr {
	if generic, ok := expr.(*syntax.Subscript); ok {
		return generic.Value
	}
	return expr
}
