package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python/syntax"
)

// middleware is a call that puts middleware or a transform in front of a server's tools.
type middleware struct {
	server Server
	site   *framework.Site
}

func (f *finder) findMiddleware() (found []middleware) {
	for _, name := range []string{"add_middleware", "add_transform"} {
		for _, site := range f.source.CallsNamed(name) {
			if server, ok := f.method(site, site.Node.(*syntax.Call).Func, name); ok && server.site != nil {
				found = append(found, middleware{server, site})
			}
		}
	}
	return found
}

// middlewareLines lists the calls that add middleware in front of the tool. The worker says which of them did not run.
func (r Registration) middlewareLines() []any {
	lines := []any{}
	for _, m := range r.middleware {
		if slices.Contains(r.steps(), m.server.site) {
			lines = append(lines, linesOf(m.site))
		}
	}
	return lines
}
