package callflow

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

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
	callee   python.Value
}

// Name is the dotted name of what is called, if that is outside the tree. A method of an object
// whose class is known counts, as in "requests.Session.get".
func (c *Call) Name() string {
	name, _ := c.resolve().(python.External)
	return string(name)
}

// Target is the function of the tree that is called, or nil.
func (c *Call) Target() *python.Function {
	function, _ := c.resolve().(*python.Function)
	return function
}

// IsDispatched reports whether the Target is picked as the code runs, so that other calls may have another one.
func (c *Call) IsDispatched() bool {
	_, isNamed := c.In.Scope.EvalDotted(c.Func).(*python.Function)
	narrowing := c.In.Function.Narrowing
	return narrowing != nil && narrowing.Callees[c.Func] != nil && !isNamed && c.In.OfSelf(c.Func) == ""
}

// TargetBody is the body of Target, which must not be nil.
func (c *Call) TargetBody() *Body { return c.In.graph.Body(c.Target()) }

// lastName is the last part of Name or, if there is none, the name as it is written.
func (c *Call) lastName() string {
	if name := c.Name(); name != "" {
		return name[strings.LastIndexByte(name, '.')+1:]
	}
	return syntax.LastName(c.Func)
}

func (c *Call) resolve() python.Value {
	if !c.resolved {
		c.callee, c.resolved = c.In.callee(c.Func), true
	}
	return c.callee
}

// callee is Eval that also finds the methods of self, and of an object whose constructor call it can see.
func (b *Body) callee(expr syntax.Expr) python.Value {
	if narrowing := b.Function.Narrowing; narrowing != nil && narrowing.Callees[expr] != nil {
		return narrowing.Callees[expr]
	}
	if isName(expr) {
		return b.Scope.Eval(expr)
	}
	method, ok := expr.(*syntax.Attribute)
	if !ok {
		return nil
	}
	if b.OfSelf(method) != "" {
		value, _ := b.Function.Class().Lookup(method.Attr)
		return value
	}
	switch value := b.Scope.EvalDotted(method).(type) {
	case python.External, *python.Function:
		return value
	}
	receiver := b.Here(method.Value)
	for _, origin := range append(receiver.Sources(), receiver) {
		if made, ok := origin.Expr.(*syntax.Call); ok {
			switch class := origin.Scope.EvalDotted(made.Func).(type) {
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

var (
	httpClients = []string{
		"requests", "requests.Session", "requests.session", "httpx", "httpx.Client", "httpx.AsyncClient",
		"aiohttp", "aiohttp.ClientSession",
	}
	httpMethods = []string{"get", "post", "put", "patch", "delete", "head", "options", "request", "stream"}
)

// Client names the HTTP client that makes a request, as in "requests.Session" or "urllib". It is "" for any other call.
func (c *Call) Client() string {
	name := c.Name()
	if name == "urllib.request.urlopen" {
		return "urllib"
	}
	dot := strings.LastIndexByte(name, '.')
	if dot >= 0 && slices.Contains(httpClients, name[:dot]) && slices.Contains(httpMethods, name[dot+1:]) {
		return name[:dot]
	}
	return ""
}

// CallAt returns the call that an expression of the body is, awaited or not, or nil.
func (b *Body) CallAt(expr syntax.Expr) *Call {
	if awaited, ok := expr.(*syntax.Await); ok {
		expr = awaited.Value
	}
	if node, ok := expr.(*syntax.Call); ok {
		if i := slices.IndexFunc(b.Calls, func(c *Call) bool { return c.Call == node }); i >= 0 {
			return b.Calls[i]
		}
	}
	return nil
}
