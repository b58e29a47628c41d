package validate

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// registrations gives each of the toolkit's, with its tool. That is nil for one that is turned off.
func (c *context) registrations(each func(mcp.Registration, *tool)) {
	tools := map[*python.Function]*tool{}
	for _, t := range c.toolsOf(&mcp.Framework) {
		tools[t.Entry] = t
	}
	if len(tools) > 0 {
		for _, r := range fact(c, func(c *context) []mcp.Registration { return mcp.Registrations(c.code.Source) }) {
			each(r, tools[r.Function])
		}
	}
}

func checkMCPDecorators(p *pass) {
	checkServerKeywords(p)
	p.registrations(func(r mcp.Registration, t *tool) {
		_, called := r.Site.Node.(*syntax.Call)
		_, onServer := framework.Uncalled(r.Site.Node.(syntax.Expr)).(*syntax.Attribute)
		params, written := r.Function.Def.Params, r.Site.Text(r.Site.Node)
		call, ok := r.Site.Node.(*syntax.Call)
		if ok && syntax.LastName(call.Func) == "tool" && onServer && r.Server.At.File != "" {
			checkToolKeywords(p, r, call, t)
		}
		switch {
		case !r.Decorates || !onServer:
		case !called && r.Server.Library != mcp.FastMCP:
			p.foundIn(r.Site.Module, r.Site.Node, t, "the SDK's decorator must be called").advise("write @%s()", written).
				mend(pyedit.Insert(r.Site.Node.Range().End, "()"))
		case r.Function.Class() != nil && len(params) > 0 && (params[0].Name == "self" || params[0].Name == "cls"):
			decorator, _, _ := strings.Cut(written, "(")
			finding := p.foundIn(r.Site.Module, r.Site.Node, t, "@%s is on a method, so %s is one of the tool's parameters",
				decorator, params[0].Name).
				advise("register the method of an instance, as in %s()(instance.%s)", decorator, r.Function.Def.Name.ID)
			finding.costs("Depending on the version, the import fails or the model is asked for it.")
		}
	})
}

var (
	sdkToolKeywords  = strings.Fields("name title description annotations icons meta structured_output")
	fastToolKeywords = strings.Fields("name_or_fn name version title description icons tags output_schema annotations " +
		"meta app task timeout auth run_in_thread")
	// fastEarlierKeywords were in FastMCP 2.
	fastEarlierKeywords = strings.Fields("enabled exclude_args")
	// transportKeywords have moved from the constructors to run.
	transportKeywords = strings.Fields("host port stateless_http json_response sse_path message_path streamable_http_path")
)

func checkToolKeywords(p *pass, r mcp.Registration, call *syntax.Call, t *tool) {
	known := sdkToolKeywords
	if r.Server.Library == mcp.FastMCP {
		known = fastToolKeywords
		if !p.pinsFrom("fastmcp", "4") {
			known = slices.Concat(known, fastEarlierKeywords)
		}
	}
	for _, keyword := range call.Keywords {
		if keyword.Name != "" && !slices.Contains(known, keyword.Name) && !p.code.Mentions("def tool(") {
			p.foundIn(r.Site.Module, keyword, t, "in %s, tool takes no keyword %s", r.Server.Library.Title, keyword.Name).advise(
				"its keywords are %s", some(known))
		}
	}
}

func checkServerKeywords(p *pass) {
	if len(p.toolsOf(&mcp.Framework)) == 0 {
		return
	}
	mcp.FindServers(p.code.Source).Made(func(library *mcp.Library, site *framework.Site) {
		for _, keyword := range site.Node.(*syntax.Call).Keywords {
			switch {
			case keyword.Name == "description" && library == mcp.SDK1:
				p.foundIn(site.Module, keyword, nil, "the SDK's FastMCP takes no keyword description").advise("write instructions=")
			case slices.Contains(transportKeywords, keyword.Name) &&
				(library == mcp.SDK2 || library == mcp.FastMCP && p.pinsFrom("fastmcp", "3")):
				p.foundIn(site.Module, keyword, nil, "this version of the server takes no keyword %s",
					keyword.Name).advise("give it to run")
			}
		}
	})
}

func checkNotLoaded(p *pass) {
	starts, reported := fact(p.context, readServing).starts, map[*python.Module]bool{}
	if len(starts) == 0 || p.code.Mentions("importlib", "pkgutil", "__import__", `"__main__"]`) {
		return
	}
	importers := map[*python.Module][]*python.Module{}
	for _, module := range p.code.Modules {
		for _, imported := range module.Imports() {
			importers[imported] = append(importers[imported], module)
		}
	}
	p.registrations(func(r mcp.Registration, t *tool) {
		own, server := r.Site.Module, r.Server.Module
		if server == nil || server == own || r.Site.Within != nil || reported[own] ||
			slices.ContainsFunc(starts, func(start *framework.Site) bool { return start.Module == own }) {
			return
		}
		reported[own] = true
		stem := strings.TrimSuffix(path.Base(own.Path), ".py")
		isScript := slices.ContainsFunc(server.File.Body, func(s syntax.Stmt) bool { return python.IsMainGuard(s) }) &&
			!slices.ContainsFunc(starts, func(start *framework.Site) bool { return start.Module != server }) &&
			!p.exists(path.Join(path.Dir(server.Path), "__init__.py")) && !slices.Contains(p.lines("pyproject.toml"),
			"[project.scripts]")
		if len(importers[own]) == 0 && !own.IsPackage() && !p.code.Mentions("import "+stem, stem+" import", "."+stem) {
			p.foundIn(own, r.Site.Node, t, "nothing imports %s, so its tools are never registered", own.Path)
		} else if isScript && slices.Contains(importers[server], own) && slices.Contains(python.LoadedBy(server), own) {
			p.foundIn(own, r.Site.Node, t,
				"when %s is run as a script, this imports it a second time, and registers with that copy's server", server.Path)
		}
	})
}

func checkAfterRun(p *pass) {
	starts := slices.Clone(fact(p.context, readServing).starts)
	// So does a call of the function that one is in, such as main.
	for _, start := range starts {
		if start.Within == nil {
			continue
		} else if def, ok := start.Within.Node.(*syntax.FunctionDef); ok {
			starts = append(starts,
				p.code.Calls(def.Name.ID, func(callee python.Value) bool { return callee == start.Within.Definition() })...)
		}
	}
	p.registrations(func(r mcp.Registration, t *tool) {
		for _, start := range starts {
			if start.Module == r.Site.Module && start.Within == nil && r.Site.Within == nil &&
				start.Node.Range().End < r.Site.Node.Range().Start &&
				framework.StatementAt(start.Module.File.Body,
					start.Node.Range().Start) != framework.StatementAt(start.Module.File.Body, r.Site.Node.Range().Start) {
				line, _ := start.Module.File.Position(start.Node.Range().Start)
				p.foundIn(r.Site.Module, r.Site.Node, t, "%s is registered after the server starts, on line %d",
					r.Function.Def.Name.ID, line)
				return
			}
		}
	})
}
