package framework

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Decorated is a function under a framework's decorator.
type Decorated struct {
	*python.Function
	// Arguments are the decorator's.
	Arguments python.Arguments
	// Decorator is as it is written.
	Decorator syntax.Expr
	// call is where the decorator is applied without an @, or nil.
	call *Site
}

// DecoratedFunctions lists every def that has a decorator.
func (s *Source) DecoratedFunctions() []*Site { return s.index().decorated }

// DecoratedWith lists the functions that have a decorator called tool: @tool, @tool(...), tool(f) or tool(...)(f).
func (s *Source) DecoratedWith(names ...python.External) (found []Decorated) {
	match := func(scope *python.Scope, decorator syntax.Expr) (arguments python.Arguments, ok bool) {
		call, called := decorator.(*syntax.Call)
		if called {
			decorator = call.Func
		}
		if ok = python.Is(scope.Eval(decorator), names...); ok && called {
			arguments = scope.Arguments(call)
		}
		return arguments, ok
	}
	for _, site := range s.index().decorated {
		for _, decorator := range site.Node.(*syntax.FunctionDef).Decorators {
			if arguments, ok := match(site.Scope(), decorator); ok {
				found = append(found, Decorated{site.Definition().(*python.Function), arguments, decorator, nil})
			}
		}
	}
	for _, site := range slices.Concat(s.index().calls.named("tool"), s.index().calls.named("")) {
		if call := site.Node.(*syntax.Call); len(call.Args) == 1 {
			if arguments, ok := match(site.Scope(), call.Func); ok {
				if function, ok := site.Scope().Eval(call.Args[0]).(*python.Function); ok {
					if len(call.Keywords) > 0 {
						arguments.Named = site.Scope().Arguments(call).Named
					}
					found = append(found, Decorated{function, arguments, call.Func, site})
				}
			}
		}
	}
	return found
}

// Module is the file in which the decorator is applied.
func (d Decorated) Module() *python.Module {
	if d.call != nil {
		return d.call.Module
	}
	return d.Scope.Module
}

// Tool starts the tool that the decorator makes.
func (d Decorated) Tool(framework string) Tool {
	tool := OfFunction(framework, d.Function, nil)
	if d.call != nil {
		tool = OfCall(framework, d.call, d.Function)
	}
	tool.DoubtWrappers(d.Function)
	return tool
}

// DoubtWrappers marks what decorators may have changed of a function before its framework sees it.
func (t *Tool) DoubtWrappers(function *python.Function) {
	if BareWrapper(function) != nil || function.Decorated("functools.wraps") {
		t.Unresolved = []string{"name", "description", "input_schema"}
	} else if RewritesSignature(function) {
		t.MarkUnresolved("input_schema")
	}
}

// RewritesSignature reports whether a decorator gives a function other parameters than are written.
func RewritesSignature(function *python.Function) bool {
	return ownDecorator(function, func(_, whole string) bool { return strings.Contains(whole, "__signature__") }) != nil
}

// BareWrapper returns a decorator that replaces a function without functools.wraps, or nil.
func BareWrapper(function *python.Function) syntax.Expr {
	return ownDecorator(function, func(body, whole string) bool {
		return strings.Contains(body, "*args") && !words.AnyIn(whole, "wraps", "update_wrapper", "__signature__")
	})
}

// SyncWrapper returns a decorator that hides that a function is async, or nil.
func SyncWrapper(function *python.Function) syntax.Expr {
	return ownDecorator(function, func(body, whole string) bool {
		return function.Def.Async && strings.Contains(body, "*args") && !words.AnyIn(whole, "async", "oroutine", "anyio",
			"run_until_complete")
	})
}

// ownDecorator finds one of the toolkit's by its source, among those that apply before any tool decorator.
func ownDecorator(function *python.Function, fits func(body, whole string) bool) syntax.Expr {
	for _, decorator := range slices.Backward(function.Def.Decorators) {
		callee := Uncalled(decorator)
		if syntax.LastName(callee) == "tool" {
			return nil
		}
		if own, ok := function.Scope.Eval(callee).(*python.Function); ok {
			text := own.Scope.Module.File.Text[:own.Def.End]
			if fits(text[own.Def.Body[0].Range().Start:], text[own.Def.Name.End:]) {
				return decorator
			}
		}
	}
	return nil
}

// Uncalled is what a decorator is without its arguments.
func Uncalled(expr syntax.Expr) syntax.Expr {
	if call, ok := expr.(*syntax.Call); ok {
		return call.Func
	}
	return expr
}

// Rename gives the tool the name that an argument states.
func (t *Tool) Rename(given python.Value) {
	text := t.Text("name", Attribute{Value: given})
	t.Name, t.ModelName = cmp.Or(text, t.Name), text
}
