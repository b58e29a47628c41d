package astutil

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

// Maker is the library call that gave an object.
type Maker struct {
	// Name is dotted, as in "threading.Lock". A call of a method adds to the name of what made its object, as in
	// "concurrent.futures.ThreadPoolExecutor.submit". It is "" if the maker is not known.
	Name string
	// Call is nil if only a hint or a default_factory names the class.
	Call *syntax.Call
}

// maxMakerSteps bounds a search, since variables may be assigned from each other.
const maxMakerSteps = 60

// MakerOf follows an expression through variables, attributes, loops, hints and the toolkit's own functions.
func MakerOf(flow *callflow.Graph, object callflow.Origin) Maker {
	return (&makerSearch{flow: flow}).of(object)
}

type makerSearch struct {
	flow  *callflow.Graph
	steps int
}

func (s *makerSearch) isSpent() bool {
	s.steps++
	return s.steps > maxMakerSteps
}

func beside(o callflow.Origin, expr syntax.Expr) callflow.Origin {
	o.Expr = expr
	return o
}

func (s *makerSearch) of(o callflow.Origin) Maker {
	if s.isSpent() {
		return Maker{}
	}
	switch n := o.Expr.(type) {
	case *syntax.Call:
		return s.ofCall(o, n)
	case *syntax.BinOp:
		if n.Op == "/" { // A path that is joined to another is a path.
			return s.of(beside(o, n.Left))
		}
	case *syntax.BoolOp:
		return s.of(beside(o, n.Values[len(n.Values)-1]))
	case *syntax.Subscript:
		return s.ofItem(beside(o, n.Value), true)
	case *syntax.Name, *syntax.Attribute:
		return s.ofVariable(o)
	}
	return Maker{}
}

func (s *makerSearch) ofCall(o callflow.Origin, call *syntax.Call) Maker {
	callee := o.Scope.EvalDotted(call.Func)
	if callee == nil && o.Body != nil && o.Body.CallAt(call) != nil && o.Body.CallAt(call).Target() != nil {
		callee = o.Body.CallAt(call).Target()
	}
	switch callee := callee.(type) {
	case python.External:
		if !python.Is(callee, "pydantic.Field", "pydantic.PrivateAttr", "dataclasses.field") {
			return Maker{string(callee), call}
		}
		if factory, ok := o.Scope.Eval(call.Keyword("default_factory")).(python.External); ok {
			return Maker{Name: string(factory)}
		}
		if factory, ok := call.Keyword("default_factory").(*syntax.Lambda); ok {
			return s.of(beside(o, factory.Body))
		}
		return s.of(beside(o, call.Argument(0, "default")))
	case *python.Class:
		if ancestry := callee.Ancestry(); callee.Inherits("threading.Thread", "multiprocessing.Process") {
			base, _ := ancestry[len(ancestry)-1].(python.External)
			return Maker{Name: string(base)}
		}
	case *python.Function:
		if callee.Def.Async {
			return Maker{}
		}
		body := s.flow.Body(callee)
		var results []callflow.Origin
		for _, exit := range body.Returns {
			results = append(results, body.Here(exit.Value))
		}
		if made := common(results, s.of); made.Name != "" {
			return made
		}
		return hinted(callee.Scope, callee.Def.Returns)
	}
	if method, ok := call.Func.(*syntax.Attribute); ok {
		if owner := s.of(beside(o, method.Value)); owner.Name != "" {
			return Maker{owner.Name + "." + method.Attr, call}
		}
	}
	return Maker{}
}

func (s *makerSearch) ofVariable(o callflow.Origin) Maker {
	if sources := sourcesOf(s.flow, o); len(sources) > 0 {
		return common(sources, s.of)
	}
	switch n := o.Expr.(type) {
	case *syntax.Attribute:
		if n.Attr == "parent" {
			return s.of(beside(o, n.Value))
		}
	case *syntax.Name:
		if o.Body == nil {
			break
		}
		if over := LoopedOver(o.Body.Function, n); over != nil {
			return s.ofItem(beside(o, over), false)
		}
		if param := Param(o.Body.Function, n.ID); param != nil {
			return hinted(o.Body.Function.Scope, param.Annotation)
		}
	}
	return Maker{}
}

