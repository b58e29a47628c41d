package callflow

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

const environ = python.External("os.environ")

// mapping says how an expression is related to the environment.
type mapping int

const (
	unrelated mapping = iota
	// itself is os.environ, under any name.
	itself
	// copied has the same variables, or is a parameter that is given them.
	copied
	// merged may have further keys, so a variable that it lacks need not be set.
	merged
)

// maxCopies bounds a chain of copies, which may also be circular.
const maxCopies = 6

// mappingOf is quick for the many expressions that are unrelated.
func (r *envReader) mappingOf(expr syntax.Expr) mapping {
	if isName(syntax.Root(expr)) {
		switch value := r.Scope.EvalDotted(expr).(type) {
		case python.External:
			return r.mappingOfValue(value, 0)
		case python.Opaque:
			if !r.finder.mentionsEnviron(value.Scope.Module) {
				return unrelated
			}
		default:
			if r.passed == nil && !r.finder.mentionsEnviron(r.Module()) {
				return unrelated
			}
		}
	}
	return r.mappingIn(r.Scope, expr, 0)
}

func (f *Finder) mentionsEnviron(module *python.Module) bool {
	mentions, isKnown := f.hasEnviron[module]
	if !isKnown {
		mentions = module.File.Mentions("environ")
		f.hasEnviron[module] = mentions
	}
	return mentions
}

func (r *envReader) mappingIn(scope *python.Scope, expr syntax.Expr, depth int) mapping {
	if expr == nil || depth > maxCopies {
		return unrelated
	}
	value := scope.Eval(expr)
	if opaque, isOpaque := value.(python.Opaque); value != nil && (!isOpaque || opaque.Expr != expr) {
		return r.mappingOfValue(value, depth+1)
	}
	of := func(parts ...syntax.Expr) (found mapping) {
		for _, part := range parts {
			found = max(found, r.mappingIn(scope, part, depth+1))
		}
		return found
	}
	switch n := expr.(type) {
	case *syntax.Name, *syntax.Attribute:
		return atLeast(copied, r.mappingOfAssigned(scope, n, depth))
	case *syntax.IfExp:
		return atLeast(copied, of(n.Body, n.Else))
	case *syntax.BoolOp:
		return atLeast(copied, of(n.Values...))
	case *syntax.BinOp:
		if n.Op == "|" {
			return atLeast(merged, of(n.Left, n.Right))
		}
	case *syntax.Dict:
		var unpacked []syntax.Expr
		for i, key := range n.Keys {
			if key == nil {
				unpacked = append(unpacked, n.Values[i])
			}
		}
		return atLeast(copyOf(len(n.Keys)), of(unpacked...))
	case *syntax.Comprehension:
		if isName(n.Key) && len(n.Clauses) == 1 {
			return atLeast(copied, of(n.Clauses[0].Iter))
		}
	case *syntax.Call:
		method, isMethod := n.Func.(*syntax.Attribute)
		if isMethod && len(n.Args) == 0 && (method.Attr == "copy" || method.Attr == "items") {
			return atLeast(copied, of(method.Value))
		}
		if python.Is(scope.EvalDotted(n.Func), "builtins.dict", "copy.copy", "copy.deepcopy", "collections.ChainMap",
			"collections.OrderedDict", "types.MappingProxyType") {
			return atLeast(copyOf(len(n.Args)+len(n.Keywords)), max(of(n.Args...), of(n.Keyword(""))))
		}
	}
	return unrelated
}

func copyOf(sources int) mapping {
	if sources > 1 {
		return merged
	}
	return copied
}

// atLeast leaves what is unrelated so.
func atLeast(least, m mapping) mapping {
	if m == unrelated {
		return unrelated
	}
	return max(least, m)
}

func (r *envReader) mappingOfValue(value python.Value, depth int) mapping {
	switch v := value.(type) {
	case python.External:
		if v == environ {
			return itself
		}
	case python.Opaque:
		return r.mappingIn(v.Scope, v.Expr, depth)
	case python.Parameter:
		if r.passed != nil && v == *r.passed {
			return copied
		}
		params := v.Function.Def.Params
		param := params[slices.IndexFunc(params, func(p *syntax.Param) bool { return p.Name == v.Name })]
		return atLeast(copied, r.mappingIn(v.Function.Scope, param.Default, depth))
	}
	return unrelated
}

// mappingOfAssigned covers a variable with several values, as after "if env is None: env = os.environ", and self.env.
func (r *envReader) mappingOfAssigned(scope *python.Scope, target syntax.Expr, depth int) (found mapping) {
	function, _ := scope.Owner().(*python.Function)
	if function == nil {
		return unrelated
	}
	body := r.finder.Graph.Body(function)
	attribute := body.OfSelf(target)
	if attribute != "" {
		constructor, _ := function.Class().Lookup("__init__")
		if method, ok := constructor.(*python.Function); ok {
			body = r.finder.Graph.Body(method)
		}
	} else if !isName(target) {
		return unrelated
	}
	for _, a := range body.assignments {
		isSame := body.OfSelf(a.target) == attribute && syntax.LastName(a.target) == syntax.LastName(target)
		if isSame && strings.Contains(strings.ToLower(textOf(body.Module(), a.value)), "env") {
			found = max(found, r.mappingIn(body.Scope, a.value, depth+2))
		}
	}
	return found
}

// followEnviron finds the reads of a function that a call hands the environment to.
func (r *envReader) followEnviron(call *syntax.Call, callee python.Value) {
	function, skipped := calledFunction(callee)
	if function == nil || r.passed != nil || !r.finder.mentionsEnviron(r.Module()) {
		return
	}
	for i, param := range function.Def.Params[skipped:] {
		if argument := call.Argument(i, param.Name); argument != nil && r.mappingOf(argument) != unrelated {
			inner := envReader{Body: r.finder.Graph.Body(function), finder: r.finder, into: &node{}}
			inner.passed = &python.Parameter{Function: function, Name: param.Name}
			inner.findReads()
			r.into.reads = append(r.into.reads, inner.into.reads...)
		}
	}
}

// calledFunction gives the function that calling a value runs, and how many of its parameters Python fills in.
func calledFunction(callee python.Value) (function *python.Function, skipped int) {
	class, isClass := callee.(*python.Class)
	if isClass {
		callee, _ = class.Lookup("__init__")
	}
	function, _ = callee.(*python.Function)
	if function != nil && function.Class() != nil && !function.Decorated("builtins.staticmethod") {
		skipped = min(1, len(function.Def.Params))
	}
	return function, skipped
}
