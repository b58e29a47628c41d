package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/spec"
)

// route is the code that must run for a tool to be on the server that clients talk to.
type route struct {
	library *Library
	// steps are the places that register the tool, make its server and mount that, from the inside out.
	steps       []*framework.Site
	mounted     bool
	conditional bool
	// middleware lists the calls that add some in front of the tool.
	middleware []any
}

func (r Registration) route() route {
	return route{r.Server.Library, r.steps(), len(r.mounts) > 0, isConditional(r.Site), r.middlewareLines()}
}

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

// attach gives a tool its recipe, and the files that are loaded with it.
func (r route) attach(source *framework.Source, tool *framework.Tool) {
	tool.Recipe = r.recipe(source)
	for _, site := range r.steps {
		if site.Module.Path != tool.File && !slices.Contains(tool.Loads, site.Module) {
			tool.Loads = append(tool.Loads, site.Module)
		}
	}
}

func (r route) recipe(_ *framework.Source) spec.Object {
	var steps []any
	for _, site := range r.steps {
		steps = append(steps, spec.Object{
			{Key: "file", Value: site.Module.Path}, {Key: "import_roots", Value: site.Module.ImportRoots()},
			{Key: "within", Value: site.Enclosing()},
		})
	}
	return spec.Object{
		{Key: "library", Value: r.library.Module}, {Key: "requirement", Value: r.library.Requirement},
		{Key: "steps", Value: steps}, {Key: "mounted", Value: r.mounted}, {Key: "conditional", Value: r.conditional},
		{Key: "middleware", Value: append([]any{}, r.middleware...)},
	}
}
