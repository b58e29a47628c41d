package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// GoesOn reports whether a handler lets the program continue.
func GoesOn(handler *syntax.Handler) bool {
	switch last := handler.Body[len(handler.Body)-1].(type) {
	case *syntax.Raise:
		return false
	case *syntax.ExprStmt:
		call, isCall := last.Value.(*syntax.Call)
		return !isCall || syntax.LastName(call.Func) != "exit"
	}
	return true
}

// OptionalSetUp lists the assignments of a try that fetch something, such as a key or a client, when the program goes
// on without it if that fails.
func OptionalSetUp(try *syntax.Try) (steps []*syntax.Assign) {
	survives := func(handler *syntax.Handler) bool {
		return GoesOn(handler) && (handler.Type == nil || syntax.LastName(handler.Type) != "KeyboardInterrupt")
	}
	if !slices.ContainsFunc(try.Handlers, survives) {
		return nil
	}
	for _, statement := range try.Body {
		if step, ok := statement.(*syntax.Assign); ok {
			switch step.Value.(type) {
			case *syntax.Call, *syntax.Subscript, *syntax.Await:
				steps = append(steps, step)
			}
		}
	}
	return steps
}
