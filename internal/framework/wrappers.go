package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Wrappers says what the toolkit's own decorators do to a function before its framework sees it.
type Wrappers struct {
	// Replaced is set if the framework gets a function with another name, docstring or signature.
	Replaced bool
	// RewritesSignature is set if a decorator may assign to __signature__.
	RewritesSignature bool
	// SetsName and SetsDoc are set if a decorator gives the function a __name__ or a __doc__ that is not its own.
	SetsName, SetsDoc bool
	// Bare is a decorator whose wrapper takes *args or **kwargs and lacks functools.wraps, or nil.
	Bare syntax.Expr
	// Sync is a decorator whose wrapper hides that the function is async, or nil.
	Sync syntax.Expr
}

// FindWrappers reads the decorators that stand below a function's toolDecorator, or all of them if that is nil.
func FindWrappers(function *python.Function, toolDecorator syntax.Expr) (found Wrappers) {
	// The function is then itself a wrapper, which takes on another's name and signature.
	found.Replaced = function.Decorated("functools.wraps")
	for _, written := range slices.Backward(function.Def.Decorators) {
		if written == toolDecorator {
			break
		}
		found.add(written, decoratorsBehind(function.Scope, written), function.Def.Async)
	}
	return found
}

// MarkWrapped marks the fields that the tool's Wrappers may have changed.
func (t *Tool) MarkWrapped() {
	if t.Wrappers.Replaced {
		t.Unresolved = []string{"name", "description", "input_schema"}
	} else if t.Wrappers.RewritesSignature {
		t.MarkUnresolved("input_schema")
	}
	t.markRelabelled()
}

func (t *Tool) markRelabelled() {
	if t.Wrappers.SetsName {
		t.MarkUnresolved("name")
	}
	if t.Wrappers.SetsDoc {
		t.MarkUnresolved("description")
	}
}

// add judges the functions behind one written decorator together, since one may make a wrapper and another finish it.
func (w *Wrappers) add(written syntax.Expr, decorators []*python.Function, isAsync bool) {
	rewrites := slices.ContainsFunc(decorators, maySetSignature)
	w.RewritesSignature = w.RewritesSignature || rewrites
	keepsMetadata := rewrites || slices.ContainsFunc(decorators, usesWraps)
	needsAsync := isAsync && !slices.ContainsFunc(decorators, handlesCoroutines)
	for _, decorator := range decorators {
		w.SetsName = w.SetsName || assignsAnew(decorator, "__name__")
		w.SetsDoc = w.SetsDoc || assignsAnew(decorator, "__doc__")
		for _, wrapper := range returnedFunctions(decorator) {
			isStarred := slices.ContainsFunc(wrapper.Def.Params, IsStarred)
			mayCall := isStarred || mentionsDecorated(wrapper.Body(), wrapper.Def.Body, decorator)
			isDecorator := slices.Contains(decorators, wrapper) && len(returnedFunctions(wrapper)) > 0
			if !mayCall || isDecorator {
				continue // It is no wrapper, but what the decorator gives back when it is called with options.
			}
			if !keepsMetadata && !copiesMetadata(decorator, wrapper) {
				w.Replaced = true
				if w.Bare == nil && isStarred {
					w.Bare = written
				}
			}
			if w.Sync == nil && needsAsync && returnsUnawaited(wrapper, decorator) {
				w.Sync = written
			}
		}
	}
}

// decoratorsBehind lists the functions of the tree that may be given the decorated function: the one that is written,
// or those that it returns if it is called, and those that any of these hand the work to.
func decoratorsBehind(scope *python.Scope, written syntax.Expr) []*python.Function {
	value := scope.Eval(written)
	callee, _, _ := python.CallOf(value)
	var decorators []*python.Function
	if function, ok := value.(*python.Function); ok {
		decorators = withDelegates(function)
	} else if factory, ok := callee.(*python.Function); ok {
		for _, factory := range withDelegates(factory) {
			for _, decorator := range returnedFunctions(factory) {
				decorators = append(decorators, withDelegates(decorator)...)
			}
		}
	}
	return decorators
}

// withDelegates lists a function and those whose result it returns, as in "return decorate(f)".
func withDelegates(function *python.Function) []*python.Function {
	found := []*python.Function{function}
	for i := 0; i < len(found); i++ {
		for _, value := range ReturnedValues(found[i]) {
			callee, _, _ := python.CallOf(value)
			if delegate, ok := callee.(*python.Function); ok && !slices.Contains(found, delegate) {
				found = append(found, delegate)
			}
		}
	}
	return found
}

