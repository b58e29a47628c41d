// Package callflow follows what a call of a Python function does: the functions that it reaches,
// the requests that it makes, and where secrets go.
package callflow

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Graph remembers each function's body.
type Graph struct {
	// outside marks the modules that are not the toolkit's own code.
	outside func(*python.Module) bool
	bodies  map[*python.Function]*Body
	leaks   map[*Body]*Call
}

// New makes a Graph that does not enter the modules that are outside.
func New(outside func(*python.Module) bool) *Graph {
	return &Graph{outside: outside, bodies: map[*python.Function]*Body{}, leaks: map[*Body]*Call{}}
}

// Body is what a function does itself. The functions defined in it have their own.
type Body struct {
	Function *python.Function
	Scope    *python.Scope
	Calls    []*Call
	Returns  []*syntax.Return
	Raises   []*syntax.Raise
	Yields   bool
	// Stores are the assignments to attributes of self.
	Stores []*syntax.Attribute

	graph *Graph
	// assigned holds all that is put in each variable, or in an item of it. An attribute of self is under ".name".
	assigned map[string][]syntax.Expr
	self     string
}

// Call is one call in a body.
type Call struct {
	*syntax.Call
	In *Body
	// Tries are the try statements that can catch what it raises, outermost first.
	Tries []*syntax.Try
	// Guarded is set if they, or a context manager, may do so. Deferred marks a call in a lambda.
	Guarded, Deferred bool
	Awaited           bool

	resolved bool
	name     string
	target   *python.Function
}

// Body reads a function.
func (g *Graph) Body(function *python.Function) *Body {
	if g.bodies[function] == nil {
		b := &Body{Function: function, Scope: function.Body(), graph: g, assigned: map[string][]syntax.Expr{}}
		if function.Class() != nil && len(function.Def.Params) > 0 && !function.Decorated("builtins.staticmethod") {
			b.self = function.Def.Params[0].Name
		}
		g.bodies[function] = b
		b.read(function.Def.Body, Call{In: b})
	}
	return g.bodies[function]
}

func (b *Body) read(block []syntax.Stmt, context Call) {
	var lambda syntax.Span
	var awaited syntax.Expr
	var visit func(node syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
			return false
		case *syntax.Try:
			inner := context
			if slices.ContainsFunc(n.Handlers, handlesOutsideErrors) {
				inner.Tries, inner.Guarded = append(slices.Clip(inner.Tries), n), true
			}
			b.read(n.Body, inner)
			for _, handler := range n.Handlers {
				b.read(handler.Body, context)
			}
			b.read(slices.Concat(n.Else, n.Finally), context)
			return false
		case *syntax.With:
			inner := context
			for _, item := range n.Items {
				syntax.Walk(item.Context, visit)
				b.assign(item.Target, item.Context)
				inner.Guarded = inner.Guarded || b.mayCatch(item.Context)
			}
			b.read(n.Body, inner)
			return false
		case *syntax.Await:
			awaited = n.Value
		case *syntax.Lambda:
			lambda = n.Span
		case *syntax.Call:
			call := context
			call.Call, call.Deferred, call.Awaited = n, lambda.Contains(n.Span), awaited == syntax.Expr(n)
			call.Guarded = call.Guarded || call.Deferred // Whoever is given a lambda may well catch for it.
			b.Calls = append(b.Calls, &call)
		case *syntax.Assign:
			for _, target := range n.Targets {
				b.assign(target, n.Value)
			}
		case *syntax.AnnAssign:
			b.assign(n.Target, n.Value)
		case *syntax.AugAssign:
			b.assign(n.Target, n.Value)
		case *syntax.Return:
			b.Returns = append(b.Returns, n)
		case *syntax.Raise:
			b.Raises = append(b.Raises, n)
		case *syntax.Yield:
			b.Yields = true
		}
		return true
	}
	syntax.WalkAll(block, visit)
}

// ownErrors are those that no request raises.
var ownErrors = strings.Fields(
	"KeyError IndexError LookupError TypeError AttributeError ValueError JSONDecodeError ImportError ZeroDivisionError")

