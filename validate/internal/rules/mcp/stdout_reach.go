package mcp

import (
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// notForTheClient lists the parts of a block whose output is captured, or is meant for a person.
func notForTheClient(c *captures, scope *python.Scope, block []syntax.Stmt) spans {
	return append(c.in(scope, block), forPeople(scope, block)...)
}

// uncapturedVisits lists the functions that an MCP tool reaches by some way on which nothing captures their output.
func uncapturedVisits(p *lint.Pass, c *captures) (reached []callflow.Visit) {
	seen := map[*python.Function]bool{}
	add := func(function *python.Function, entry int) {
		if function != nil && !seen[function] && !c.wraps(p, function) {
			seen[function] = true
			reached = append(reached, callflow.Visit{Body: p.Flow.Body(function), Entry: entry})
		}
	}
	visited := map[*python.Function]bool{}
	for _, visit := range p.Visits() {
		visited[visit.Function] = true
	}
	next := 0
	for entry, t := range p.Tools {
		if t.Framework == &mcp.Framework {
			add(t.Entry, entry)
		}
		for ; next < len(reached); next++ {
			body := reached[next].Body
			skipped := notForTheClient(c, body.Scope, body.Function.Def.Body)
			for _, call := range body.Calls {
				if visited[call.Target()] && !skipped.hold(call.Func) {
					add(call.Target(), entry)
				}
				for _, argument := range call.Args {
					if function := handedOver(body, argument); visited[function] && !skipped.hold(argument) {
						add(function, entry)
					}
				}
			}
		}
	}
	return reached
}

// handedOver is the function that an argument is, as for a thread, or nil.
func handedOver(body *callflow.Body, argument syntax.Expr) *python.Function {
	value := body.Scope.EvalDotted(argument)
	if method := body.OfSelf(argument); method != "" {
		value, _ = body.Function.Class().Lookup(method)
	} else if narrowing := body.Function.Narrowing; narrowing != nil && narrowing.Callees[argument] != nil {
		value = narrowing.Callees[argument]
	} else if method, ok := argument.(*syntax.Attribute); ok {
		maker, _, _ := python.CallOf(body.Scope.Eval(method.Value))
		if class, ok := maker.(*python.Class); ok {
			value, _ = class.Lookup(method.Attr)
		}
	}
	function, _ := value.(*python.Function)
	return function
}

// forPeople lists the parts of a block that depend on whether there is a terminal, or on the command line.
func forPeople(scope *python.Scope, block []syntax.Stmt) (found spans) {
	asks := func(test syntax.Expr) bool {
		return astutil.Contains(test, func(part syntax.Expr) bool {
			var code syntax.Node = part
			switch value := scope.EvalDotted(part).(type) {
			case python.Opaque:
				code = value.Expr
			case *python.Function:
				code = value.Def
			}
			return astutil.HasIdentifier(code, "isatty", "argv")
		})
	}
	walkOwnCode(block, func(node syntax.Node) {
		switch n := node.(type) {
		case *syntax.If:
			if !asks(n.Test) {
				return
			}
			found = append(found, n.Span)
			// What follows "if not isatty(): return" is for the terminal too.
			_, returns := n.Body[len(n.Body)-1].(*syntax.Return)
			if _, isNegated := n.Test.(*syntax.UnaryOp); returns && isNegated {
				found[len(found)-1].End = block[len(block)-1].Range().End
			}
		case *syntax.IfExp:
			if asks(n.Test) {
				found = append(found, n.Span)
			}
		case *syntax.BoolOp:
			if asks(n.Values[0]) {
				found = append(found, n.Span)
			}
		}
	})
	return found
}