// ofItem gives the maker of what a collection holds. Of a dict, that is the keys or the values.
func (s *makerSearch) ofItem(o callflow.Origin, wantsValues bool) Maker {
	if s.isSpent() {
		return Maker{}
	}
	switch n := o.Expr.(type) {
	case *syntax.Comprehension:
		if n.Key != nil && !wantsValues {
			return s.of(beside(o, n.Key))
		}
		return s.of(beside(o, n.Item))
	case *syntax.List:
		if len(n.Items) > 0 {
			return s.of(beside(o, n.Items[0]))
		}
	case *syntax.Call:
		switch syntax.LastName(n.Func) {
		case "sorted", "list", "reversed":
			return s.ofItem(beside(o, n.Argument(0, "iterable")), false)
		case "glob", "rglob", "iterdir":
			return s.ofCall(o, n)
		}
	case *syntax.Name:
		for i := 0; o.Body != nil && i < len(o.Body.Calls); i++ {
			call := o.Body.Calls[i]
			if CallsMethod(call.Call, "append") && IsName(call.Func.(*syntax.Attribute).Value, n.ID) {
				return s.of(beside(o, call.Argument(0, "object")))
			}
		}
		return common(o.Sources(), func(source callflow.Origin) Maker { return s.ofItem(source, wantsValues) })
	}
	return Maker{}
}

// common gives the maker that all the sources share, apart from a None that stands for "not made yet". Paths count as
// one kind, however they were derived.
func common(sources []callflow.Origin, makerOf func(callflow.Origin) Maker) (shared Maker) {
	for _, source := range sources {
		if source.Expr == nil || IsNone(source.Expr) {
			continue
		}
		made := makerOf(source)
		if made.Name == "" || shared.Name != "" && made.Name != shared.Name && (!made.IsPath() || !shared.IsPath()) {
			return Maker{}
		}
		shared = made
	}
	return shared
}

// IsPath reports whether it is pathlib.
func (m Maker) IsPath() bool { return strings.HasPrefix(m.Name, "pathlib.") }

func hinted(scope *python.Scope, hint syntax.Expr) Maker {
	if generic, ok := hint.(*syntax.Subscript); ok {
		hint = generic.Value
	}
	class, _ := scope.EvalDotted(hint).(python.External)
	return Maker{Name: string(class)}
}

// sourcesOf is Origin.Sources that also knows module.name, and the attributes of an object of the toolkit's own class.
func sourcesOf(flow *callflow.Graph, o callflow.Origin) []callflow.Origin {
	attribute, isAttribute := o.Expr.(*syntax.Attribute)
	if sources := o.Sources(); len(sources) > 0 || !isAttribute {
		// What a variable is made from itself, as in "path = path.resolve()", is of the kind that it had.
		name, isName := o.Expr.(*syntax.Name)
		return slices.DeleteFunc(sources, func(source callflow.Origin) bool {
			call, isCall := source.Expr.(*syntax.Call)
			return isName && isCall && IsName(syntax.Root(call.Func), name.ID) && len(sources) > 1
		})
	}
	if value, ok := o.Scope.EvalDotted(attribute).(python.Opaque); ok {
		return []callflow.Origin{{Expr: value.Expr, Scope: value.Scope}}
	}
	callee, _, _ := python.CallOf(o.Scope.EvalDotted(attribute.Value))
	class, _ := callee.(*python.Class)
	if o.Body != nil && o.Body.OfSelf(attribute) != "" {
		class = o.Body.Function.Class()
	}
	// Each search reads all the methods, which in a huge class would take time that grows with the square of its size.
	const mostMembers = 200
	if class == nil || len(class.Def.Body) > mostMembers {
		return nil
	}
	var sources []callflow.Origin
	for _, method := range Methods([]*python.Class{class}) {
		body := flow.Body(method)
		if i := slices.IndexFunc(body.Stores, func(a *syntax.Attribute) bool { return a.Attr == attribute.Attr }); i >= 0 {
			sources = append(sources, body.Here(body.Stores[i]).Sources()...)
		}
	}
	return sources
}

// LoopedOver returns what the for statement or comprehension that binds a variable runs over, or nil.
func LoopedOver(function *python.Function, variable *syntax.Name) (over syntax.Expr) {
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		if !node.Range().Contains(variable.Span) {
			return false
		}
		note := func(target, iterable syntax.Expr) {
			if UsesName(target, variable.ID) && !iterable.Range().Contains(variable.Span) {
				over = iterable
			}
		}
		switch n := node.(type) {
		case *syntax.For:
			note(n.Target, n.Iter)
		case *syntax.Comprehension:
			for _, clause := range n.Clauses {
				note(clause.Target, clause.Iter)
			}
		}
		return true
	})
	return over
}
