package callflow

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Name is the dotted name of what is called, if that is outside the tree. A method of an object
// whose class is known counts, as in "requests.Session.get".
func (c *Call) Name() string { return c.resolve().name }

// Target is the function of the tree that is called, or nil.
func (c *Call) Target() *python.Function { return c.resolve().target }

func (c *Call) resolve() *Call {
	if !c.resolved {
		c.resolved = true
		switch callee := c.In.callee(c.Func).(type) {
		case python.External:
			c.name = string(callee)
		case *python.Function:
			c.target = callee
		}
	}
	return c
}

func (b *Body) callee(expr syntax.Expr) python.Value {
	method, isMethod := expr.(*syntax.Attribute)
	if !isMethod {
		if _, isName := expr.(*syntax.Name); isName {
			return b.Scope.Eval(expr)
		}
		return nil
	}
	if b.OfSelf(method) != "" {
		value, _ := b.Function.Class().Lookup(method.Attr)
		return value
	}
	receiver := b.Here(method.Value)
	if isDotted(method.Value) && b.OfSelf(method.Value) == "" {
		switch value := b.Scope.Eval(method).(type) {
		case python.External, *python.Function:
			return value
		}
	}
	for _, origin := range append(receiver.Sources(), receiver) {
		if made, ok := origin.Expr.(*syntax.Call); ok && isDotted(made.Func) {
			switch class := origin.Scope.Eval(made.Func).(type) {
			case python.External:
				return class + "." + python.External(method.Attr)
			case *python.Class:
				value, _ := class.Lookup(method.Attr)
				return value
			}
		}
	}
	return nil
}

func isDotted(expr syntax.Expr) bool {
	for range 8 {
		attribute, ok := expr.(*syntax.Attribute)
		if !ok {
			break
		}
		expr = attribute.Value
	}
	_, ok := expr.(*syntax.Name)
	return ok
}

var (
	clients = []string{"requests", "requests.Session", "requests.session", "httpx", "httpx.Client",
		"httpx.AsyncClient", "aiohttp", "aiohttp.ClientSession"}
	httpMethods = []string{"get", "post", "put", "patch", "delete", "head", "options", "request", "stream"}
)

// Client names the HTTP client that makes a request, as in "requests.Session" or "urllib". It is "" for any other call.
func (c *Call) Client() string {
	method, ok := c.Func.(*syntax.Attribute)
	if ok && method.Attr != "urlopen" && !slices.Contains(httpMethods, method.Attr) {
		return ""
	}
	if c.Name() == "urllib.request.urlopen" {
		return "urllib"
	}
	dot := strings.LastIndexByte(c.Name(), '.')
	if dot >= 0 && slices.Contains(clients, c.name[:dot]) && slices.Contains(httpMethods, c.name[dot+1:]) {
		return c.name[:dot]
	}
	return ""
}

// CallAt returns the call that an expression of the body is, awaited or not, or nil.
func (b *Body) CallAt(expr syntax.Expr) *Call {
	if awaited, ok := expr.(*syntax.Await); ok {
		expr = awaited.Value
	}
	if _, isCall := expr.(*syntax.Call); isCall {
		if i := slices.IndexFunc(b.Calls, func(c *Call) bool { return c.Call == expr }); i >= 0 {
			return b.Calls[i]
		}
	}
	return nil
}

// Visit is a function as some entry point reaches it.
type Visit struct {
	*Body
	// Entry counts the entry point among those given to Reach.
	Entry int
	// Guarded is set if a caller on the way may catch what it raises, and OnLoop if it runs on an event loop.
	Guarded, OnLoop bool
}

// Reach lists what the entry points reach. A function is listed once for each way in which it can be reached.
func (g *Graph) Reach(entries []*python.Function) (visits []Visit) {
	seen := map[Visit]bool{}
	for i, entry := range entries {
		add := func(function *python.Function, guarded, onLoop bool) {
			if function == nil || function != entry && g.outside(function.Scope.Module) {
				return
			}
			visit := Visit{Body: g.Body(function), Guarded: guarded || isWrapped(function), OnLoop: onLoop || function.Def.Async}
			if !seen[visit] {
				seen[visit], visit.Entry = true, i
				visits = append(visits, visit)
			}
		}
		next := len(visits)
		for add(entry, false, false); next < len(visits); next++ {
			visit := visits[next]
			for _, call := range visit.Calls {
				guarded := visit.Guarded || call.Guarded
				add(call.Target(), guarded, visit.OnLoop && !call.Deferred)
				// A function that is handed on, as to a thread, runs off the loop and raises where its result is taken.
				if handed := call.handedOn(); handed != nil {
					add(handed, guarded || slices.ContainsFunc(visit.Calls, func(other *Call) bool { return other.Guarded }), false)
				}
			}
		}
	}
	return visits
}

func (c *Call) handedOn() *python.Function {
	method, ok := c.Func.(*syntax.Attribute)
	if ok && slices.Contains([]string{"to_thread", "run_in_executor", "submit", "map", "partial", "run_sync"},
		method.Attr) {
		for _, argument := range c.Args[:min(len(c.Args), 2)] {
			if function, ok := c.In.callee(argument).(*python.Function); ok {
				return function
			}
		}
	}
	return nil
}

// isWrapped finds a decorator of the tree's own that has a try statement, and so may handle errors.
func isWrapped(function *python.Function) bool {
	return slices.ContainsFunc(function.Def.Decorators, func(decorator syntax.Expr) bool {
		if call, ok := decorator.(*syntax.Call); ok {
			decorator = call.Func
		}
		own, ok := function.Scope.Eval(decorator).(*python.Function)
		return ok && strings.Contains(own.Scope.Module.File.Text[own.Def.Start:own.Def.End], "except")
	})
}

// TargetBody is the body of Target, which must not be nil.
func (c *Call) TargetBody() *Body { return c.In.graph.Body(c.Target()) }
