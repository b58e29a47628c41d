package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/python"
	"toolkit/internal/python/interp"
	"toolkit/internal/python/syntax"
)

// A low-level Server has one handler that lists its tools and one that calls any of them. Reading follows the program
// until the server runs, then the first handler, and then the second with each tool's name.

// lowLevelReader holds what has been read of a tree's low-level servers.
type lowLevelReader struct {
	source *framework.Source
	tree   *interp.Tree
	tools  []framework.Tool
	// reached holds the calls that make a server, and the registrations of handlers, that have been read.
	reached map[syntax.Node]bool
	// origins tells apart the tools of one file that have the same name.
	origins map[[2]string][]syntax.Node
}

// lowLevelTools reads the tools of the SDK's low-level Server.
func lowLevelTools(source *framework.Source) []framework.Tool {
	if !source.Mentions("list_tools", "ListToolsRequest", "tools/list") || !source.Imports("mcp") {
		return nil
	}
	r := &lowLevelReader{
		source: source, tree: interp.NewTree(source.Project, source.Modules),
		reached: map[syntax.Node]bool{}, origins: map[[2]string][]syntax.Node{},
	}
	// A constant that is over a limit is a problem only where other reading needs it.
	defer func(refusals []python.Refusal) { source.Project.Refusals = refusals }(source.Project.Refusals)
	// Of two servers with the same tools the first is kept, so those for the project's version go first.
	servers := slices.DeleteFunc(lowLevelServers(source), isInAgentSDK)
	rank := func(site *framework.Site) int {
		if (libraryOfRegistration(site.Node) == LowLevel2) == isVersion2(source, site) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(servers, func(a, b *framework.Site) int { return rank(a) - rank(b) })
	for _, site := range servers {
		r.readFrom(site)
	}
	var unread []*framework.Site
	for _, site := range slices.DeleteFunc(listRegistrations(source), isInAgentSDK) {
		if !r.readFrom(site) {
			unread = append(unread, site)
		}
	}
	for _, site := range unread {
		to := route{library: libraryOfRegistration(site.Node), steps: []*framework.Site{site}}
		// A server that is written for both versions never comes to the code for the other one.
		isOther := func(tool framework.Tool) bool { return LibraryOf(tool.Tool) != to.library }
		if !slices.ContainsFunc(r.tools, isOther) || (to.library == LowLevel2) == isVersion2(source, site) {
			source.AddGap("mcp", site, "this gives a server its list of tools as the code runs", to.recipe(source))
		}
	}
	return r.tools
}

// isInAgentSDK is true of the server that the Claude Agent SDK makes for its tools, which have their own reader.
func isInAgentSDK(site *framework.Site) bool { return claudeagent.IsOwnFile(site.Module.Path) }

// isVersion2 reports whether a site's project gets that version of the SDK, or a later one.
func isVersion2(source *framework.Source, site *framework.Site) bool {
	return source.Pin("mcp", site.Module).AtLeast("2")
}

var serverClasses = []python.External{
	"mcp.server.Server", "mcp.server.lowlevel.Server", "mcp.server.lowlevel.server.Server",
}

func isLowLevelServer(value python.Value) bool {
	class, inTree := value.(*python.Class)
	dotted, _ := value.(python.External)
	return slices.Contains(serverClasses, dotted) || inTree && class.Inherits(serverClasses...)
}

// lowLevelServers lists the calls that make one.
func lowLevelServers(source *framework.Source) []*framework.Site {
	isServer := func(callee python.Value) bool {
		opaque, _ := callee.(python.Opaque)
		if generic, ok := opaque.Expr.(*syntax.Subscript); ok {
			callee = opaque.Scope.Eval(generic.Value)
		}
		return isLowLevelServer(callee)
	}
	sites := slices.Concat(source.Calls("Server", isServer), source.Calls("", isServer))
	for _, lineage := range source.Subclasses(framework.Family{Bases: serverClasses}) {
		sites = append(sites, source.Instantiations(lineage.Class)...)
	}
	return sites
}

// listRegistrations finds, by their spelling, the places that give a server its handler for tools/list.
func listRegistrations(source *framework.Source) (sites []*framework.Site) {
	isDecorator := func(expr syntax.Expr) bool {
		call, ok := expr.(*syntax.Call)
		return ok && syntax.LastName(call.Func) == "list_tools" && len(call.Args)+len(call.Keywords) == 0
	}
	isRegistration := func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Call:
			method, _ := n.Argument(0, "method").(*syntax.Str)
			return isDecorator(n.Func) && len(n.Args) == 1 || n.Keyword("on_list_tools") != nil ||
				syntax.LastName(n.Func) == "add_request_handler" && method != nil && method.Value == "tools/list"
		case *syntax.Assign:
			item, ok := n.Targets[0].(*syntax.Subscript)
			return ok && syntax.LastName(item.Value) == "request_handlers" &&
				syntax.LastName(item.Index) == "ListToolsRequest"
		}
		return false
	}
	for _, module := range source.Modules {
		if !module.File.Mentions("list_tools", "request_handler") {
			continue
		}
		syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
			if def, ok := node.(*syntax.FunctionDef); ok {
				if i := slices.IndexFunc(def.Decorators, isDecorator); i >= 0 {
					sites = append(sites, framework.Enclose(module, def.Decorators[i]))
				}
			} else if isRegistration(node) {
				sites = append(sites, framework.Enclose(module, node))
			}
			return true
		})
	}
	return sites
}

func libraryOfRegistration(node syntax.Node) *Library {
	call, ok := node.(*syntax.Call)
	if ok && (call.Keyword("on_list_tools") != nil || syntax.LastName(call.Func) == "add_request_handler") {
		return LowLevel2
	}
	return LowLevel1
}

func siteAt(place interp.Place) *framework.Site {
	return framework.Enclose(place.Scope.Module, place.Node)
}
