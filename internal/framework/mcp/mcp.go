// Package mcp reads the tools of servers that are written with FastMCP or with the official Python SDK.
package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// Framework is FastMCP and the official SDK, whose servers are written alike.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{
		Name: "mcp", Title: "MCP", Hosted: true, ListsTools: true, Runtime: runtime, Place: place, SendsJSON: true,
		StartUp:        startUpCode,
		Markers:        []string{"FastMCP", "fastmcp", "MCPServer", "mcp.tool", "mcp.server"},
		DescribeParam:  `write %s: Annotated[HINT, Field(description="...")]`,
		ReservedTools:  []string{"mcp", "server", "app"},
		ReservedParams: []string{"self", "model_config"},
		Exports:        map[string]string{"FastMCP": "fastmcp"},
		Host: framework.Host{
			Pydantic: 2, Modules: []string{"fastmcp", "mcp"},
			Packages: "fastmcp mcp pydantic anyio starlette uvicorn jsonschema typing-extensions",
		},
		Delivery: framework.AsPackage("MCP", "they name the server's file in their client's mcpServers"),
	},
	Mistakes: &functiontools.Mistakes{DropsProse: true},
	Injected: functiontools.Injection{Override: overrideInjection},
	Aliases:  true, ParamsInDescription: true, Discover: discover,
}).Build()

func discover(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	tools = lowLevelTools(source)
	f := finderOf(source)
	var switches []*python.Module
	if len(f.found) > 0 {
		switches = modulesWithSwitches(source)
	}
	hasPrefixes := slices.ContainsFunc(f.found, Registration.isPrefixed)
	definitions := framework.Definitions{}
	for i, r := range f.found {
		tool := read(s, source, r)
		many := tool.MakesMany(r.Server.factory())
		if many != python.Never {
			f.skip(r.Server, r.Site, framework.ComputedName)
		}
		if many == python.Always {
			continue
		}
		if definitions.IsSecondName(tool.Tool) {
			f.skip(r.Server, r.Site, framework.SecondName)
		}
		// Its server is not known, and may be one that is mounted under a prefix.
		if hasPrefixes && r.Server.site == nil {
			tool.MarkUnresolved("name")
		}
		tool.Conditional = tool.Conditional || slices.ContainsFunc(switches, r.isInProgramOf)
		if last := len(tools) - 1; last >= 0 && i > 0 && tools[last].Name == tool.Name && r.isElseOf(f.found[i-1]) {
			tools[last].Conditional, tools[last].Condition = false, ""
			guards := r.guards(source)
			tools[last].OfferIf(guards[:max(0, len(guards)-1)])
			continue
		}
		tools = append(tools, tool.Tool)
	}
	f.reportGaps()
	return tools
}

// isElseOf reports whether two registrations are in the two branches of one if, so that one or the other runs.
func (r Registration) isElseOf(other Registration) bool {
	mine, theirs := r.Site.Guards(), other.Site.Guards()
	last := len(mine) - 1
	return last >= 0 && len(mine) == len(theirs) && mine[last].Node == theirs[last].Node && mine[last] != theirs[last]
}

func (r Registration) isPrefixed() bool {
	return slices.ContainsFunc(r.mounts, func(m mount) bool { return m.prefix != nil })
}

// isInProgramOf reports whether a module may be part of the program that serves the tool. A repository can hold
// several, each in a folder of its own.
func (r Registration) isInProgramOf(other *python.Module) bool {
	isUnder := func(module, top *python.Module) bool {
		root := top.ImportRoots()[0]
		return root == "." || strings.HasPrefix(module.Path, root+"/")
	}
	return slices.ContainsFunc(r.steps(), func(step *framework.Site) bool {
		return isUnder(step.Module, other) || isUnder(other, step.Module)
	})
}

// modulesWithSwitches lists those that filter tools by tag, or call a method that turns tools on or off. What another
// library makes, such as a profiler, has no tools.
func modulesWithSwitches(source *framework.Source) (modules []*python.Module) {
	calls := slices.Concat(source.CallsNamed("disable"), source.CallsNamed("enable"), source.CallsNamed("remove_tool"))
	for _, site := range calls {
		method, isMethod := site.Node.(*syntax.Call).Func.(*syntax.Attribute)
		if !isMethod {
			continue
		}
		receiver := site.Scope().Eval(method.Value)
		if maker, call, _ := python.CallOf(receiver); call != nil {
			receiver = maker
		}
		if !isForeign(receiver) {
			modules = append(modules, site.Module)
		}
	}
	if source.Mentions(tagFilters...) {
		for _, module := range source.Modules {
			if framework.ContainsNode(module.File.Body, isTagFilter) {
				modules = append(modules, module)
			}
		}
	}
	return modules
}

