package mcp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// unfollowed is a place that puts tools on a server, in a way that reading cannot follow.
type unfollowed struct {
	server Server
	site   *framework.Site
	reason string
}

const (
	fromAPI    = "the server's tools are generated from an API's description"
	fromRemote = "the server passes on the tools of another server"
)

// generators are FastMCP's calls that make a server which has tools already.
var generators = []struct{ name, reason string }{
	{"from_openapi", fromAPI}, {"from_fastapi", fromAPI}, {"FastMCPOpenAPI", fromAPI},
	{"as_proxy", fromRemote}, {"from_client", fromRemote}, {"create_proxy", fromRemote}, {"FastMCPProxy", fromRemote},
}

func (f *finder) skip(server Server, site *framework.Site, reason string) {
	f.unfollowed = append(f.unfollowed, unfollowed{server, site, reason})
}

// reportGaps records all that may put tools on a server besides the registrations that were read.
func (f *finder) reportGaps() {
	if f.usual.Library != nil {
		f.checkServers()
		f.checkMethods()
		f.checkMounts()
		f.checkMixins()
		f.checkOverrides()
		f.checkEscapes()
		f.checkTables()
		f.checkGeneratedCode()
	}
	if len(f.unfollowed) == 0 {
		return
	}
	mounts, middleware := f.findMounts(f.source), f.findMiddleware()
	for _, u := range f.unfollowed {
		if !f.isForwarding(u.site) {
			r := Registration{Server: u.server, mounts: above(u.server, mounts), middleware: middleware}
			r.Site = u.site
			f.source.AddGap("mcp", u.site, u.reason, r.route().recipe(f.source))
		}
	}
}

// isForwarding reports whether a site is in the tool or add_tool method of a class that stands for a server. The calls
// of such a method are read in its place.
func (f *finder) isForwarding(site *framework.Site) bool {
	for outer := site.Within; outer != nil; outer = outer.Within {
		method, ok := outer.Definition().(*python.Function)
		if ok && method.Class() != nil && isRegistering(method.Def.Name.ID) {
			return f.forwarders[method.Class()] || libraryOfClass(method.Class()) != nil
		}
	}
	return false
}

// checkReceiver looks at x.tool or x.add_tool, where x is not known to be a server, for an x that may yet be one.
func (f *finder) checkReceiver(site *framework.Site, callee syntax.Expr) {
	method, ok := callee.(*syntax.Attribute)
	if !ok || !isRegistering(method.Attr) || f.usual.Library == nil {
		return
	}
	f.followed[method] = true
	if part, ok := method.Value.(*syntax.Attribute); ok {
		if server, ok := f.Of(site.Scope(), part.Value); ok {
			f.skip(server, site, "a tool is added through the server's "+part.Attr)
			return
		}
	}
	if mayBeServer(site, method.Value) {
		f.skip(f.likelyIn(site.Module), site, "what "+method.Attr+"() is called on is chosen as the code runs")
	}
}

func (f *finder) likelyIn(module *python.Module) Server {
	server := f.likely(module)
	server.Library = cmp.Or(server.Library, FastMCP)
	return server
}

// mayBeServer is false for what is seen to be something else, such as another framework's agent.
func mayBeServer(site *framework.Site, expr syntax.Expr) bool {
	value := site.Scope().Eval(expr)
	if maker, call, _ := python.CallOf(value); call != nil {
		value = maker
	}
	switch v := value.(type) {
	case *python.Class, *python.Module:
		return false
	case python.External:
		return framework.NamedLike("fastmcp.*Provider")(v)
	case python.Parameter:
		isOther := func(hint python.Value) bool {
			_, isClass := hint.(*python.Class)
			return isClass || isForeign(hint) && !framework.NamedLike("typing.*")(hint)
		}
		i := slices.IndexFunc(v.Function.Def.Params, func(p *syntax.Param) bool { return p.Name == v.Name })
		if framework.ClassOfSelf(v) != nil || hints.Refers(v.Function.Scope, v.Function.Def.Params[i].Annotation, isOther) {
			return false
		}
	}
	isOthers := func(word string) bool {
		return slices.Contains([]string{"agent", "toolset", "registry", "toolkit", "manager"}, word)
	}
	return !slices.ContainsFunc(words.Split(syntax.LastName(expr)), isOthers)
}

// extenders are the arguments of a server's constructor that bring tools or rename them.
var extenders = []string{"providers", "transforms", "tool_transformations"}