func handlesOutsideErrors(handler *syntax.Handler) bool {
	if raise, ok := handler.Body[0].(*syntax.Raise); ok && raise.Exception == nil {
		return false
	}
	caught := []syntax.Expr{handler.Type}
	if several, ok := handler.Type.(*syntax.Tuple); ok {
		caught = several.Items
	}
	return slices.ContainsFunc(caught,
		func(class syntax.Expr) bool { return !slices.Contains(ownErrors, syntax.LastName(class)) })
}

func (b *Body) mayCatch(manager syntax.Expr) bool {
	call, ok := manager.(*syntax.Call)
	if !ok {
		return false
	}
	callee := b.Scope.Eval(call.Func)
	_, own := callee.(*python.Function)
	return own || callee == python.External("contextlib.suppress")
}

func (b *Body) assign(target, value syntax.Expr) {
	if value == nil {
		return
	}
	if several, ok := target.(*syntax.Tuple); ok {
		for _, item := range several.Items {
			if b.OfSelf(item) != "" {
				b.Stores = append(b.Stores, item.(*syntax.Attribute))
			}
		}
	} else if item, ok := target.(*syntax.Subscript); ok {
		// The item joins the container as if it had been written in it.
		target, value = item.Value, &syntax.Dict{Keys: []syntax.Expr{item.Index}, Values: []syntax.Expr{value}}
	} else if b.OfSelf(target) != "" {
		b.Stores = append(b.Stores, target.(*syntax.Attribute))
	}
	if name, ok := target.(*syntax.Name); ok {
		b.assigned[name.ID] = append(b.assigned[name.ID], value)
	} else if attribute := b.OfSelf(target); attribute != "" {
		b.assigned["."+attribute] = append(b.assigned["."+attribute], value)
	}
}

// OfSelf gives the name in self.name, or "" for any other expression.
func (b *Body) OfSelf(expr syntax.Node) string {
	if attribute, ok := expr.(*syntax.Attribute); ok {
		if owner, ok := attribute.Value.(*syntax.Name); ok && owner.ID == b.self {
			return attribute.Attr
		}
	}
	return ""
}

// Module is the file that the function is in.
func (b *Body) Module() *python.Module { return b.Scope.Module }

// Origin is an expression that a variable may hold, with the body in which it is written. That is nil outside any.
type Origin struct {
	Expr  syntax.Expr
	Scope *python.Scope
	Body  *Body
}

// Here is the origin of an expression that is written in the body.
func (b *Body) Here(expr syntax.Expr) Origin { return Origin{expr, b.Scope, b} }

// Sources lists what may have been assigned to a variable, or to an attribute of self. It is nil for any other
// expression.
func (o Origin) Sources() (sources []Origin) {
	name, isName := o.Expr.(*syntax.Name)
	if o.Body != nil && isName {
		for _, value := range o.Body.assigned[name.ID] {
			sources = append(sources, o.Body.Here(value))
		}
	} else if o.Body != nil && o.Body.OfSelf(o.Expr) != "" {
		return o.Body.attributeSources(o.Body.OfSelf(o.Expr))
	}
	if sources == nil && isName {
		if outer, ok := o.Scope.Eval(name).(python.Opaque); ok {
			return []Origin{{outer.Expr, outer.Scope, nil}}
		}
	}
	return sources
}

func (b *Body) attributeSources(name string) (sources []Origin) {
	bodies := []*Body{b}
	for _, constructor := range []string{"__init__", "model_post_init"} {
		found, _ := b.Function.Class().Lookup(constructor)
		if method, ok := found.(*python.Function); ok && method != b.Function {
			bodies = append(bodies, b.graph.Body(method))
		}
	}
	for _, body := range bodies {
		for _, value := range body.assigned["."+name] {
			sources = append(sources, body.Here(value))
		}
	}
	value, _ := b.Function.Class().Lookup(name)
	if declared, ok := value.(python.Opaque); ok {
		sources = append(sources, Origin{declared.Expr, declared.Scope, nil})
	}
	return sources
}