var tagFilters = []string{"include_tags", "exclude_tags"}

// isTagFilter recognises one as a keyword, an attribute or a key of a dict.
func isTagFilter(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Keyword:
		return slices.Contains(tagFilters, n.Name)
	case *syntax.Attribute:
		return slices.Contains(tagFilters, n.Attr)
	case *syntax.Str:
		return slices.Contains(tagFilters, n.Value)
	}
	return false
}

// isForeign reports whether a value is from a library that has nothing to do with MCP.
func isForeign(value python.Value) bool {
	dotted, isExternal := value.(python.External)
	return isExternal && !strings.Contains(strings.ToLower(string(dotted)), "mcp")
}

// isConditional reports whether a site runs only under some condition in its own file.
func isConditional(site *framework.Site) bool { return len(site.Guards()) > 0 }

// guards lists the conditions under which the tool is on the server that clients talk to. Those without which there is
// no such server are left out.
func (r Registration) guards(source *framework.Source) []framework.Guard {
	guards, outermost := source.Guards(r.Site), r.Server
	for _, m := range r.mounts {
		guards = append(guards, source.Guards(m.site)...)
		outermost = m.parent
	}
	if len(guards) > 0 && outermost.site != nil {
		shared := source.Guards(outermost.site)
		guards = slices.DeleteFunc(guards, func(guard framework.Guard) bool { return slices.Contains(shared, guard) })
	}
	if call, ok := r.Site.Node.(*syntax.Call); ok {
		if inner, chained := call.Func.(*syntax.Call); chained {
			call = inner
		}
		if enabled := call.Keyword("enabled"); enabled != nil && r.Site.Scope().Truth(enabled) == python.Maybe {
			guards = append(guards, framework.Guard{Node: enabled, Text: r.Site.Phrase(enabled, true)})
		}
	}
	return guards
}

func read(s *functiontools.Spec, source *framework.Source, r Registration) *functiontools.Reading {
	library := r.Pinned(source)
	r.Form = &functiontools.Form{
		Kind: functiontools.Registration, Docstring: library.dialect(),
		Options: functiontools.Options{Name: "name", Description: "description"},
	}
	tool := s.Read(source, r.Use)
	tool.Server = r.Server.At
	tool.Conditional, tool.Condition = false, ""
	tool.OfferIf(r.guards(source))
	r.route().attach(source, &tool.Tool)
	for _, m := range r.mounts {
		library.renameMounted(&tool.Tool, m)
		tool.Server = m.parent.At
	}
	library.remarkOnVersion(&tool.Tool)
	if given := r.Option("description"); given != nil && given != "" {
		tool.DescriptionAt = r.Site.Location()
	}
	if r.Option("enabled") == false {
		tool.Off = "it is registered with enabled=False"
	}
	annotations := framework.Annotations(r.Option("annotations"), r.Option("title"))
	tool.Effect = framework.EffectOf(annotations)
	tool.EffectUnread = framework.AreComputed(r.Option("annotations")) || r.Open && r.Option("annotations") == nil
	tool.ReadResult = func() framework.Result { return library.result(tool) }
	tool.Send = func() framework.Sent {
		sent := library.send(tool)
		sent.Annotations = annotations
		return sent
	}
	return tool
}

// IsContext recognises the Context class of any of the libraries.
var IsContext = framework.NamedLike("fastmcp.Context", "fastmcp.*.Context", "mcp.server.Context",
	"mcp.server.*.Context")

var isDependency = framework.NamedLike(
	"fastmcp.dependencies.*", "fastmcp.server.dependencies.*", "docket.*", "uncalled_for.*",
	"mcp.server.Resolve", "mcp.server.*.Resolve",
)

// overrideInjection picks a Context, a dependency, and what exclude_args names.
func overrideInjection(r *functiontools.Reading, param *syntax.Param) python.Certainty {
	scope := r.Entry.Scope
	excluded, _ := python.Strings(r.Use.Option("exclude_args"))
	defaultMaker, _, _ := python.CallOf(scope.Eval(param.Default))
	// A decorator that rewrites the signature fills in parameters of its own, which seldom have a hint.
	isDecorators := r.Wrappers.RewritesSignature && param.Annotation == nil
	if slices.Contains(excluded, param.Name) || isDecorators || isDependency(defaultMaker) ||
		hints.Refers(scope, param.Annotation, IsContext) || hints.Refers(scope, param.Annotation, isDependency) {
		return python.Always
	}
	return python.Never
}
