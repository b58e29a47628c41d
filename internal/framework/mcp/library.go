package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Library is one that servers are written with.
type Library struct {
	Title, Module, Requirement string
	classes                    []python.External
	// pinned is set only in the copy that asPinned gives.
	pinned
}

// The SDK renamed its FastMCP to MCPServer in version 2.
var (
	FastMCP = &Library{
		Title: "FastMCP", Module: "fastmcp", Requirement: "fastmcp",
		classes: []python.External{"fastmcp.FastMCP", "fastmcp.server.FastMCP", "fastmcp.server.server.FastMCP"},
	}
	SDK1 = &Library{
		Title: "the MCP SDK", Module: "mcp.server.fastmcp", Requirement: "mcp<2",
		classes: []python.External{"mcp.server.fastmcp.FastMCP", "mcp.server.FastMCP", "mcp.server.fastmcp.server.FastMCP"},
	}
	SDK2 = &Library{
		Title: "the MCP SDK", Module: "mcp.server.mcpserver", Requirement: "mcp>=2",
		classes: []python.External{
			"mcp.server.mcpserver.MCPServer", "mcp.server.MCPServer", "mcp.server.mcpserver.server.MCPServer",
		},
	}
	libraries = []*Library{SDK2, SDK1, FastMCP}

	// The SDK's low-level Server takes its handlers by decorator in version 1, and as arguments in version 2.
	LowLevel1 = &Library{Title: "the MCP SDK", Module: "mcp.server.lowlevel", Requirement: "mcp<2"}
	LowLevel2 = &Library{Title: "the MCP SDK", Module: "mcp.server.lowlevel", Requirement: "mcp>=2"}
)

// asPinned gives the library in the version that a module's project pins or locks.
func (l *Library) asPinned(source *framework.Source, module *python.Module) *Library {
	versioned := *l
	versioned.pinned = pinned{
		fastmcp: source.Pin("fastmcp", module), sdk: source.Pin("mcp", module), pydantic: source.Pin("pydantic", module),
	}
	return &versioned
}

// LibraryOf gives the library of a tool's server.
func LibraryOf(tool *spec.Tool) *Library {
	for _, library := range slices.Concat(libraries, []*Library{LowLevel1, LowLevel2}) {
		if tool.Recipe.Get("library") == library.Module && tool.Recipe.Get("requirement") == library.Requirement {
			return library
		}
	}
	return FastMCP
}

func libraryOfClass(value python.Value) *Library {
	class, inTree := value.(*python.Class)
	for _, library := range libraries {
		if python.Is(value, library.classes...) || inTree && class.Inherits(library.classes...) {
			return library
		}
	}
	return nil
}

func runtime(tool *spec.Tool) pydeps.Runtime {
	return pydeps.Runtime{Packages: []string{LibraryOf(tool).Requirement}, Python: ">=3.10",
		Environment: map[string]string{
			"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false", "FASTMCP_TELEMETRY_MODE": "off",
		}}
}
