package mcp

import (
	"cmp"
	"slices"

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

var privateParts = []string{"_tool_manager._tools", "_mcp_server.list_tools"}

// checkTables finds code that writes into a server's private table of tools, or replaces what lists them.
func (f *finder) checkTables() {
	for _, module := range f.source.Modules {
		framework.WalkMentions(module, privateParts, func(site *framework.Site) {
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
	isRegistration := func(text *syntax.Str) bool {
		return words.ContainsAny(text.Value, ".tool(", ".tool\n", ".add_tool(")
	}
	for _, site := range f.source.Calls("exec", framework.NamedLike("builtins.exec")) {
		if framework.ContainsNode(site.Module.File.Body, isRegistration) {
			f.skip(f.likelyIn(site.Module), site, "the code of tools is written as the server runs")
		}
	}
}
