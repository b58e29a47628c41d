package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Decorator = &lint.Rule{
	Name: "mcp-decorator", Severity: lint.Error, Fixable: true,
	Finds: "`@server.tool` without its call in the official SDK or FastMCP before 2.7, or on a method, " +
		"and a keyword that it or the server does not take",
	Cost: serverDies,
	Fix:  "write @server.tool()",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-@server.tool
+@server.tool()
 async def next_tide(port: Annotated[str, Field(description="A port, such as Dover.")], ctx: Context) -> str:`},
	Check: checkDecorators,
}

func checkDecorators(p *lint.Pass) {
	checkServerKeywords(p)
	eachRegistration(p, func(r mcp.Registration, t *lint.Tool) {
		call, called := r.Site.Node.(*syntax.Call)
		method, onServer := framework.Uncalled(r.Site.Node.(syntax.Expr)).(*syntax.Attribute)
		params := r.Function.Def.Params
		if called && onServer && method.Attr == "tool" && r.Server.At.File != "" {
			checkToolKeywords(p, r, call, t)
		}
		mustBeCalled := ""
		if r.Server.Library != mcp.FastMCP {
			mustBeCalled = "the SDK's decorator"
		} else if !r.Pinned(p.Code.Source).AtLeast("2.7") {
			mustBeCalled = "before FastMCP 2.7, the decorator"
		}
		switch {
		case r.Decorator == nil || !onServer:
		case !called && mustBeCalled != "" && !overridesTool(p):
			p.ReportNode(r.Site.Module, r.Site.Node, t, "%s must be called", mustBeCalled).
				WithAdvice("write @%s()", r.Site.Text(method)).
				WithFix(pyedit.Insert(r.Site.Node.Range().End, "()"))
		case r.Function.Class() != nil && len(params) > 0 && (params[0].Name == "self" || params[0].Name == "cls"):
			decorator := r.Site.Text(method)
			finding := p.ReportNode(r.Site.Module, r.Site.Node, t,
				"@%s is on a method, so %s is one of the tool's parameters", decorator, params[0].Name).
				WithAdvice("register the method of an instance, as in %s()(instance.%s)", decorator, r.Function.Def.Name.ID)
			finding.WithCost("Depending on the version, the import fails or the model is asked for it.")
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

func checkToolKeywords(p *lint.Pass, r mcp.Registration, call *syntax.Call, t *lint.Tool) {
	known := sdkToolKeywords
	if r.Server.Library == mcp.FastMCP {
		known = fastToolKeywords
		if !isPinnedFrom(p, r.Site.Module, "4") {
			known = slices.Concat(known, fastEarlierKeywords)
		}
	}
	for _, keyword := range call.Keywords {
		if keyword.Name != "" && !slices.Contains(known, keyword.Name) && !overridesTool(p) {
			p.ReportNode(r.Site.Module, keyword, t, "in %s, tool takes no keyword %s", r.Server.Library.Title, keyword.Name).
				WithAdvice("its keywords are %s", lint.FirstFew(known))
		}
	}
}

func checkServerKeywords(p *lint.Pass) {
	if len(p.ToolsOf(&mcp.Framework)) == 0 {
		return
	}
	mcp.FindServers(p.Code.Source).Made(func(library *mcp.Library, site *framework.Site) {
		for _, keyword := range site.Node.(*syntax.Call).Keywords {
			switch {
			case keyword.Name == "description" && library == mcp.SDK1 && p.Code.Pin("mcp", site.Module).AtLeast("1.12.3"):
				p.ReportNode(site.Module, keyword, nil, "the SDK's FastMCP takes no keyword description").
					WithAdvice("write instructions=")
			case slices.Contains(transportKeywords, keyword.Name) &&
				(library == mcp.SDK2 || library == mcp.FastMCP && isPinnedFrom(p, site.Module, "3")):
				p.ReportNode(site.Module, keyword, nil, "this version of the server takes no keyword %s", keyword.Name).
					WithAdvice("give it to run")
			}
		}
	})
}

// isPinnedFrom reports whether FastMCP is locked to a release or a later one, or cannot be an earlier one.
func isPinnedFrom(p *lint.Pass, module *python.Module, release string) bool {
	pin := p.Code.Pin("fastmcp", module)
	return pin.AtLeast(release) && (pin.Version() != "" || p.PinsAtLeast(module.Path, "fastmcp", release))
}

// overridesTool reports whether the tree defines a function called tool, which may take other keywords.
func overridesTool(p *lint.Pass) bool {
	return slices.ContainsFunc(p.Code.Modules, func(module *python.Module) bool {
		return astutil.ModuleContains(module, func(def *syntax.FunctionDef) bool { return def.Name.ID == "tool" })
	})
}
