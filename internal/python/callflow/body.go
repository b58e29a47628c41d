// Package callflow works out what a Python function does when it is called: the functions that it reaches, the
// requests that it makes, the environment variables that it reads, and where secrets go.
//
// One walk over a body records its facts in a Body. Everything else in the package reads those.
package callflow

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Graph holds the Body of each function that has been asked about.
type Graph struct {
	// outside picks the modules that are not the toolkit's own code.
	outside func(*python.Module) bool
	bodies  map[*python.Function]*Body
}

// New makes a Graph that does not follow calls into the modules that are outside.
func New(outside func(*python.Module) bool) *Graph {
	return &Graph{outside: outside, bodies: map[*python.Function]*Body{}}
}

// Body holds the facts about one function's code, without that of the functions and classes defined in it.
type Body struct {
	// Function is nil for other code, such as a module's top level. Only this package sees such a Body.
	Function *python.Function
	Scope    *python.Scope
	Calls    []*Call
	Returns  []*syntax.Return
	Raises   []*syntax.Raise
	Yields   bool
	// Stores are the attributes of self that it assigns to.
	Stores []*syntax.Attribute

	graph *Graph
	self  string // the name of a method's first parameter

	// references are its names, its attributes (only the whole of a.b.c) and its definitions, in source order.
	references []syntax.Node
	// lookups are the calls, subscripts and "in" tests, which may read the environment, and the classes, in order.
	lookups     []syntax.Node
	assignments []assignment
	itemWrites  []*syntax.Subscript // the items that it assigns or deletes
	tries       []*syntax.Try
	ors         []*syntax.BoolOp
	lambdas     []syntax.Span
	annotations []syntax.Span // those of variables

	// These are worked out on first use.
	assigned    map[string][]Origin
	leak        *Call
	leakChecked bool
}

type assignment struct{ target, value syntax.Expr }

// Body returns the facts about a function.
func (g *Graph) Body(function *python.Function) *Body {
	if g.bodies[function] == nil {
		b := &Body{Function: function, Scope: function.Body(), graph: g}
		if function.Class() != nil && len(function.Def.Params) > 0 && !function.Decorated("builtins.staticmethod") {
			b.self = function.Def.Params[0].Name
		}
		syntax.WalkAll(function.Def.Body, (&walker{Body: b}).visit)
		g.bodies[function] = b
	}
	return g.bodies[function]
}

// bodyOf returns the facts about code that is not a function's body.
func bodyOf[N syntax.Node](scope *python.Scope, code ...N) *Body {
	b := &Body{Scope: scope}
	syntax.WalkAll(code, (&walker{Body: b}).visit)
	return b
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

// walker fills a Body. It knows what encloses the node that it visits.
type walker struct {
	*Body
	catching []*syntax.Try
	guarded  bool
	lambda   syntax.Span // the latest one
	awaited  syntax.Expr // the operand of the latest await
}

func (w *walker) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Name:
		w.references = append(w.references, n)
	case *syntax.Attribute:
		w.references = append(w.references, n)
		if root := syntax.Root(n); !isName(root) {
			syntax.Walk(root, w.visit)
		}
		return false
	case *syntax.FunctionDef:
		w.references = append(w.references, n)
		return false
	case *syntax.ClassDef:
		w.references = append(w.references, n)
		w.lookups = append(w.lookups, n)
		return false
	case *syntax.Call:
		w.call(n)
	case *syntax.Subscript:
		w.lookups = append(w.lookups, n)
	case *syntax.Compare:
		if len(n.Ops) == 1 && (n.Ops[0] == "in" || n.Ops[0] == "not in") {
			w.lookups = append(w.lookups, n)
		}
	case *syntax.BoolOp:
		if n.Op == "or" {
			w.ors = append(w.ors, n)
		}
	case *syntax.If:
		if python.IsMainGuard(n) {
			syntax.WalkAll(n.Else, w.visit)
			return false
		}
	case *syntax.Try:
		w.try(n)
		return false
	case *syntax.With:
		w.with(n)
		return false
	case *syntax.Await:
		w.awaited = n.Value
	case *syntax.Lambda:
		w.lambda = n.Span
		w.lambdas = append(w.lambdas, n.Span)
	case *syntax.Assign:
		w.noteItemWrites(n.Targets)
		for _, target := range n.Targets {
			w.assign(target, n.Value)
		}
	case *syntax.AnnAssign:
		w.annotations = append(w.annotations, n.Annotation.Range())
		w.assign(n.Target, n.Value)
	case *syntax.AugAssign:
		w.assign(n.Target, n.Value)
	case *syntax.Delete:
		w.noteItemWrites(n.Targets)
	case *syntax.Return:
		w.Returns = append(w.Returns, n)
	case *syntax.Raise:
		w.Raises = append(w.Raises, n)
	case *syntax.Yield:
		w.Yields = true
	}
	return true
}

