package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// reach is what some code may run, found by following every reference from it. A method counts once its class and
// its name have both been met.
type reach struct {
	// seen holds the functions, classes and variables' values that were followed.
	seen map[syntax.Node]bool
	// imports are the files that the code imports by name as it runs, or is written in.
	imports []*python.Module
	// starts holds, for each place that starts a server, the call that makes the server, or nil if that is not known.
	starts []syntax.Node
	// startsWeb is set by a start of uvicorn, and mountsOnWeb by anything that makes a web application of a server.
	startsWeb, mountsOnWeb bool
	// changes are the places that alter a server or a module's variable.
	changes []change
	// importsLate is set if it imports files of the tree, or any by a computed name, as it runs.
	importsLate bool
	// subcommands are the names that it gives to argparse's add_parser.
	subcommands []string

	names   map[string]bool
	waiting map[string][]*python.Function
}

type change struct {
	node syntax.Node
	// of is the module whose variable is set. It is nil for a change to a server.
	of *python.Module
}

var (
	startMethods = []string{
		"run", "run_async", "run_stdio_async", "run_sse_async", "run_http_async", "run_streamable_http_async",
	}
	changeMethods = []string{
		"add_middleware", "add_transform", "add_tool_transformation", "add_provider", "mount", "import_server",
		"add_tool", "remove_tool", "disable", "enable",
	}
	webAdapters = []string{
		"http_app", "sse_app", "streamable_http_app", "StreamableHTTPSessionManager", "SseServerTransport",
	}
	webStarts = []python.External{"uvicorn.run", "uvicorn.Server"}
	// importers take a module's name as their first argument.
	importers = []python.External{
		"importlib.import_module", "builtins.__import__", "runpy.run_module", "uvicorn.run", "uvicorn.Config",
	}
)

func newReach() *reach {
	return &reach{seen: map[syntax.Node]bool{}, names: map[string]bool{}, waiting: map[string][]*python.Function{}}
}

// reachOnImport is what importing the modules runs, with the tools that they define.
func reachOnImport(modules ...*python.Module) *reach {
	r, loaded := newReach(), map[*python.Module]bool{}
	r.imports = slices.Clone(modules)
	for i := 0; i < len(r.imports); i++ {
		if module := r.imports[i]; !loaded[module] {
			loaded[module] = true
			r.imports = append(r.imports, module.Imports()...)
			r.topLevel(module)
		}
	}
	return r
}

func (r *reach) topLevel(module *python.Module) {
	for _, statement := range module.File.Body {
		switch n := statement.(type) {
		case *syntax.FunctionDef:
			isTool := func(decorator syntax.Expr) bool {
				return strings.HasSuffix(syntax.LastName(framework.Uncalled(decorator)), "tool")
			}
			if slices.ContainsFunc(n.Decorators, isTool) {
				r.follow(module.Scope().Definition(n))
			}
		case *syntax.ClassDef, *syntax.Import, *syntax.ImportFrom:
		default:
			if !python.IsMainGuard(n) {
				r.walk(module.Scope(), n)
			}
		}
	}
}

// covers reports whether the code at a site is reached. It does not speak for the top level of a file.
func (r *reach) covers(site *framework.Site) bool {
	return site.Within != nil && r.seen[site.Within.Node]
}

func (r *reach) follow(value python.Value) {
	switch v := value.(type) {
	case *python.Function:
		if r.enter(v.Def, v.Scope) {
			r.walkExprs(v.Scope, v.Def.Decorators...)
			for _, statement := range v.Def.Body {
				r.walk(v.Body(), statement)
			}
		}
	case *python.Class:
		if r.enter(v.Def, v.Scope) {
			r.class(v)
		}
	case python.Opaque:
		if r.enter(v.Expr, v.Scope) {
			r.walk(v.Scope, v.Expr)
		}
	case *python.List:
		for _, item := range v.Items {
			r.follow(item)
		}
	case *python.Dict:
		for _, item := range v.Values {
			r.follow(item)
		}
	}
}

// enter reports whether a node is met for the first time.
func (r *reach) enter(node syntax.Node, scope *python.Scope) bool {
	if r.seen[node] {
		return false
	}
	r.seen[node] = true
	if !slices.Contains(r.imports, scope.Module) {
		r.imports = append(r.imports, scope.Module)
	}
	return true
}

func (r *reach) class(class *python.Class) {
	for _, base := range class.Ancestry()[1:] {
		r.follow(base)
	}
	for _, statement := range class.Def.Body {
		def, isDef := statement.(*syntax.FunctionDef)
		if !isDef {
			continue
		}
		method, _ := class.Body().Definition(def).(*python.Function)
		if name := def.Name.ID; strings.HasPrefix(name, "__") || r.names[name] {
			r.follow(method)
		} else {
			r.waiting[name] = append(r.waiting[name], method)
		}
	}
}

func (r *reach) useName(name string) {
	if r.names[name] {
		return
	}
	r.names[name] = true
	for _, method := range r.waiting[name] {
		r.follow(method)
	}
}

func (r *reach) walkExprs(scope *python.Scope, exprs ...syntax.Expr) {
	for _, expr := range exprs {
		r.walk(scope, expr)
	}
}

