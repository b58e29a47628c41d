package syntax

import "hash/maphash"

// CallEntry indexes a call by its callee's LastName, so that calls can be found without a walk of the tree.
type CallEntry struct {
	Key CallKey
	// Call is not in the tree if the parser backtracked over it.
	Call *Call
}

// CallKey is the hash of a name. It differs from one process to the next.
type CallKey uint64

var callSeed = maphash.MakeSeed()

// KeyOfCalls gives the key under which the calls of a name are listed.
func KeyOfCalls(name string) CallKey { return CallKey(maphash.String(callSeed, name)) }

// LastName is c for both c and a.b.c, and "" for any other expression.
func LastName(expr Expr) string {
	switch n := expr.(type) {
	case *Name:
		return n.ID
	case *Attribute:
		return n.Attr
	}
	return ""
}

// Root strips the attributes from an expression: it is a for a.b.c, and f() for f().b.
func Root(expr Expr) Expr {
	for {
		attribute, ok := expr.(*Attribute)
		if !ok {
			return expr
		}
		expr = attribute.Value
	}
}

// HandedOver gives the call that to_thread(f, ...), partial(f, ...) or the like will make. Any other call gives itself.
func (c *Call) HandedOver() *Call {
	position := 0
	switch LastName(c.Func) {
	case "run_in_executor":
		position = 1
	case "to_thread", "submit", "partial", "run_sync", "run_in_threadpool":
	default:
		return c
	}
	if len(c.Args) <= position || LastName(c.Args[position]) == "" {
		return c
	}
	later := *c
	later.Func, later.Args = c.Args[position], c.Args[position+1:]
	return &later
}