// checkServers looks at how each server is made, and at the other packages that it is handed to.
func (f *finder) checkServers() {
	var modules []*python.Module
	for _, server := range f.made {
		call, scope := server.site.Node.(*syntax.Call), server.site.Scope()
		for _, generator := range generators {
			if scope.DefinedName(call.Func) == generator.name {
				f.skip(server, server.site, generator.reason)
			}
		}
		for _, keyword := range call.Keywords {
			if slices.Contains(extenders, keyword.Name) && f.mayChangeTools(scope.Eval(keyword.Value)) {
				f.skip(server, server.site.Beside(keyword), "the server's "+keyword.Name+" decide its tools as it runs")
			}
		}
		if !slices.Contains(modules, server.Module) {
			modules = append(modules, server.Module)
			f.checkHandovers(server.Module)
		}
	}
}

// checkHandovers finds calls such as register_tools(server), of a function from another package.
func (f *finder) checkHandovers(module *python.Module) {
	for _, entry := range module.File.Calls {
		name := syntax.LastName(entry.Call.Func)
		if !words.ContainsAny(name, "register", "_tools") {
			continue
		}
		for _, site := range f.source.CallsNamed(name) {
			if site.Node != entry.Call || !isFromPackage(site.Scope().Eval(entry.Call.Func)) {
				continue
			}
			arguments := site.Scope().Arguments(entry.Call)
			for _, argument := range slices.Concat(arguments.Positional, arguments.Named.Values) {
				if servers := f.trace(argument, 0); len(servers) == 1 {
					f.skip(servers[0], site, name+"() is from another package, and is given the server")
				}
			}
		}
	}
}

// isFromPackage reports whether a callee is a function of a package outside the tree, or a method of its objects.
func isFromPackage(callee python.Value) bool {
	opaque, _ := callee.(python.Opaque)
	if method, ok := opaque.Expr.(*syntax.Attribute); ok {
		callee, _, _ = python.CallOf(opaque.Scope.Eval(method.Value))
	}
	dotted, isExternal := callee.(python.External)
	top, _, _ := strings.Cut(string(dotted), ".")
	return isExternal && !python.IsStandardModule(top)
}

// leavesTools recognises the providers and transforms that neither add tools to those in the source nor rename them.
var leavesTools = framework.NamedLike(
	"fastmcp.*.FileSystemProvider", "fastmcp.*Skill*Provider", "fastmcp.*.Visibility", "fastmcp.*.VersionFilter")

func (f *finder) mayChangeTools(value python.Value) bool {
	switch v := value.(type) {
	case python.None:
		return false
	case *python.List:
		return slices.ContainsFunc(v.Items, f.mayChangeTools)
	case *python.Dict:
		return len(v.Keys) > 0
	}
	maker, _, _ := python.CallOf(value)
	return !leavesTools(maker)
}

// checkMethods finds the calls that add a provider or a transform.
func (f *finder) checkMethods() {
	for _, name := range []string{"add_provider", "add_transform", "add_tool_transformation"} {
		for _, site := range f.source.CallsNamed(name) {
			call := site.Node.(*syntax.Call)
			server, ok := f.method(site, call.Func, name)
			if ok && f.mayChangeTools(site.Scope().Eval(call.Argument(0, "provider"))) {
				f.skip(server, site, "what "+name+"() does to the server's tools shows only as it runs")
			}
		}
	}
}

// checkMounts finds the mounts of a server that is not known, and those that offer a server's tools a second time.
func (f *finder) checkMounts() {
	mounted := map[*framework.Site]bool{}
	for _, name := range []string{"import_server", "mount"} {
		for _, site := range f.source.CallsNamed(name) {
			call, scope := site.Node.(*syntax.Call), site.Scope()
			child := call.Argument(0, "server")
			prefix, prefixFirst := scope.Eval(child).(string)
			if prefixFirst {
				child = call.Argument(1, "server")
			}
			parent, ok := f.method(site, call.Func, name)
			// Web frameworks mount applications at paths.
			if !ok || child == nil || strings.HasPrefix(prefix, "/") || slices.ContainsFunc(call.Args, isApplication) {
				continue
			}
			switch children := f.trace(scope.Eval(child), 0); {
			case len(children) != 1:
				f.skip(parent, site, "the server that is mounted here is chosen as the code runs")
			case mounted[children[0].site] && len(site.Guards()) == 0:
				f.skip(parent, site, "this mounts a server whose tools are listed under another mount")
			case call.Keyword("tool_names") != nil:
				f.skip(parent, site, "this mount renames tools")
			default:
				mounted[children[0].site] = true
			}
		}
	}
}

