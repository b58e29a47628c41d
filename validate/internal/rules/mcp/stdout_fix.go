package mcp

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// printToStderr gives the edits that send a print to standard error. The caller checks that nothing reads it.
func printToStderr(scope *python.Scope, call *syntax.Call) []pyedit.Edit {
	keyword := astutil.AddKeyword(scope.Module, call, "file=sys.stderr")
	imports, ok := astutil.Importing(scope, call, "", "sys")
	if keyword == nil || !ok {
		return nil
	}
	return append(imports, keyword...)
}

// readers works out whether anything but the server's client may read what a function prints.
type readers struct {
	pass     *lint.Pass
	captures *captures
	// called holds the functions that the tools call, and registrations the places that make a function a tool.
	called        map[*syntax.Name]bool
	registrations map[*syntax.Name][]syntax.Node
	// hidden is set if a capture may apply to code that it does not name.
	hidden bool
	// shared holds the functions that are known to have another reader, or to have none.
	shared map[*syntax.Name]bool
}

func readReaders(p *lint.Pass) *readers {
	r := &readers{
		pass: p, captures: lint.Cached(p, readCaptures),
		called: map[*syntax.Name]bool{}, registrations: map[*syntax.Name][]syntax.Node{}, shared: map[*syntax.Name]bool{},
	}
	for _, visit := range p.Visits() {
		if p.Tools[visit.Entry].Framework == &mcp.Framework {
			r.called[visit.Function.Def.Name] = true
		}
	}
	eachRegistration(p, func(registration mcp.Registration, _ *lint.Tool) {
		name := registration.Function.Def.Name
		r.registrations[name] = append(r.registrations[name], registration.Site.Node)
	})
	r.hidden = slices.ContainsFunc(r.captures.redirects, func(redirect lint.Use) bool {
		names := enclosingNames(redirect)
		return !r.isInTool(redirect) &&
			(len(names) == 0 || !slices.ContainsFunc(p.UsesOfName(names[len(names)-1]), r.isInTool))
	})
	return r
}

// isInTool reports whether a use is in, or decorates, a function that the tools call.
func (r *readers) isInTool(use lint.Use) bool {
	return slices.ContainsFunc(use.Parents, func(parent syntax.Node) bool {
		def, ok := parent.(*syntax.FunctionDef)
		return ok && r.called[def.Name]
	})
}

// mayShare reports whether a function may also run under a capture, for a command line, or for code that we cannot see.
func (r *readers) mayShare(function *python.Function) bool {
	if shared, known := r.shared[function.Def.Name]; known {
		return shared
	}
	seen := map[*syntax.Name]bool{function.Def.Name: true}
	for queue := []*python.Function{function}; len(queue) > 0; queue = queue[1:] {
		callers, isClosed := r.callersOf(queue[0])
		if !isClosed {
			r.shared[function.Def.Name] = true
			return true
		}
		for _, caller := range callers {
			shared, known := r.shared[caller.Def.Name]
			if !seen[caller.Def.Name] && (shared || !known) {
				seen[caller.Def.Name] = true
				queue = append(queue, caller)
			}
		}
	}
	for name := range seen {
		r.shared[name] = false
	}
	return false
}

// callersOf lists a function's callers. They are closed if it runs only as a tool, or for them and with no capture.
func (r *readers) callersOf(function *python.Function) (callers []*python.Function, isClosed bool) {
	name := function.Def.Name
	if r.hidden || !r.called[name] || r.isScript(function) || r.hasUnknownDecorator(function) {
		return nil, false
	}
	for _, use := range r.pass.UsesOf(function) {
		isRegistration := func(node syntax.Node) bool { return node == use.Node || node == use.Parent() }
		switch {
		case slices.ContainsFunc(r.registrations[name], isRegistration):
		case framework.ContainsNode(function.Def.Decorators, func(node syntax.Node) bool { return node == use.Node }):
			// It is only named like its decorator, as call_tool often is.
		case use.Function == nil || !use.IsCalled() && !isGivenToThread(use):
			return nil, false
		case len(r.captures.in(use.Scope, use.Function.Def.Body)) > 0:
			// A generator or a task that is made outside the capture may run inside it.
			return nil, false
		case forPeople(use.Scope, use.Function.Def.Body).hold(use.Node):
			return nil, false
		default:
			callers = append(callers, use.Function)
		}
	}
	return callers, true
}

func isGivenToThread(use lint.Use) bool {
	call, ok := use.Parent().(*syntax.Call)
	return ok && slices.Contains([]string{"to_thread", "run_sync"}, syntax.LastName(call.Func))
}

// isScript reports whether a pyproject.toml may make a command of a function.
func (r *readers) isScript(function *python.Function) bool {
	return slices.ContainsFunc(r.pass.Projects(), func(project *lint.Project) bool {
		return project.List != nil && slices.ContainsFunc(r.pass.Lines(project.List.File), func(line string) bool {
			return strings.Contains(strings.ReplaceAll(line, "'", `"`), fmt.Sprintf(`:%s"`, function.Def.Name.ID))
		})
	})
}

// hasUnknownDecorator reports whether a decorator may capture a function's output, or make a command of it.
func (r *readers) hasUnknownDecorator(function *python.Function) bool {
	return slices.ContainsFunc(function.Def.Decorators, func(decorator syntax.Expr) bool {
		callee := framework.Uncalled(decorator)
		if slices.Contains(r.registrations[function.Def.Name], syntax.Node(decorator)) ||
			slices.Contains([]string{"tool", "call_tool"}, syntax.LastName(callee)) {
			return false
		}
		switch value := function.Scope.Eval(callee).(type) {
		case *python.Function:
			// Only one that returns a wrapper of its own is sure not to keep the function in a table of commands.
			return r.captures.wrappers[value.Def.Name.ID] || !astutil.HasIdentifier(value.Def, "wraps")
		case python.External:
			return !strings.HasPrefix(string(value), "builtins.") && !strings.HasPrefix(string(value), "functools.")
		}
		return true
	})
}

// isOnlyTheServers reports whether importing a module is always a step in starting the server.
func isOnlyTheServers(p *lint.Pass, s serving, module *python.Module) bool {
	starts := func(m *python.Module) bool {
		return slices.ContainsFunc(s.overStdio, func(start *framework.Site) bool {
			return start.Module == m && isSureToServe(s, blockOf(start), 0)
		})
	}
	return !slices.ContainsFunc(p.Code.Modules, func(other *python.Module) bool {
		hasMain := slices.ContainsFunc(other.File.Body, func(n syntax.Stmt) bool { return python.IsMainGuard(n) })
		isOutside := !slices.Contains(s.modules, other)
		return (hasMain || isOutside) && !starts(other) && slices.Contains(python.LoadedBy(other), module)
	})
}

// isSureToServe reports whether no "if" beyond an offset in a block has the program do something else than serve.
func isSureToServe(s serving, block []syntax.Stmt, from int) bool {
	starts := func(branch []syntax.Stmt) bool {
		return slices.ContainsFunc(s.starts, func(start *framework.Site) bool {
			return framework.ContainsNode(branch, func(call *syntax.Call) bool { return call == start.Node })
		})
	}
	isSure := true
	walkOwnCode(block, func(node syntax.Node) {
		if n, ok := node.(*syntax.If); ok && n.Start >= from && !python.IsMainGuard(n) {
			leaves := astutil.Contains(n, func(*syntax.Return) bool { return true }) ||
				astutil.HasIdentifier(n, "exit", "SystemExit")
			isSure = isSure && starts(n.Body) == starts(n.Else) && (starts(n.Body) || !leaves)
		}
	})
	return isSure
}
