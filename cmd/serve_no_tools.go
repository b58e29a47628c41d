package cmd

import (
	"slices"

	"toolkit/internal/app/mcpserve"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/framework/source"
	"toolkit/spec"
)

// serverWithNoTools is for an MCP server that has only resources or prompts. It adds a tool that stands for that
// server to the workspace, and returns it. For any other toolkit it returns nil.
func serverWithNoTools(w *workspace.Workspace) (*spec.Tool, error) {
	isMarked := func(tool *spec.Tool) bool { return !isTakenForTool(w, tool) }
	if w.Symbol != "" || len(w.Gaps()) > 0 || slices.ContainsFunc(servedTools(w), isMarked) {
		return nil, nil
	}
	find := func(code *source.Code) []framework.Tool {
		return slices.DeleteFunc(mcp.StandIns(code.Source), func(server framework.Tool) bool {
			return !w.Covers(server.File) && len(mcpserve.ToolsOfServer([]*spec.Tool{server.Tool}, w.Part)) == 0
		})
	}
	servers := find(w.Code)
	if len(servers) == 0 {
		return nil, nil
	} else if len(servers) > 1 {
		return nil, fault.New(fault.Usage, "there are %d MCP servers here, and no tools\n"+
			"Name the file of one: toolkit serve %s", len(servers), w.Show(servers[0].File))
	}
	tree, err := w.Amend(func(code *source.Code) {
		servers = find(code)
		code.Tools = append(code.Tools, servers...)
	})
	if err != nil || len(servers) == 0 { // A file may have been saved since it was read.
		return nil, err
	}
	w.Tree = tree
	return servers[0].Tool, nil
}

// isTakenForTool is true of a function that is a tool only because its file was named, and has no other.
func isTakenForTool(w *workspace.Workspace, tool *spec.Tool) bool {
	return tool.Framework == "python" && slices.Contains(w.Code.Adopted, tool)
}
