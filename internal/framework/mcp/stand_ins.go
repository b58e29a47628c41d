package mcp

import (
	"fmt"
	"slices"

	"toolkit/internal/framework"
	"toolkit/spec"
)

// StandIns gives a tool for each server that no other mounts. It is never called, and its recipe starts that server,
// which may have only resources or prompts.
func StandIns(source *framework.Source) (tools []framework.Tool) {
	add := func(site *framework.Site, to route) {
		tool := framework.Tool{Tool: &spec.Tool{
			Name: "the server", Framework: "mcp", Location: site.Location(), Symbol: fmt.Sprint("line", site.Location().Line),
			InputSchema: framework.NoParameters(), Recipe: to.recipe(source),
		}}
		tool.Loads = to.modules()
		tool.Send = func() framework.Sent { return framework.Sent{} }
		tools = append(tools, tool)
	}
	f := finderOf(source)
	mounts := f.findMounts(source)
	for _, server := range f.made {
		if len(above(server, mounts)) == 0 {
			add(server.site, route{library: server.Library, steps: []*framework.Site{server.site}})
		}
	}
	for _, site := range slices.DeleteFunc(lowLevelServers(source), isInAgentSDK) {
		to := route{library: LowLevel1, steps: []*framework.Site{site}}
		if isVersion2(source, site) {
			to.library = LowLevel2
		}
		add(site, to)
	}
	return tools
}
