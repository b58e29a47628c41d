package mcpserve

import (
	"cmp"
	"context"
	"slices"

	"toolkit/internal/app/mcpproxy"
	"toolkit/internal/app/offer"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/runner"
	"toolkit/spec"
)

const mcpFramework = "mcp"

// newProxy gives nil, and no error, for a toolkit whose tools are to be hosted one by one.
func newProxy(ctx context.Context, options Options, offers []*offer.Offer) (*mcpproxy.Proxy, error) {
	if !slices.ContainsFunc(offers, func(o *offer.Offer) bool { return o.Tool.Framework == mcpFramework }) {
		return nil, nil
	}
	const onlyTools = "only tools are served, with no resources, prompts, progress, sampling or elicitation"
	const chooseOne = "To serve one server whole, name its file: toolkit serve FILE.py"
	if why := whyNotOneServer(offers); why != "" {
		options.Warn("%s, so %s\n%s", why, onlyTools, chooseOne)
		return nil, nil
	}
	source, first, err := startOwnServer(ctx, options, offers, nil)
	switch {
	case err == nil:
	case ctx.Err() != nil || options.HasNoTools:
		return nil, err
	case fault.Of(err).Kind == fault.Usage:
		options.Warn("%v, so %s\n%s", err, onlyTools, chooseOne)
		return nil, nil
	case options.Reloads: // The next save should bring back the whole server, which hosting could not.
		return nil, err
	default:
		options.Warn("the toolkit's own server did not start, so %s: %v", onlyTools, err)
		return nil, nil
	}
	proxying := mcpproxy.Options{
		Workers: options.Workers, StuckLimit: options.Timeout, Reloads: options.Reloads, Warn: options.Warn,
		Explain: func(name string, failure *exec.Result) string { return explain(name, failure, options.Timeout) },
	}
	if options.IsTimeoutChosen {
		proxying.Timeout = options.Timeout
	}
	if !options.Live {
		proxying.Instructions = mockModeNotice
	}
	return mcpproxy.New(ctx, proxying, source, first), nil
}

// whyNotOneServer is "" if the source leaves it possible that all the tools are on one MCP server.
func whyNotOneServer(offers []*offer.Offer) string {
	starts := map[[3]string]bool{}
	for _, o := range offers {
		if o.Tool.Framework != mcpFramework {
			return o.Tool.Name + " is not on an MCP server, as other tools are"
		}
		recipe := o.Tool.Recipe
		// A function that is handed its server may be handed any.
		if entry := entryOf(o.Tool); entry != nil || recipe.Get("made_in") != nil {
			starts[[3]string{recipe.Text("library"), entry.Text("file"), entry.Text("function")}] = true
		}
	}
	if len(starts) > 1 {
		return "the tools are on more than one server"
	}
	return ""
}

func entryOf(tool *spec.Tool) spec.Object {
	entry, _ := tool.Recipe.Get("entry").(spec.Object)
	return entry
}

// ToolsOfServer gives those of the MCP server that a file makes or starts, wherever they are defined.
func ToolsOfServer(tools []*spec.Tool, file string) []*spec.Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(tool *spec.Tool) bool {
		return tool.Framework != mcpFramework || tool.Recipe.Text("made_in") != file && entryOf(tool).Text("file") != file
	})
}

// startOwnServer calls loaded, unless it is nil, before the lifespan of this first copy begins.
func startOwnServer(
	ctx context.Context, options Options, offers []*offer.Offer, loaded func(),
) (mcpproxy.Source, exec.Server, error) {
	// The first chooses the library and the environment, so it should be one whose server is known.
	var tools, others []*spec.Tool
	for _, o := range offers {
		if entryOf(o.Tool) != nil || o.Tool.Recipe.Get("made_in") != nil {
			tools = append(tools, o.Tool)
		} else {
			others = append(others, o.Tool)
		}
	}
	tools = append(tools, others...)
	toolkit, err := withHandlersConfig(options.Tree)
	if err != nil {
		return mcpproxy.Source{}, nil, err
	}
	first, err := runner.StartServer(ctx, toolkit, options.Options, tools, loaded)
	if err != nil {
		return mcpproxy.Source{}, nil, err
	}
	find := newFinder(options, offers, first.Tools())
	hideWithin(first, options, find)
	return mcpproxy.Source{Find: find, Start: func(ctx context.Context) (exec.Server, error) {
		another, err := runner.StartServer(ctx, toolkit, options.Options, tools, nil)
		if err == nil {
			hideWithin(another, options, find)
		}
		return another, err
	}}, first, nil
}

func isFiltered(options Options) bool {
	return len(options.Filter.Include)+len(options.Filter.Exclude) > 0
}

// hideWithin tells a server which tools are left out, since one of its tools may call any other by name.
func hideWithin(server exec.Server, options Options, find func(string) mcpproxy.Tool) {
	if !isFiltered(options) {
		return
	}
	names := []string{}
	for _, definition := range server.Tools() {
		if find(definition.Name).IsHidden {
			names = append(names, definition.Name)
		}
	}
	server.Send(exec.ToServer{Kind: "hide", Message: string(jsondata.Encode(names))})
}

// newFinder matches the server's names to the tools that were read. The server's own list, with the function behind
// each name, keeps a tool hidden even if its name is made at run time.
func newFinder(options Options, offers []*offer.Offer, listed []exec.Definition) func(string) mcpproxy.Tool {
	offerOf := map[*spec.Tool]*offer.Offer{}
	for _, o := range offers {
		offerOf[o.Tool] = o
	}
	known := map[string]mcpproxy.Tool{}
	add := func(name string, tool *spec.Tool) {
		o := offerOf[tool]
		found := mcpproxy.Tool{Name: name, Spec: tool, IsHidden: o == nil || options.Filter.Excludes(name)}
		if o != nil && o.Source.EffectFromManifest {
			found.Annotate = o.Source.WithEffect
		}
		// Another server of the toolkit may have a tool of the same name.
		if earlier, isKnown := known[name]; !isKnown || offerOf[earlier.Spec] == nil {
			known[name] = found
		}
	}
	for _, tool := range options.Tree.Tools {
		add(cmp.Or(tool.ModelName, tool.Name), tool)
	}
	for _, definition := range listed {
		_, isKnown := known[definition.Name]
		for _, tool := range options.Tree.Tools {
			if !isKnown && tool.File == definition.File && tool.Symbol == definition.Symbol {
				add(definition.Name, tool)
			}
		}
	}
	// Clients may still use the name that a tool gets when it is hosted.
	for _, o := range offers {
		_, isTaken := known[o.Name]
		if !isTaken && !slices.ContainsFunc(listed, func(d exec.Definition) bool { return d.Name == o.Name }) {
			known[o.Name] = known[cmp.Or(o.Tool.ModelName, o.Tool.Name)]
		}
	}
	return func(name string) mcpproxy.Tool {
		if tool, isKnown := known[name]; isKnown {
			return tool
		}
		return mcpproxy.Tool{
			Name: name, IsHidden: !options.Filter.Includes(name) || options.Filter.Excludes(name),
			MustBeListed: isFiltered(options),
		}
	}
}
