package mcp

import "toolkit/internal/framework"

// lowLevelTools reads the tools of the SDK's low-level Server.
func lowLevelTools(source *framework.Source) []framework.Tool {
	for _, site := range source.Calls("Server", framework.NamedLike("mcp.server.*")) {
		to := route{library: LowLevel1, steps: []*framework.Site{site}}
		source.AddGap("mcp", site, "a low-level Server lists its tools as it runs", to.recipe(source))
	}
	return nil
}
