package mcp

import (
	"math"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// captures knows where a toolkit sends standard output elsewhere. It goes by names, which may make it take too much
// for captured, but also covers the calls that cannot be resolved.
type captures struct {
	// redirects are the nodes that do it.
	redirects []lint.Use
	// wrappers are the functions and classes that may capture the code that they decorate, enclose or are handed.
	wrappers map[string]bool
	// switches are the wrappers that may leave the capture on when their call returns.
	switches map[string]bool
	// isAlwaysOn is set if a capture lasts for as long as the server runs.
	isAlwaysOn bool
}

func readCaptures(p *lint.Pass) *captures {
	c := &captures{wrappers: map[string]bool{}, switches: map[string]bool{}}
	for _, module := range p.Code.Modules {
		framework.WalkMentions(module, []string{"stdout", "dup2", "builtins"}, func(site *framework.Site) {
			assignment, isAssignment := site.Node.(*syntax.Assign)
			if isAssignment && assignsStdout(site.Scope(), assignment) || patchesStdout(site.Node) {
				c.redirects = append(c.redirects, lint.UseAt(module, site.Node))
			}
		})
	}
	for _, site := range p.Code.CallsSpelled("redirect_stdout") {
		c.redirects = append(c.redirects, lint.UseAt(site.Module, site.Node))
	}
	for queue := slices.Clone(c.redirects); len(queue) > 0; queue = queue[1:] {
		use := queue[0]
		leavesOn := use.Function != nil && c.leavesOn(p, use.Function)
		for _, name := range enclosingNames(use) {
			if !c.wrappers[name] || leavesOn && !c.switches[name] {
				c.wrappers[name] = true
				c.switches[name] = c.switches[name] || leavesOn
				queue = append(queue, p.UsesOfName(name)...)
			}
		}
	}
	c.isAlwaysOn = len(c.redirects) > 0 && c.coversServer(lint.Cached(p, readServing))
	return c
}

// enclosingNames names the functions around a use, the innermost first. A method such as __enter__ goes by its class.
func enclosingNames(use lint.Use) (names []string) {
	isSpecial := false
	for _, parent := range use.Parents {
		switch def := parent.(type) {
		case *syntax.FunctionDef:
			isSpecial = strings.HasPrefix(def.Name.ID, "__") && strings.HasSuffix(def.Name.ID, "__")
			if !isSpecial {
				names = append(names, def.Name.ID)
			}
		case *syntax.ClassDef:
			if isSpecial {
				names = append(names, def.Name.ID)
			}
		}
	}
	return names
}

// ownName is the name of what is called, or "" if that is a library's, as in asyncio.run or server.call_tool.
func ownName(scope *python.Scope, callee syntax.Expr) string {
	maker := scope.EvalDotted(callee)
	if method, ok := callee.(*syntax.Attribute); ok {
		if class, call, _ := python.CallOf(scope.EvalDotted(method.Value)); call != nil {
			maker = class
		}
	}
	if _, isLibrary := maker.(python.External); isLibrary {
		return ""
	}
	return scope.DefinedName(callee)
}

func (c *captures) leavesOn(p *lint.Pass, function *python.Function) bool {
	spans := c.in(function.Body(), function.Def.Body)
	return spans.areOpen() || len(spans) > 0 && p.Flow.Body(function).Yields
}

// assignsStdout recognises sys.stdout = ..., and the same for print itself.
func assignsStdout(scope *python.Scope, assignment *syntax.Assign) bool {
	isReplaced := func(target *syntax.Attribute) bool {
		return target.Attr == "stdout" && scope.DefinedName(target.Value) == "sys" ||
			target.Attr == "print" && scope.DefinedName(target.Value) == "builtins"
	}
	return framework.ContainsNode(assignment.Targets, isReplaced) && !onlyReencodes(assignment.Value)
}

// patchesStdout recognises os.dup2, setattr(sys, "stdout", ...) and mock.patch("sys.stdout").
func patchesStdout(node syntax.Node) bool {
	call, ok := node.(*syntax.Call)
	if !ok {
		return false
	}
	switch syntax.LastName(call.Func) {
	case "setattr", "patch", "object":
		return astutil.HasIdentifier(call, "sys.stdout", "builtins.print") ||
			astutil.HasIdentifier(call, "sys") && astutil.HasIdentifier(call, "stdout")
	}
	return syntax.LastName(call.Func) == "dup2"
}

// onlyReencodes recognises io.TextIOWrapper(sys.stdout.buffer, ...) and the like, which still write to the same place.
func onlyReencodes(value syntax.Expr) bool {
	return astutil.HasIdentifier(value, "stdout") && astutil.HasIdentifier(value, "TextIOWrapper", "getwriter", "fileno")
}

// spans are parts of a file. One that nothing closes has no end.
type spans []syntax.Span

func (s spans) hold(node syntax.Node) bool {
	return slices.ContainsFunc(s, func(span syntax.Span) bool { return span.Contains(node.Range()) })
}

func (s spans) areOpen() bool {
	return slices.ContainsFunc(s, func(span syntax.Span) bool { return span.End == math.MaxInt })
}

// in lists the parts of a block that may run with standard output captured.
func (c *captures) in(scope *python.Scope, block []syntax.Stmt) (found spans) {
	var managers []syntax.Expr
	switched := -1 // the index of the span that the first assignment opened
	walkOwnCode(block, func(node syntax.Node) {
		switch n := node.(type) {
		case *syntax.With:
			for _, item := range n.Items {
				if c.isWrapper(scope, item.Context) {
					found, managers = append(found, n.Span), append(managers, item.Context)
				}
			}
		case *syntax.Assign:
			if !assignsStdout(scope, n) {
				return
			}
			if switched < 0 {
				switched, found = len(found), append(found, n.Span)
			}
			found[switched].End = math.MaxInt
			if found[switched].Start != n.Start && python.Is(scope.Eval(n.Value), "sys.stdout", "sys.__stdout__") {
				found[switched].End = n.End
			}
		case *syntax.Call:
			// In muted()(function), the manager serves as a decorator.
			managers = append(managers, n.Func)
			switch name := ownName(scope, n.Func); {
			case slices.Contains(managers, syntax.Expr(n)):
			case c.switches[name] || scope.DefinedName(n.Func) == "redirect_stdout" || patchesStdout(n):
				found = append(found, syntax.Span{Start: n.Start, End: math.MaxInt})
			case c.wrappers[name] && len(n.Args)+len(n.Keywords) > 0:
				found = append(found, syntax.Span{Start: n.Func.Range().End, End: n.End})
			}
		}
	})
	return found
}

// isWrapper reports whether a context manager or a decorator may capture. A library's is judged by its name.
func (c *captures) isWrapper(scope *python.Scope, wrapper syntax.Expr) bool {
	callee := framework.Uncalled(wrapper)
	switch value := scope.Eval(callee).(type) {
	case *python.Function, *python.Class:
		return c.wrappers[scope.DefinedName(callee)]
	case python.Opaque:
		if made, ok := value.Expr.(*syntax.Call); ok && c.wrappers[value.Scope.DefinedName(made.Func)] {
			return true
		}
	}
	return c.wrappers[ownName(scope, callee)] || patchesStdout(wrapper) ||
		words.ContainsAny(strings.ToLower(scope.DefinedName(callee)), "stdout", "captur", "pipes")
}

// wraps reports whether a function is decorated with a wrapper, or handed to one.
func (c *captures) wraps(p *lint.Pass, function *python.Function) bool {
	isWrapper := func(decorator syntax.Expr) bool { return c.isWrapper(function.Scope, decorator) }
	isHanded := func(use lint.Use) bool {
		call, ok := use.Parent().(*syntax.Call)
		return ok && !use.IsCalled() && c.wrappers[ownName(use.Scope, framework.Uncalled(call.Func))]
	}
	if slices.ContainsFunc(function.Def.Decorators, isWrapper) {
		return true
	}
	// A tool with no decorator may be registered as in add_tool(captured(function)).
	return len(c.wrappers) > 0 && len(function.Def.Decorators) == 0 && slices.ContainsFunc(p.UsesOf(function), isHanded)
}

func (c *captures) coversServer(s serving) bool {
	isForEveryCall := func(redirect lint.Use) bool {
		if redirect.Function == nil {
			return false
		}
		isMiddleware := astutil.Param(redirect.Function, "call_next") != nil
		return isMiddleware || strings.Contains(redirect.Function.Def.Name.ID, "lifespan")
	}
	isOnAtImport := func(module *python.Module) bool { return c.in(module.Scope(), onImport(module)).areOpen() }
	isOnAtStart := func(start *framework.Site) bool { return c.in(start.Scope(), blockOf(start)).hold(start.Node) }
	return slices.ContainsFunc(c.redirects, isForEveryCall) || slices.ContainsFunc(s.modules, isOnAtImport) ||
		slices.ContainsFunc(s.overStdio, isOnAtStart)
}

// walkOwnCode visits a block without the functions and classes that it defines.
func walkOwnCode(block []syntax.Stmt, visit func(syntax.Node)) {
	syntax.WalkAll(block, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
			return false
		}
		visit(node)
		return true
	})
}