func isName(expr syntax.Expr) bool {
	_, ok := expr.(*syntax.Name)
	return ok
}

func (w *walker) call(node *syntax.Call) {
	w.lookups = append(w.lookups, node)
	if w.Function == nil {
		return
	}
	deferred := w.lambda.Contains(node.Span)
	w.Calls = append(w.Calls, &Call{
		Call: node, In: w.Body, Tries: w.catching, Deferred: deferred, Awaited: w.awaited == syntax.Expr(node),
		Guarded: w.guarded || deferred, // Whoever is given a lambda may catch what it raises.
	})
}

func (w *walker) try(try *syntax.Try) {
	w.tries = append(w.tries, try)
	inside := *w
	if slices.ContainsFunc(try.Handlers, w.catchesRequestErrors) {
		inside.catching = append(slices.Clip(w.catching), try)
		inside.guarded = true
	}
	syntax.WalkAll(try.Body, inside.visit)
	syntax.WalkAll(try.Handlers, w.visit)
	syntax.WalkAll(try.Else, w.visit)
	syntax.WalkAll(try.Finally, w.visit)
}

// catchesRequestErrors is false for a handler that only raises again, or only catches errors of the code's own logic.
func (w *walker) catchesRequestErrors(handler *syntax.Handler) bool {
	if raise, ok := handler.Body[0].(*syntax.Raise); ok && raise.Exception == nil {
		return false
	}
	caught := []syntax.Expr{handler.Type}
	if several, ok := handler.Type.(*syntax.Tuple); ok {
		caught = several.Items
	}
	return slices.ContainsFunc(caught, func(class syntax.Expr) bool {
		switch w.Scope.DefinedName(class) {
		case "KeyError", "IndexError", "LookupError", "TypeError", "AttributeError", "ValueError", "JSONDecodeError",
			"ImportError", "ZeroDivisionError":
			return false
		}
		return true
	})
}

func (w *walker) with(with *syntax.With) {
	inside := *w
	for _, item := range with.Items {
		syntax.Walk(item.Context, w.visit)
		syntax.Walk(item.Target, w.visit)
		w.assign(item.Target, item.Context)
		// A context manager of the tree's own may swallow errors, as suppress does.
		if call, ok := item.Context.(*syntax.Call); ok {
			manager := w.Scope.Eval(call.Func)
			_, isOwn := manager.(*python.Function)
			inside.guarded = inside.guarded || isOwn || manager == python.External("contextlib.suppress")
		}
	}
	syntax.WalkAll(with.Body, inside.visit)
}

func (w *walker) assign(target, value syntax.Expr) {
	if target == nil || value == nil {
		return
	}
	w.assignments = append(w.assignments, assignment{target, value})
	targets := []syntax.Expr{target}
	if several, ok := target.(*syntax.Tuple); ok {
		targets = several.Items
	}
	for _, item := range targets {
		if w.OfSelf(item) != "" {
			w.Stores = append(w.Stores, item.(*syntax.Attribute))
		}
	}
}

func (w *walker) noteItemWrites(targets []syntax.Expr) {
	for _, target := range targets {
		switch t := target.(type) {
		case *syntax.Tuple:
			w.noteItemWrites(t.Items)
		case *syntax.Subscript:
			w.itemWrites = append(w.itemWrites, t)
		}
	}
}