func (r *reach) walk(scope *python.Scope, root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
			r.follow(scope.Definition(n.(syntax.Stmt)))
			return false
		case *syntax.Import:
			for _, alias := range n.Names {
				r.load(scope.Module, 0, alias.Name)
			}
		case *syntax.ImportFrom:
			r.load(scope.Module, n.Level, n.Module)
			for _, alias := range n.Names {
				r.load(scope.Module, n.Level, strings.TrimPrefix(n.Module+"."+alias.Name, "."))
			}
		case *syntax.Global:
			r.changes = append(r.changes, change{n, scope.Module})
		case *syntax.Assign:
			if attribute, ok := n.Targets[0].(*syntax.Attribute); ok {
				if module, ok := scope.EvalDotted(attribute.Value).(*python.Module); ok {
					r.changes = append(r.changes, change{n, module})
				}
			}
		case *syntax.Call:
			r.call(scope, n)
		case *syntax.Name:
			r.reference(scope.EvalDotted(n))
		case *syntax.Attribute:
			r.attribute(scope, n)
		}
		return true
	})
}

func (r *reach) load(from *python.Module, level int, dotted string) {
	if module, _ := from.Imported(python.ImportStatement{Level: level, Module: dotted}); module != nil {
		r.imports, r.importsLate = append(r.imports, module), true
	}
}

func (r *reach) reference(value python.Value) {
	dotted, isExternal := value.(python.External)
	if !isExternal {
		r.follow(value)
		return
	}
	name := string(dotted[strings.LastIndexByte(string(dotted), '.')+1:])
	r.startsWeb = r.startsWeb || slices.Contains(webStarts, dotted)
	r.mountsOnWeb = r.mountsOnWeb || slices.Contains(webAdapters, name)
}

func (r *reach) attribute(scope *python.Scope, n *syntax.Attribute) {
	r.mountsOnWeb = r.mountsOnWeb || slices.Contains(webAdapters, n.Attr)
	switch scope.EvalDotted(n.Value).(type) {
	case python.External, *python.Module:
		r.reference(scope.EvalDotted(n))
		return
	}
	r.useName(n.Attr)
	isStart := slices.Contains(startMethods, n.Attr)
	if !isStart && !slices.Contains(changeMethods, n.Attr) {
		return
	}
	made, isServer := serverBehind(scope, n.Value)
	if isServer && isStart {
		r.starts = append(r.starts, made)
	} else if isServer {
		r.changes = append(r.changes, change{node: n})
	}
}

func (r *reach) call(scope *python.Scope, call *syntax.Call) {
	callee, isExternal := scope.EvalDotted(call.Func).(python.External)
	if !isExternal {
		// Whatever its server is called, only a low-level run is given these.
		method, isMethod := call.Func.(*syntax.Attribute)
		if isMethod && method.Attr == "run" && framework.ContainsNode([]*syntax.Call{call}, isInitialisation) {
			made, _ := serverBehind(scope, method.Value)
			r.starts = append(r.starts, made)
		}
		if isMethod && method.Attr == "add_parser" {
			r.subcommands = append(r.subcommands, python.Str(scope.Eval(call.Argument(0, "name"))))
		}
		return
	}
	r.importsLate = r.importsLate || callee == "importlib.import_module" || callee == "builtins.__import__"
	first := call.Argument(0, "app")
	if first == nil {
		return
	}
	if name, isText := scope.Eval(first).(string); isText && slices.Contains(importers, callee) {
		dotted, attribute, _ := strings.Cut(name, ":")
		r.load(scope.Module, 0, dotted)
		if module, _ := scope.Module.Imported(python.ImportStatement{Module: dotted}); module != nil {
			value, _ := module.Scope().Lookup(attribute)
			r.follow(value)
		}
	}
	// A library that is handed the server may add middleware or tools to it.
	made, _ := serverBehind(scope, first)
	if made != nil && !strings.HasPrefix(string(callee), "builtins.") {
		r.changes = append(r.changes, change{node: call})
	}
}

func isInitialisation(call *syntax.Call) bool {
	name := syntax.LastName(call.Func)
	return name == "create_initialization_options" || name == "InitializationOptions"
}

// serverBehind reports whether an expression is an MCP server, and gives the call that makes it if that is known.
// Where the source does not show what it is, its name decides.
func serverBehind(scope *python.Scope, expr syntax.Expr) (made syntax.Node, isServer bool) {
	callee, call, _ := python.CallOf(scope.Eval(expr))
	if makesServer(callee) {
		return call, true
	}
	if _, isClass := callee.(*python.Class); isClass || isForeign(callee) {
		return nil, false
	}
	names := words.Split(syntax.LastName(framework.Uncalled(expr)))
	if call != nil {
		names = append(names, words.Split(syntax.LastName(call.Func))...)
	}
	return nil, slices.ContainsFunc(names, func(word string) bool {
		return slices.Contains([]string{"mcp", "fastmcp", "server", "srv", "app"}, word)
	})
}

// makesServer recognises the class of any library's server, and its alternative constructors such as from_openapi.
func makesServer(callee python.Value) bool {
	opaque, _ := callee.(python.Opaque)
	if generic, ok := opaque.Expr.(*syntax.Subscript); ok {
		callee = opaque.Scope.Eval(generic.Value)
	}
	dotted, _ := callee.(python.External)
	owner := dotted[:max(strings.LastIndexByte(string(dotted), '.'), 0)]
	return libraryOfClass(callee) != nil || libraryOfClass(owner) != nil || isLowLevelServer(callee)
}
