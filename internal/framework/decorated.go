package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Decorated is a function under a framework's decorator.
type Decorated struct {
	*python.Function
	// Arguments are the decorator's.
	Arguments python.Arguments
	// call is where the decorator is applied without an @, or nil.
	call *Site
}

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
				found = append(found, Decorated{site.Definition().(*python.Function), arguments, nil})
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
					found = append(found, Decorated{function, arguments, site})
				}
			}
		}
	}
	return found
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

// DoubtWrappers marks a function that one of the toolkit's own decorators replaces without functools.wraps.
func (t *Tool) DoubtWrappers(function *python.Function) {
	for _, decorator := range function.Def.Decorators {
		if call, ok := decorator.(*syntax.Call); ok {
			decorator = call.Func
		}
		if own, ok := function.Scope.Eval(decorator).(*python.Function); ok && own.Def.Name.ID != "tool" {
			text := own.Scope.Module.File.Text[own.Def.Body[0].Range().Start:own.Def.End]
			if strings.Contains(text, "*args") && !strings.Contains(text, "wraps") && !strings.Contains(text, "update_wrapper") {
				t.Unresolved = []string{"name", "description", "input_schema"}
			}
		}
	}
}
