// Package mcp reads the tools of servers that are written with FastMCP or with the official Python SDK.
package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "mcp"

// Framework is FastMCP and the official SDK, whose servers are written alike.
var Framework = framework.Framework{
	Hosted: true,
	Name:   name, Title: "MCP", Markers: []string{"FastMCP", "fastmcp", "MCPServer", "mcp.tool", "mcp.server"},
	Discover: discover, Runtime: runtime, Place: place, SendsJSON: true,
	Delivery: framework.Delivery{
		Instruct: framework.AsPackage("MCP", "they name the server's file in their client's mcpServers"),
	},
	DescribeParam:  `write its hint as Annotated[..., Field(description="...")], as in %s: Annotated[str, Field(description="A city.")]`,
	ReservedTools:  []string{"mcp", "server", "app"},
	ReservedParams: []string{"self", "model_config"},
	Exports:        map[string]string{"FastMCP": "fastmcp"},
	Host: framework.Host{
		Pydantic: 2, Modules: []string{"fastmcp", "mcp"},
		Packages: "fastmcp mcp pydantic anyio starlette uvicorn jsonschema typing-extensions",
	},
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{Packages: []string{LibraryOf(tool).Requirement}, Python: ">=3.10",
		Environment: map[string]string{
			"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false", "FASTMCP_TELEMETRY_MODE": "off",
		}}
}

func discover(source *framework.Source) (tools []framework.Tool) {
	mayHide := source.Mentions(".disable(", ".enable(", "clude_tags", "remove_tool(")
	for _, registration := range Registrations(source) {
		tool := read(registration)
		tool.Conditional = mayHide || isConditional(registration.Site)
		tools = append(tools, tool)
	}
	if len(tools) == 0 {
		remarkOnLowLevelServers(source)
	}
	return tools
}

// isConditional reports whether a site is in a branch, other than that of a __main__ guard.
func isConditional(site *framework.Site) (conditional bool) {
	at := site.Node.Range()
	outermost, _ := framework.StatementAt(site.Module.File.Body, at.Start).(syntax.Stmt)
	syntax.WalkStatements([]syntax.Stmt{outermost}, func(statement syntax.Stmt) bool {
		_, branches := statement.(*syntax.If)
		conditional = conditional || branches && statement.Range().Contains(at) && !python.IsMainGuard(statement)
		return statement.Range().Contains(at)
	})
	return conditional
}

func remarkOnLowLevelServers(source *framework.Source) {
	for _, site := range source.Calls("Server", func(callee python.Value) bool { return From(callee, "mcp.server.") }) {
		source.Remarks = append(source.Remarks, framework.Remark{
			Location: framework.Locate(site.Module, site.Node.Range()),
			Message:  `a low-level Server lists its tools only as it runs; ask it with --mcp "python ` + site.Module.Path + `"`,
		})
	}
}

func read(r Registration) framework.Tool {
	tool := framework.OfFunction(name, r.Function, r.Owner)
	tool.Server, tool.Recipe = r.Server.At, recipe(r)
	for _, site := range r.steps() {
		if site.Module.Path != tool.File && !slices.Contains(tool.Loads, site.Module) {
			tool.Loads = append(tool.Loads, site.Module)
		}
	}
	tool.DoubtWrappers(r.Function)
	if r.Open {
		tool.Unresolved = []string{"name", "description"}
	}
	if given := r.Option("name"); given != nil {
		tool.Rename(given)
		tool.NameAt = framework.Locate(r.Site.Module, r.Site.Node.Range())
	}
	for _, m := range r.mounts {
		if prefix, known := m.prefix.(string); known {
			tool.ModelName = prefix + "_" + tool.ModelName
		} else if m.prefix != nil {
			tool.MarkUnresolved("name")
		}
		tool.Server = m.parent.At
	}
	doc := tool.Doc(r.Function)
	parsed := parsedDoc{description: doc}
	if r.Server.Library == FastMCP {
		parsed = parseDoc(doc)
	}
	tool.Description = parsed.description
	if r.Option("description") != nil && r.Option("description") != "" {
		tool.Description = tool.Text("description", framework.Attribute{Value: r.Option("description")})
		tool.DescriptionAt = framework.Locate(r.Site.Module, r.Site.Node.Range())
	}
	if r.Option("enabled") == false {
		tool.Off = "it is registered with enabled=False"
	}
	excluded, _ := python.Strings(r.Option("exclude_args"))
	reader := &hints.Reader{Aliases: true, Injected: func(scope *python.Scope, param *syntax.Param) bool {
		injected := isInjected(scope, param) || slices.Contains(excluded, param.Name)
		if injected {
			tool.Injected = append(tool.Injected, param.Name)
		}
		return injected
	}}
	record := framework.Signature(reader, r.Function, r.Owner != nil, doc)
	record.Open = false
	if framework.RewritesSignature(r.Function) {
		// Those that the decorator fills in seldom have a hint.
		record.Fields = slices.DeleteFunc(record.Fields,
			func(field hints.Field) bool { return field.Type.Kind == hints.Any && field.Type.Name == "" })
	}
	tool.SetInput(record, true)
	tool.Send = send(tool, r, parsed.params)
	return tool
}

// steps are the places that put a tool on the server that clients talk to, from the inside out.
func (r Registration) steps() []*framework.Site {
	sites := []*framework.Site{r.Site}
	if r.Server.site != nil {
		sites = append(sites, r.Server.site)
	}
	for _, m := range r.mounts {
		sites = append(sites, m.parent.site, m.site)
	}
	return sites
}

func recipe(r Registration) spec.Object {
	var steps []any
	for _, site := range r.steps() {
		within := ""
		if site.Within != nil {
			within = strings.TrimSuffix(framework.Symbol(site.Scope(), ""), ".")
		}
		steps = append(steps, spec.Object{
			{Key: "file", Value: site.Module.Path}, {Key: "import_roots", Value: site.Module.ImportRoots()},
			{Key: "within", Value: within},
		})
	}
	return spec.Object{
		{Key: "library", Value: r.Server.Library.Module}, {Key: "steps", Value: steps},
		{Key: "mounted", Value: len(r.mounts) > 0}, {Key: "conditional", Value: isConditional(r.Site)},
	}
}

// From reports whether a value is from outside the tree, with a dotted name that has one of the beginnings.
func From(value python.Value, beginnings ...string) bool {
	dotted, _ := value.(python.External)
	return slices.ContainsFunc(beginnings,
		func(beginning string) bool { return strings.HasPrefix(string(dotted), beginning) })
}

// IsContext recognises the Context class of any of the libraries.
func IsContext(value python.Value) bool {
	dotted, _ := value.(python.External)
	return From(value, "fastmcp.", "mcp.server.") && strings.HasSuffix(string(dotted), ".Context")
}

func isInjected(scope *python.Scope, param *syntax.Param) bool {
	isDependency := func(callee python.Value) bool {
		dotted, _ := callee.(python.External)
		return From(callee, "fastmcp.dependencies.", "fastmcp.server.dependencies.", "docket.", "uncalled_for.") ||
			From(callee, "mcp.server.") && strings.HasSuffix(string(dotted), ".Resolve")
	}
	callee, _, _ := python.CallOf(scope.Eval(param.Default))
	return isDependency(callee) ||
		hints.Refers(scope, param.Annotation, func(part python.Value) bool { return IsContext(part) || isDependency(part) })
}