// returnedFunctions lists the functions that a function may return.
func returnedFunctions(function *python.Function) (found []*python.Function) {
	for _, value := range ReturnedValues(function) {
		if returned, ok := lambdaAsDef(value).(*python.Function); ok {
			found = append(found, returned)
		}
	}
	return found
}

// lambdaAsDef gives the def that a lambda equals, and any other value as it is.
func lambdaAsDef(value python.Value) python.Value {
	opaque, _ := value.(python.Opaque)
	lambda, isLambda := opaque.Expr.(*syntax.Lambda)
	if !isLambda {
		return value
	}
	body := []syntax.Stmt{&syntax.Return{Value: lambda.Body}}
	def := &syntax.FunctionDef{Name: &syntax.Name{}, Params: lambda.Params, Body: body}
	return &python.Function{Def: def, Scope: opaque.Scope}
}

// ReturnedValues lists what a function may return. It looks through conditions, and through the calls that give back
// a function that they are passed.
func ReturnedValues(function *python.Function) (values []python.Value) {
	scope := function.Body()
	defs := map[string][]python.Value{}
	var pending []syntax.Expr
	syntax.WalkStatements(function.Def.Body, func(statement syntax.Stmt) bool {
		switch n := statement.(type) {
		case *syntax.FunctionDef:
			defs[n.Name.ID] = append(defs[n.Name.ID], scope.Definition(n))
			return false
		case *syntax.ClassDef:
			return false
		case *syntax.Return:
			pending = append(pending, n.Value)
		}
		return true
	})
	for i := 0; i < min(len(pending), syntax.MaxNesting); i++ {
		value := scope.Eval(pending[i])
		opaque, _ := value.(python.Opaque)
		if name, ok := pending[i].(*syntax.Name); ok && value == nil {
			// Each branch of an if may define its own function under one name.
			values = append(values, defs[name.ID]...)
		} else if inner := passedThrough(opaque); inner != nil && opaque.Scope == scope {
			pending = append(pending, inner...)
		} else {
			values = append(values, value)
		}
	}
	return values
}

// passedThrough gives the parts of an expression that it may stand for, or nil.
func passedThrough(value python.Opaque) []syntax.Expr {
	if choice, ok := value.Expr.(*syntax.IfExp); ok {
		return []syntax.Expr{choice.Body, choice.Else}
	}
	callee, call, _ := python.CallOf(value)
	maker, _, _ := python.CallOf(callee)
	switch {
	case python.Is(callee, "typing.cast"):
		return []syntax.Expr{call.Argument(1, "val")}
	case python.Is(callee, "functools.update_wrapper", "functools.partial"), python.Is(maker, "functools.wraps"):
		return []syntax.Expr{call.Argument(0, "wrapper")}
	case python.Is(callee, "functools.lru_cache", "functools.cache"), python.Is(maker, "functools.lru_cache"):
		return []syntax.Expr{call.Argument(0, "user_function")}
	}
	return nil
}

// isDecorated reports whether a value is the function that a decorator is given: its first parameter, after any cls.
func isDecorated(value python.Value, decorator *python.Function) bool {
	position := 0
	if decorator.Decorated("builtins.classmethod") {
		position = 1
	}
	params := decorator.Def.Params
	return position < len(params) && value == python.Parameter{Function: decorator, Name: params[position].Name}
}

func mentionsDecorated[N syntax.Node](scope *python.Scope, nodes []N, decorator *python.Function) bool {
	return ContainsNode(nodes, func(name *syntax.Name) bool { return isDecorated(scope.Eval(name), decorator) })
}

// usesWraps reports whether a decorator uses wraps or update_wrapper in any way, from functools or another library,
// or does their work with __wrapped__.
func usesWraps(decorator *python.Function) bool {
	scope := decorator.Body()
	return namesAttribute(decorator, "__wrapped__") || ContainsNode(decorator.Def.Body, func(call *syntax.Call) bool {
		name := syntax.LastName(call.Func)
		return name == "wraps" || name == "update_wrapper" ||
			python.Is(scope.Eval(call.Func), "functools.wraps", "functools.update_wrapper")
	})
}

