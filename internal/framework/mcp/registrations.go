package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Registration is a place where a function is made a tool of a server. Its Form is nil.
type Registration struct {
	functiontools.Use
	Server Server

	mounts []mount
	// middleware is that of all the tree's servers.
	middleware []middleware
}

// standalone is FastMCP's @tool that names no server.
var standalone = &functiontools.Form{Name: "tool", Modules: []string{"fastmcp.tools", "fastmcp.tools.function_tool"}}

// Registrations lists each place where a function becomes a tool.
func Registrations(source *framework.Source) []Registration {
	f := &finder{Servers: FindServers(source), source: source, registered: map[*python.Function]bool{}}
	for _, site := range source.DecoratedFunctions() {
		f.decorators(site)
	}
	for _, site := range slices.Concat(source.CallsNamed("tool"), source.CallsNamed("add_tool"), source.CallsNamed("")) {
		f.call(site)
	}
	for _, server := range f.made {
		if list := server.site.Node.(*syntax.Call).Keyword("tools"); list != nil {
			for _, item := range framework.Items(server.site.Beside(list)) {
				f.add(server, functiontools.Use{Site: item.Site}, item.Value)
			}
		}
	}
	// These need no server to be tools, since FastMCP can also collect them from a folder.
	for _, use := range standalone.Find(source) {
		if use.Decorator != nil && !f.registered[use.Function] {
			f.add(Server{Library: FastMCP}, use, use.Function)
		}
	}
	mounts := f.findMounts(source)
	middleware := f.findMiddleware()
	for i, r := range f.found {
		f.found[i].mounts = above(r.Server, mounts)
		f.found[i].middleware = middleware
	}
	return f.found
}

type finder struct {
	*Servers
	source     *framework.Source
	found      []Registration
	registered map[*python.Function]bool
}

// method gives the server in server.name, if the expression is that.
func (f *finder) method(site *framework.Site, expr syntax.Expr, name string) (Server, bool) {
	if attribute, ok := expr.(*syntax.Attribute); ok && attribute.Attr == name {
		return f.Of(site.Scope(), attribute.Value)
	}
	return Server{}, false
}

// decorators reads @server.tool and @server.tool(...).
func (f *finder) decorators(site *framework.Site) {
	for _, decorator := range site.Node.(*syntax.FunctionDef).Decorators {
		if server, ok := f.method(site, framework.Uncalled(decorator), "tool"); ok {
			arguments := functiontools.BindArguments(site.Scope(), decorator, "name", "title", "description")
			use := functiontools.Use{Site: site.Beside(decorator), Decorator: decorator, Arguments: arguments}
			f.add(server, use, site.Definition())
		}
	}
}

// call reads server.tool(f), server.add_tool(f) and server.tool(...)(f).
func (f *finder) call(site *framework.Site) {
	call := site.Node.(*syntax.Call)
	server, ok := f.method(site, framework.Uncalled(call.Func), "tool")
	if !ok {
		server, ok = f.method(site, call.Func, "add_tool")
	}
	written := call.Argument(0, "fn")
	if !ok || written == nil {
		return
	}
	arguments := functiontools.BindArguments(site.Scope(), call, "fn", "name", "title", "description")
	if _, chained := call.Func.(*syntax.Call); chained {
		arguments = functiontools.BindArguments(site.Scope(), call.Func, "name", "title", "description")
	}
	for _, value := range possibleValues(site, written) {
		f.add(server, functiontools.Use{Site: site, Arguments: arguments}, value)
	}
}

// possibleValues gives each item in turn for the variable of a loop that the site is in.
func possibleValues(site *framework.Site, expr syntax.Expr) []python.Value {
	values := []python.Value{site.Scope().Eval(expr)}
	variable, isName := expr.(*syntax.Name)
	if _, known := values[0].(*python.Function); known || !isName {
		return values
	}
	syntax.Walk(framework.StatementAt(site.Module.File.Body, variable.Start), func(node syntax.Node) bool {
		if loop, ok := node.(*syntax.For); ok && loop.Contains(variable.Span) && syntax.LastName(loop.Target) == variable.ID {
			if list, ok := site.Scope().Eval(loop.Iter).(*python.List); ok {
				values = list.Items
			}
		}
		return node.Range().Contains(variable.Span)
	})
	return values
}

// add takes a function, a bound method or Tool.from_function(...), and remarks on what it cannot follow.
func (f *finder) add(server Server, use functiontools.Use, value python.Value) {
	callee, call, scope := python.CallOf(value)
	if framework.NamedLike("fastmcp.*.from_function", "mcp.server.*.from_function")(callee) {
		value = scope.Eval(call.Argument(0, "fn"))
		use.Arguments = functiontools.BindArguments(scope, call, "fn", "name")
	}
	use.Function, use.Owner = framework.Callable(value)
	use.Bound = use.Owner != nil
	if use.Function == nil {
		if _, isName := value.(string); !isName {
			f.remark(use.Site)
		}
		return
	}
	if decorator := standalone.DecoratorOn(use.Function); decorator != nil {
		use.Arguments = functiontools.BindArguments(use.Function.Scope, decorator, "name")
	}
	f.found = append(f.found, Registration{Use: use, Server: server})
	f.registered[use.Function] = true
}

func (f *finder) remark(site *framework.Site) {
	remark := framework.Remark{
		Location: site.Location(),
		Message:  "what is registered here shows only when the server runs; to see it, give the server's command to --mcp",
	}
	if !slices.Contains(f.source.Remarks, remark) {
		f.source.Remarks = append(f.source.Remarks, remark)
	}
}
