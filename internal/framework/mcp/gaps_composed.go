package mcp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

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
