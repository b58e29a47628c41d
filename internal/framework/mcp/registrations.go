package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Registration is a function being made a tool.
type Registration struct {
	Function *python.Function
	// Owner is the class of a bound method, or nil.
	Owner  *python.Class
	Server Server
	// Site is the decorator, or the call.
	Site *framework.Site
	// Decorates is set for a decorator.
	Decorates bool
	// Arguments are those that go with the function. A name that is given by position is among the named.
	python.Arguments

	mounts []mount
}

// Option is the value of a keyword, or nil if that is not given or is None. One that is computed is a python.Opaque.
func (r Registration) Option(keyword string) python.Value {
	switch value, given := r.Get(-1, keyword); {
	case !given || value == python.None{}:
		return nil
	case value == nil:
		return python.Opaque{}
	default:
		return value
	}
}

var standaloneDecorators = []python.External{"fastmcp.tools.tool", "fastmcp.tools.function_tool.tool"}

// Registrations lists each place where a function becomes a tool.
func Registrations(source *framework.Source) []Registration {
	f := &finder{Servers: FindServers(source), source: source}
	for _, site := range source.DecoratedFunctions() {
		f.decorators(site)
	}
	for _, site := range slices.Concat(source.CallsNamed("tool"), source.CallsNamed("add_tool"), source.CallsNamed("")) {
		f.call(site)
	}
	for _, server := range f.made {
		if list := server.site.Node.(*syntax.Call).Keyword("tools"); list != nil {
			for _, item := range framework.Items(&framework.Site{
				Module: server.Module, Node: list, Within: server.site.Within,
			}) {
				f.add(Registration{Server: server, Site: item.Site}, item.Value)
			}
		}
	}
	// These need no server to be tools, since FastMCP can also collect them from a folder.
	for _, site := range source.DecoratedFunctions() {
		decorator := standaloneDecorator(site.Scope(), site.Node.(*syntax.FunctionDef))
		if decorator != nil && !f.has[site.Definition()] {
			f.add(Registration{Server: Server{Library: FastMCP}, Site: beside(site, decorator), Decorates: true},
				site.Definition())
		}
	}
	mounts := f.findMounts(source)
	for i, r := range f.found {
		f.found[i].mounts = above(r.Server, mounts)
	}
	return f.found
}

type finder struct {
	*Servers
	source *framework.Source
	found  []Registration
	has    map[python.Value]bool
}

func beside(site *framework.Site, node syntax.Node) *framework.Site {
	return &framework.Site{Module: site.Module, Node: node, Within: site.Within}
}

// method gives the server in server.name, if the expression is that.
func (f *finder) method(site *framework.Site, expr syntax.Expr, name string) (Server, bool) {
	if attribute, ok := expr.(*syntax.Attribute); ok && attribute.Attr == name {
		return f.Of(site.Scope(), attribute.Value)
	}
	return Server{}, false
}

// options reads the arguments of a decorator's call. Those that come by position, from the first on, get their names.
func options(scope *python.Scope, expr syntax.Expr, first int, names ...string) (arguments python.Arguments) {
	if call, called := expr.(*syntax.Call); called {
		arguments = scope.Arguments(call)
	}
	for i := 0; i < len(names) && first+i < len(arguments.Positional); i++ {
		arguments.Set(names[i], arguments.Positional[first+i])
	}
	return arguments
}

func (f *finder) decorators(site *framework.Site) {
	for _, decorator := range site.Node.(*syntax.FunctionDef).Decorators {
		if server, ok := f.method(site, framework.Uncalled(decorator), "tool"); ok {
			arguments := options(site.Scope(), decorator, 0, "name", "title", "description")
			f.add(Registration{Server: server, Site: beside(site, decorator), Decorates: true, Arguments: arguments},
				site.Definition())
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
	r := Registration{
		Server: server, Site: site, Arguments: options(site.Scope(), call, 1, "name", "title", "description"),
	}
	if _, chained := call.Func.(*syntax.Call); chained {
		r.Arguments = options(site.Scope(), call.Func, 0, "name", "title", "description")
	}
	for _, value := range possibleValues(site, written) {
		f.add(r, value)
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
func (f *finder) add(r Registration, value python.Value) {
	callee, call, scope := python.CallOf(value)
	if From(callee, "fastmcp.", "mcp.server.") && syntax.LastName(call.Func) == "from_function" {
		value, r.Arguments = scope.Eval(call.Argument(0, "fn")), options(scope, call, 1, "name")
	}
	r.Function, r.Owner = framework.Callable(value)
	if r.Function == nil {
		if _, isName := value.(string); !isName {
			f.remark(r.Site)
		}
		return
	}
	if decorator := standaloneDecorator(r.Function.Scope, r.Function.Def); decorator != nil {
		r.Arguments = options(r.Function.Scope, decorator, 0, "name")
	}
	if f.has == nil {
		f.has = map[python.Value]bool{}
	}
	f.found, f.has[r.Function] = append(f.found, r), true
}

func (f *finder) remark(site *framework.Site) {
	remark := framework.Remark{
		Location: framework.Locate(site.Module, site.Node.Range()),
		Message:  "what is registered here shows only when the server runs; to see it, give the server's command to --mcp",
	}
	if !slices.Contains(f.source.Remarks, remark) {
		f.source.Remarks = append(f.source.Remarks, remark)
	}
}

func standaloneDecorator(scope *python.Scope, def *syntax.FunctionDef) syntax.Expr {
	for _, decorator := range def.Decorators {
		if python.Is(scope.Eval(framework.Uncalled(decorator)), standaloneDecorators...) {
			return decorator
		}
	}
	return nil
}