// isApplication recognises server.http_app() and its like.
func isApplication(expr syntax.Expr) bool {
	call, ok := expr.(*syntax.Call)
	return ok && strings.HasSuffix(syntax.LastName(call.Func), "_app")
}

var mixins = framework.Family{Builtin: framework.NamedLike("fastmcp.contrib.*")}

// checkMixins finds where an MCPMixin registers its methods.
func (f *finder) checkMixins() {
	if !f.source.Mentions("fastmcp.contrib") || len(f.source.Subclasses(mixins)) == 0 {
		return
	}
	for _, site := range slices.Concat(f.source.CallsNamed("register_all"), f.source.CallsNamed("register_tools")) {
		call := site.Node.(*syntax.Call)
		if own, _ := framework.Callable(site.Scope().Eval(call.Func)); own == nil {
			server, _ := f.Of(site.Scope(), call.Argument(0, "mcp_server"))
			f.skip(cmp.Or(server, f.likelyIn(site.Module)), site, "an MCPMixin registers its methods as it runs")
		}
	}
}

// listers are the methods with which a subclass of a server can answer for its list of tools.
var listers = []string{"list_tools", "get_tools", "_list_tools", "_list_tools_mcp", "_mcp_list_tools"}

// checkOverrides finds a subclass that makes tools as it lists them. One that only filters them hides none from us.
func (f *finder) checkOverrides() {
	for _, server := range f.made {
		class, ok := server.maker().(*python.Class)
		if !ok {
			continue
		}
		for _, name := range listers {
			value, _ := class.Lookup(name)
			method, ok := value.(*python.Function)
			if ok && framework.ContainsNode(method.Def.Body, func(call *syntax.Call) bool {
				return framework.NamedLike("*mcp*Tool", "*mcp*Tool.from_*")(method.Body().Eval(call.Func))
			}) {
				f.skip(server, framework.SiteOf(method), "the server's own "+name+"() makes tools")
			}
		}
	}
}

// checkEscapes finds a server's tool or add_tool that is handed to other code, as in map(server.add_tool, tools).
func (f *finder) checkEscapes() {
	for _, site := range f.references {
		method := site.Node.(*syntax.Attribute)
		if f.followed[method] {
			continue
		}
		if server, ok := f.Of(site.Scope(), method.Value); ok {
			f.skip(server, site, "the server's "+method.Attr+"() is handed to other code")
		}
	}
	for _, site := range f.source.CallsNamed("getattr") {
		call := site.Node.(*syntax.Call)
		if name, ok := call.Argument(1, "").(*syntax.Str); ok && isRegistering(name.Value) {
			if server, ok := f.Of(site.Scope(), call.Args[0]); ok {
				f.skip(server, site, "the server's "+name.Value+"() is looked up by name")
			}
		}
	}
}

// checkTables finds code that writes into a server's private table of tools, or replaces what lists them.
func (f *finder) checkTables() {
	for _, module := range f.source.Modules {
		framework.WalkMentions(module, []string{"_tool_manager._tools", "_mcp_server.list_tools"}, func(site *framework.Site) {
			var table syntax.Expr
			switch n := site.Node.(type) {
			case *syntax.Assign:
				if item, ok := n.Targets[0].(*syntax.Subscript); ok {
					table = item.Value
				}
			case *syntax.Call:
				method, ok := n.Func.(*syntax.Attribute)
				if ok && slices.Contains([]string{"update", "setdefault", "list_tools"}, method.Attr) {
					table = method.Value
				}
			}
			if name := syntax.LastName(table); name == "_tools" || name == "_mcp_server" {
				server, _ := f.Of(site.Scope(), syntax.Root(table))
				f.skip(cmp.Or(server, f.likelyIn(module)), site, "this changes the server's tools through its private parts")
			}
		})
	}
}

// checkGeneratedCode finds an exec in a file that has a registration in a string.
func (f *finder) checkGeneratedCode() {
	isRegistration := func(text *syntax.Str) bool { return words.ContainsAny(text.Value, ".tool(", ".tool\n", ".add_tool(") }
	for _, site := range f.source.Calls("exec", framework.NamedLike("builtins.exec")) {
		if framework.ContainsNode(site.Module.File.Body, isRegistration) {
			f.skip(f.likelyIn(site.Module), site, "the code of tools is written as the server runs")
		}
	}
}
