package mcp

import (
	"cmp"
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
func Registrations(source *framework.Source) []Registration { return finderOf(source).found }

func finderOf(source *framework.Source) *finder {
	return framework.Once(source, func() *finder { return find(source) })
}

func find(source *framework.Source) *finder {
	f := &finder{
		Servers: FindServers(source), registered: map[*python.Function]bool{},
		followed: map[syntax.Expr]bool{}, forwarders: map[*python.Class]bool{},
	}
	for _, site := range source.DecoratedFunctions() {
		f.decorators(site)
	}
	chained := functiontools.ChainedCalls(source)
	for _, name := range append(f.findReferences(), "") {
		for _, site := range source.CallsNamed(name) {
			if !chained[site.Node.(*syntax.Call)] {
				f.call(site)
			}
		}
	}
	for _, server := range f.made {
		f.constructorList(server)
	}
	// These need no server to be tools, since FastMCP can also collect them from a folder.
	for _, use := range standalone.Find(source) {
		if use.Decorator != nil && !f.registered[use.Function] {
			f.add(Server{Library: FastMCP}, use)
		}
	}
	mounts := f.findMounts(source)
	middleware := f.findMiddleware()
	for i, r := range f.found {
		f.found[i].mounts = above(r.Server, mounts)
		f.found[i].middleware = middleware
	}
	return f
}

type finder struct {
	*Servers
	found      []Registration
	registered map[*python.Function]bool
	// unfollowed holds the registrations that were met, and could not be read.
	unfollowed []unfollowed
	// references are the places that name an attribute called tool or add_tool.
	references []*framework.Site
	// followed holds each server.tool and server.add_tool that is applied where it can be seen.
	followed map[syntax.Expr]bool
	// forwarders are the tree's classes whose instances were taken for servers.
	forwarders map[*python.Class]bool
}

func isRegistering(method string) bool { return method == "tool" || method == "add_tool" }

// findReferences fills references, and returns the names by which the methods are called: their own, and those of the
// variables that hold them. It leaves out a function that replaces a method, which keeps the original only to call it
// for the tools that are read.
func (f *finder) findReferences() (names []string) {
	names = []string{"tool", "add_tool"}
	for _, module := range f.source.Modules {
		var references, aliases []*framework.Site
		replacing := map[*framework.Site]bool{}
		framework.WalkWords(module, []string{".tool", ".add_tool"}, func(node syntax.Node, within *framework.Site) {
			switch n := node.(type) {
			case *syntax.Assign:
				if target, ok := n.Targets[0].(*syntax.Attribute); ok && isRegistering(target.Attr) {
					replacing[within] = true
				} else if value, ok := n.Value.(*syntax.Attribute); ok && isRegistering(value.Attr) {
					aliases = append(aliases, &framework.Site{Module: module, Node: n.Targets[0], Within: within})
				}
			case *syntax.Attribute:
				if isRegistering(n.Attr) {
					references = append(references, &framework.Site{Module: module, Node: n, Within: within})
				}
			}
		})
		isReplacing := func(site *framework.Site) bool { return replacing[site.Within] }
		f.references = append(f.references, slices.DeleteFunc(references, isReplacing)...)
		for _, alias := range slices.DeleteFunc(aliases, isReplacing) {
			if name, ok := alias.Node.(*syntax.Name); ok && !slices.Contains(names, name.ID) {
				names = append(names, name.ID)
			}
		}
	}
	return names
}

// method gives the server in server.name, if the expression is that or a variable that holds it.
func (f *finder) method(site *framework.Site, expr syntax.Expr, name string) (Server, bool) {
	scope := site.Scope()
	if _, isName := expr.(*syntax.Name); isName {
		alias, _ := scope.Eval(expr).(python.Opaque)
		scope, expr = alias.Scope, alias.Expr
	}
	attribute, ok := expr.(*syntax.Attribute)
	if !ok || attribute.Attr != name {
		return Server{}, false
	}
	server, ok := f.Of(scope, attribute.Value)
	if ok {
		f.followed[attribute] = true
		maker, _, _ := python.CallOf(scope.Eval(attribute.Value))
		if class, ok := maker.(*python.Class); ok {
			f.forwarders[class] = true
		}
	}
	return server, ok
}

// decorators reads @server.tool and @server.tool(...).
func (f *finder) decorators(site *framework.Site) {
	function := site.Definition().(*python.Function)
	for _, decorator := range function.Def.Decorators {
		server, ok := f.method(site, framework.Uncalled(decorator), "tool")
		if !ok {
			f.checkReceiver(site.Beside(decorator), framework.Uncalled(decorator))
			continue
		}
		arguments := functiontools.BindArguments(site.Scope(), decorator, "name", "title", "description")
		f.add(server, functiontools.Use{
			Function: function, Site: site.Beside(decorator), Decorator: decorator, Arguments: arguments,
		})
	}
}

// call reads server.tool(f), server.add_tool(f) and server.tool(...)(f), in each round of the loops around it.
func (f *finder) call(site *framework.Site) {
	call := site.Node.(*syntax.Call)
	server, ok := f.method(site, framework.Uncalled(call.Func), "tool")
	if !ok {
		server, ok = f.method(site, call.Func, "add_tool")
	}
	if !ok {
		f.checkReceiver(site, framework.Uncalled(call.Func))
		return
	}
	written := cmp.Or(call.Argument(0, "fn"), call.Keyword("name_or_fn"), call.Keyword("tool"))
	if _, isName := site.Scope().Eval(written).(string); isName || written == nil {
		f.skip(server, site, "the decorator that is made here is applied somewhere else")
		return
	}
	rounds := f.source.Rounds(site)
	if function := framework.OriginOf(site.Scope(), written).Function; function != nil {
		rounds = []*python.Scope{site.Scope()} // Each round has the same def.
	}
	for _, scope := range rounds {
		use := functiontools.Use{Site: site}
		use.Arguments = functiontools.BindArguments(scope, call, "fn", "name", "title", "description")
		if _, chained := call.Func.(*syntax.Call); chained {
			use.Arguments = functiontools.BindArguments(scope, call.Func, "name", "title", "description")
		}
		f.addGiven(server, use, scope.Eval(written), framework.OriginOf(scope, written))
	}
}

// constructorList reads FastMCP(tools=[...]).
func (f *finder) constructorList(server Server) {
	list := server.site.Node.(*syntax.Call).Keyword("tools")
	if list == nil || server.site.Scope().Eval(list) == (python.None{}) {
		return
	}
	items, unknown := f.source.Flatten(server.site.Beside(list))
	for _, item := range items {
		f.addGiven(server, functiontools.Use{Site: item.Site}, item.Value, framework.OriginOfValue(item.Value))
	}
	if len(unknown) > 0 {
		f.skip(server, server.site.Beside(list), "the server's list of tools is made as the code runs")
	}
}

var isFromFunction = framework.NamedLike("fastmcp.*.from_function", "mcp.server.*.from_function")

// addGiven takes a function, a bound method, a wrapper around either, or Tool.from_function(...).
func (f *finder) addGiven(server Server, use functiontools.Use, value python.Value, origin framework.Origin) {
	callee, call, scope := python.CallOf(value)
	if isFromFunction(callee) {
		origin = framework.OriginOf(scope, call.Argument(0, "fn"))
		use.Arguments = functiontools.BindArguments(scope, call, "fn", "name")
	}
	use = use.From(origin)
	_, isNamed := use.Option("name").(string)
	// Only a round of a loop makes a scope that belongs to nothing, and a def there is not the same in each round.
	inRound := use.Function != nil && !use.Function.TopLevel() && use.Function.Scope.Owner() == nil
	if use.Function == nil || use.Renamed && !isNamed || inRound {
		f.skip(server, use.Site, "what is registered here is chosen as the code runs")
		return
	}
	if decorator := standalone.DecoratorOn(use.Function); decorator != nil {
		use.Arguments = functiontools.BindArguments(use.Function.Scope, decorator, "name")
	}
	f.add(server, use)
}

func (f *finder) add(server Server, use functiontools.Use) {
	f.found = append(f.found, Registration{Use: use, Server: server})
	f.registered[use.Function] = true
}
