package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// maxHops limits how many calls and attributes are followed from a value to its server.
const maxHops = 4

// trace lists the servers that a value may be, or gives nil if it may be something else. It follows parameters to
// their arguments, factories to what they return, and attributes to what is assigned to them.
func (s *Servers) trace(value python.Value, hops int) []Server {
	callee, call, _ := python.CallOf(value)
	if server, made := s.byCall[call]; made {
		return []Server{server}
	}
	if hops > maxHops || len(s.made) == 0 {
		return nil
	}
	if class := framework.ClassOfSelf(value); class != nil {
		return s.instancesOf(class)
	}
	var values []python.Value
	if param, ok := value.(python.Parameter); ok {
		for _, argument := range s.source.Passed(param) {
			values = append(values, argument.Scope().Eval(argument.Node.(syntax.Expr)))
		}
	} else if factory, _ := framework.Callable(callee); factory != nil {
		values = framework.ReturnedValues(factory)
	} else if opaque, ok := value.(python.Opaque); ok {
		if awaited, ok := opaque.Expr.(*syntax.Await); ok {
			values = []python.Value{opaque.Scope.Eval(awaited.Value)}
		} else {
			values = framework.AssignedToAttribute(opaque)
		}
	}
	var servers []Server
	for _, each := range values {
		traced := s.trace(each, hops+1)
		if traced == nil {
			return nil
		}
		for _, server := range traced {
			if !slices.Contains(servers, server) {
				servers = append(servers, server)
			}
		}
	}
	return servers
}

// instancesOf lists the servers that are made from a class of the tree, or from a subclass of it.
func (s *Servers) instancesOf(class *python.Class) (servers []Server) {
	for _, server := range s.made {
		if made, ok := server.maker().(*python.Class); ok && slices.Contains(made.Ancestry(), python.Value(class)) {
			servers = append(servers, server)
		}
	}
	return servers
}
