package callflow

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// maxReceiverSteps bounds the search for an object's class, which may be circular.
const maxReceiverSteps = 5

// Callee gives the function, class or outside name that an expression of the body calls, or nil. Beyond what a Call
// resolves, it trusts hints, and follows the toolkit's own functions to the object that they return.
func (b *Body) Callee(expr syntax.Expr) python.Value {
	if callee := b.callee(expr); callee != nil {
		return callee
	}
	method, ok := expr.(*syntax.Attribute)
	if !ok {
		return nil
	}
	switch class := b.classOf(b.Here(method.Value), 0).(type) {
	case python.External:
		return class + "." + python.External(method.Attr)
	case *python.Class:
		value, _ := class.Lookup(method.Attr)
		return value
	}
	return nil
}

// Follows reports whether a function is the toolkit's own code.
func (g *Graph) Follows(function *python.Function) bool { return !g.outside(function.Scope.Module) }

// classOf gives the *python.Class or the outside name that makes an object, or nil.
func (b *Body) classOf(object Origin, steps int) python.Value {
	if steps > maxReceiverSteps || object.Expr == nil {
		return nil
	}
	switch n := object.Expr.(type) {
	case *syntax.Await:
		return b.classOf(Origin{n.Value, object.Scope, object.Body}, steps)
	case *syntax.Call:
		maker := object.Scope.EvalDotted(n.Func)
		if object.Body != nil && object.Body.OfSelf(n.Func) != "" {
			maker = object.Body.callee(n.Func)
		}
		if function, ok := maker.(*python.Function); ok {
			return b.classReturnedBy(function, steps)
		}
		return asClass(maker)
	case *syntax.Name:
		if param, ok := object.Scope.Eval(n).(python.Parameter); ok {
			for _, declared := range param.Function.Def.Params {
				if declared.Name == param.Name {
					return asClass(param.Function.Scope.Eval(declared.Annotation))
				}
			}
		}
	}
	for _, source := range object.Sources() {
		if class := b.classOf(source, steps+1); class != nil {
			return class
		}
	}
	return nil
}

func (b *Body) classReturnedBy(function *python.Function, steps int) python.Value {
	hinted := asClass(function.Scope.Eval(function.Def.Returns))
	if hinted != nil && hinted != python.External("typing.Any") {
		return hinted
	}
	body := b.graph.Body(function)
	for _, statement := range body.Returns {
		if class := b.classOf(body.Here(statement.Value), steps+1); class != nil {
			return class
		}
	}
	return nil
}

func asClass(value python.Value) python.Value {
	switch value.(type) {
	case *python.Class, python.External:
		return value
	}
	return nil
}
