package mcp

import (
	"fmt"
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
	start, modules := r.startUp(source), r.modules()
	tool.Recipe = r.recipeWith(source, start)
	if start.needed {
		modules = append(modules, start.main.imports...)
	}
	for _, module := range modules {
		if module.Path != tool.File && !slices.Contains(tool.Loads, module) {
			tool.Loads = append(tool.Loads, module)
		}
	}
}

// recipe is a gap's, whose tools only the server can name.
func (r route) recipe(source *framework.Source) spec.Object {
	return r.recipeWith(source, r.startUp(source)).With("by_name", true)
}

func (r route) recipeWith(source *framework.Source, start startUp) spec.Object {
	steps := []any{}
	for _, site := range r.steps {
		steps = append(steps, linesOf(site).With("import_roots", site.Module.ImportRoots()).With("within", site.Enclosing()))
	}
	recipe := spec.Object{
		{Key: "library", Value: r.library.Module}, {Key: "requirement", Value: r.library.Requirement},
		{Key: "steps", Value: steps}, {Key: "mounted", Value: r.mounted}, {Key: "conditional", Value: r.conditional},
		{Key: "middleware", Value: append([]any{}, r.middleware...)}, {Key: "entry", Value: start.recipe(source)},
	}
	if server, known := r.server(); known {
		recipe = recipe.With("made_in", server.Module.Path)
		// A server that an entry point starts has one list, whichever of its tools is asked about.
		if start.entryRun != nil {
			recipe = recipe.With("server", fmt.Sprint(server.Module.Path, ":", server.Node.Range().Start))
		}
	}
	return recipe
}

// linesOf gives the file of a site, and its first and last lines.
func linesOf(site *framework.Site) spec.Object {
	last, _ := site.Module.File.Position(site.Node.Range().End)
	at := site.Location()
	return spec.Object{}.With("file", at.File).With("first", at.Line).With("last", last)
}