// copiesMetadata reports whether a wrapper may get the decorated function's name and signature from a call that is
// given both functions.
func copiesMetadata(decorator, wrapper *python.Function) bool {
	scope := decorator.Body()
	if mentionsDecorated(scope, wrapper.Def.Decorators, decorator) {
		return true
	}
	return ContainsNode(decorator.Def.Body, func(call *syntax.Call) bool {
		takesWrapper := ContainsNode(call.Args, func(node syntax.Expr) bool {
			lambda, isLambda := node.(*syntax.Lambda)
			name, isName := node.(*syntax.Name)
			return isName && name.ID == wrapper.Def.Name.ID || isLambda && slices.Equal(lambda.Params, wrapper.Def.Params)
		})
		return takesWrapper && mentionsDecorated(scope, []*syntax.Call{call}, decorator)
	})
}

// maySetSignature reports whether a decorator, or a function of the tree that it calls, names __signature__.
func maySetSignature(decorator *python.Function) bool {
	scope := decorator.Body()
	return namesAttribute(decorator, "__signature__") || ContainsNode(decorator.Def.Body, func(call *syntax.Call) bool {
		helper, ok := scope.Eval(call.Func).(*python.Function)
		return ok && namesAttribute(helper, "__signature__")
	})
}

// assignsAnew reports whether a decorator assigns to an attribute, and does not just copy it from another function.
func assignsAnew(decorator *python.Function, attribute string) bool {
	isIt := func(expr syntax.Expr) bool {
		named, ok := expr.(*syntax.Attribute)
		return ok && named.Attr == attribute
	}
	return ContainsNode(decorator.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Assign:
			return slices.ContainsFunc(n.Targets, isIt) && !isIt(n.Value)
		case *syntax.AugAssign:
			return isIt(n.Target)
		}
		return false
	})
}

// namesAttribute reports whether a function has an attribute's name after a dot, as a string or as a keyword. That
// covers assignment, setattr and __dict__.
func namesAttribute(function *python.Function, attribute string) bool {
	return ContainsNode(function.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			return n.Attr == attribute
		case *syntax.Str:
			return n.Value == attribute
		case *syntax.Keyword:
			return n.Name == attribute
		}
		return false
	})
}

// returnsUnawaited reports whether a wrapper returns what the decorated function gave it, alone or inside another
// value. It is false if the wrapper also uses the answer of a call that is given that, as in run_sync(f()).
func returnsUnawaited(wrapper, decorator *python.Function) bool {
	scope := wrapper.Body()
	isResult := func(expr syntax.Expr) bool {
		callee, _, _ := python.CallOf(scope.Eval(expr))
		return isDecorated(callee, decorator)
	}
	mayRunResult := func(call *syntax.Call) bool {
		return !isResult(call) && !NeverAwaits(scope.Eval(call.Func)) && ContainsNode([]*syntax.Call{call}, isResult)
	}
	var returned, assigned []syntax.Expr
	syntax.WalkStatements(wrapper.Def.Body, func(statement syntax.Stmt) bool {
		if exit, ok := statement.(*syntax.Return); ok && exit.Value != nil {
			returned = append(returned, exit.Value)
		}
		if _, value := Assignment(statement); value != nil {
			assigned = append(assigned, value)
		}
		_, isNested := statement.(*syntax.FunctionDef)
		return !isNested
	})
	return ContainsNode(returned, isResult) && !ContainsNode(slices.Concat(returned, assigned), mayRunResult)
}

// NeverAwaits reports whether a callee is known to treat a coroutine as any other object, and so does not run it.
func NeverAwaits(callee python.Value) bool {
	name, _ := callee.(python.External)
	module, _, _ := strings.Cut(string(name), ".")
	return module == "builtins" || module == "json" || module == "typing"
}

// handlesCoroutines reports whether a decorator has an async def, tests for a coroutine or uses an event loop.
func handlesCoroutines(decorator *python.Function) bool {
	return ContainsNode(decorator.Def.Body, func(node syntax.Node) bool {
		if def, ok := node.(*syntax.FunctionDef); ok {
			return def.Async
		}
		call, ok := node.(*syntax.Call)
		if !ok {
			return false
		}
		callee, _ := decorator.Body().Eval(call.Func).(python.External)
		module, _, _ := strings.Cut(string(callee), ".")
		return module == "asyncio" || module == "anyio" || python.Is(callee,
			"inspect.iscoroutinefunction", "inspect.iscoroutine", "inspect.isawaitable", "inspect.markcoroutinefunction")
	})
}
