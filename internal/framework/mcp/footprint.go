package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// effects are the things that some code does which bear on a server's start.
type effects struct {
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
}

func (e *effects) add(more effects) {
	e.imports = append(e.imports, more.imports...)
	e.starts = append(e.starts, more.starts...)
	e.changes = append(e.changes, more.changes...)
	e.subcommands = append(e.subcommands, more.subcommands...)
	e.startsWeb = e.startsWeb || more.startsWeb
	e.mountsOnWeb = e.mountsOnWeb || more.mountsOnWeb
	e.importsLate = e.importsLate || more.importsLate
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

// footprint is what one piece of code does itself, and what it refers to.
type footprint struct {
	effects
	references []python.Value
	// attributes are the names that it looks up on objects, any of which may be a method's.
	attributes []string
}

// footprints holds those of functions, since a tree's entry points mostly reach the same ones.
type footprints map[*python.Function]*footprint

func (known footprints) ofFunction(function *python.Function) *footprint {
	if known[function] == nil {
		f := &footprint{}
		for _, decorator := range function.Def.Decorators {
			f.walk(function.Scope, decorator)
		}
		for _, statement := range function.Def.Body {
			f.walk(function.Body(), statement)
		}
		known[function] = f
	}
	return known[function]
}

func (f *footprint) refer(value python.Value) {
	if value != nil {
		f.references = append(f.references, value)
	}
}

func (f *footprint) walk(scope *python.Scope, root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef:
			f.refer(scope.Definition(n.(syntax.Stmt)))
			return false
		case *syntax.Import:
			for _, alias := range n.Names {
				f.load(scope.Module, 0, alias.Name)
			}
		case *syntax.ImportFrom:
			f.load(scope.Module, n.Level, n.Module)
			for _, alias := range n.Names {
				f.load(scope.Module, n.Level, strings.TrimPrefix(n.Module+"."+alias.Name, "."))
			}
		case *syntax.Global:
			f.changes = append(f.changes, change{n, scope.Module})
		case *syntax.Assign:
			if attribute, ok := n.Targets[0].(*syntax.Attribute); ok {
				if module, ok := scope.EvalDotted(attribute.Value).(*python.Module); ok {
					f.changes = append(f.changes, change{n, module})
				}
			}
		case *syntax.Call:
			f.call(scope, n)
		case *syntax.Name:
			f.reference(scope.EvalDotted(n))
		case *syntax.Attribute:
			f.attribute(scope, n)
		}
		return true
	})
}

func (f *footprint) load(from *python.Module, level int, dotted string) {
	if module, _ := from.Imported(python.ImportStatement{Level: level, Module: dotted}); module != nil {
		f.imports, f.importsLate = append(f.imports, module), true
	}
}

func (f *footprint) reference(value python.Value) {
	dotted, isExternal := value.(python.External)
	if !isExternal {
		f.refer(value)
		return
	}
	name := string(dotted[strings.LastIndexByte(string(dotted), '.')+1:])
	f.startsWeb = f.startsWeb || slices.Contains(webStarts, dotted)
	f.mountsOnWeb = f.mountsOnWeb || slices.Contains(webAdapters, name)
}

func (f *footprint) attribute(scope *python.Scope, n *syntax.Attribute) {
	f.mountsOnWeb = f.mountsOnWeb || slices.Contains(webAdapters, n.Attr)
	switch scope.EvalDotted(n.Value).(type) {
	case python.External, *python.Module:
		f.reference(scope.EvalDotted(n))
		return
	}
	f.attributes = append(f.attributes, n.Attr)
	isStart := slices.Contains(startMethods, n.Attr)
	if !isStart && !slices.Contains(changeMethods, n.Attr) {
		return
	}
	made, isServer := serverBehind(scope, n.Value)
	if isServer && isStart {
		f.starts = append(f.starts, made)
	} else if isServer {
		f.changes = append(f.changes, change{node: n})
	}
}

func (f *footprint) call(scope *python.Scope, call *syntax.Call) {
	callee, isExternal := scope.EvalDotted(call.Func).(python.External)
	if !isExternal {
		// Whatever its server is called, only a low-level run is given these.
		method, isMethod := call.Func.(*syntax.Attribute)
		if isMethod && method.Attr == "run" && framework.ContainsNode([]*syntax.Call{call}, isInitialisation) {
			made, _ := serverBehind(scope, method.Value)
			f.starts = append(f.starts, made)
		}
		if isMethod && method.Attr == "add_parser" {
			f.subcommands = append(f.subcommands, python.Str(scope.Eval(call.Argument(0, "name"))))
		}
		return
	}
	f.importsLate = f.importsLate || callee == "importlib.import_module" || callee == "builtins.__import__"
	first := call.Argument(0, "app")
	if first == nil {
		return
	}
	if name, isText := scope.Eval(first).(string); isText && slices.Contains(importers, callee) {
		dotted, attribute, _ := strings.Cut(name, ":")
		f.load(scope.Module, 0, dotted)
		if module, _ := scope.Module.Imported(python.ImportStatement{Module: dotted}); module != nil {
			value, _ := module.Scope().Lookup(attribute)
			f.refer(value)
		}
	}
	// A library that is handed the server may add middleware or tools to it.
	made, _ := serverBehind(scope, first)
	if made != nil && !strings.HasPrefix(string(callee), "builtins.") {
		f.changes = append(f.changes, change{node: call})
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
