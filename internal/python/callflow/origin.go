package callflow

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Origin is an expression with the place where it is written. Body is nil outside a function.
type Origin struct {
	Expr  syntax.Expr
	Scope *python.Scope
	Body  *Body
}

// Here gives the Origin of an expression that is written in the body.
func (b *Body) Here(expr syntax.Expr) Origin { return Origin{expr, b.Scope, b} }

// Sources lists what may have been assigned to a variable or to an attribute of self. Other expressions have none.
func (o Origin) Sources() (sources []Origin) {
	name, isName := o.Expr.(*syntax.Name)
	switch {
	case o.Body != nil && o.Body.OfSelf(o.Expr) != "":
		return o.Body.attributeSources(o.Body.OfSelf(o.Expr))
	case !isName:
		return nil
	case o.Body != nil:
		sources = o.Body.assignedTo(name.ID)
	}
	if sources != nil {
		return sources
	}
	return declaredAs(o.Scope.Eval(name))
}

// attributeSources looks in the body itself, in the constructors, and in the class.
func (b *Body) attributeSources(name string) []Origin {
	sources := b.assignedTo("." + name)
	for _, constructor := range []string{"__init__", "model_post_init"} {
		found, _ := b.Function.Class().Lookup(constructor)
		if method, ok := found.(*python.Function); ok && method != b.Function {
			sources = append(sources, b.graph.Body(method).assignedTo("."+name)...)
		}
	}
	value, _ := b.Function.Class().Lookup(name)
	return append(sources, declaredAs(value)...)
}

func declaredAs(value python.Value) []Origin {
	if opaque, ok := value.(python.Opaque); ok {
		return []Origin{{opaque.Expr, opaque.Scope, nil}}
	}
	return nil
}

// assignedTo lists what the body puts in a variable or in an item of it. An attribute of self is under ".name".
func (b *Body) assignedTo(variable string) []Origin {
	if b.assigned == nil && len(b.assignments) > 0 {
		b.assigned = map[string][]Origin{}
		for _, a := range b.assignments {
			if item, ok := a.target.(*syntax.Subscript); ok {
				// d[k] = v counts as d = {k: v}.
				a = assignment{item.Value, &syntax.Dict{Keys: []syntax.Expr{item.Index}, Values: []syntax.Expr{a.value}}}
			}
			key := "." + b.OfSelf(a.target)
			if name, ok := a.target.(*syntax.Name); ok {
				key = name.ID
			}
			b.assigned[key] = append(b.assigned[key], b.Here(a.value))
		}
	}
	return slices.Clone(b.assigned[variable])
}
