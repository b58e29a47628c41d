package validate

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

func init() { frameworkSections[&mcp.Framework] = section{rules: mcpRules} }

const serverDies = "Importing the file fails, so the server never starts."

var mcpRules = []*rule{{
	name: "mcp-signature", severity: Error,
	finds: "A signature that cannot become a schema: starred or positional-only parameters, a class that " +
		"JSON has nothing for, " +
		"a wrapper without `functools.wraps`, or a `Context` that is not injected",
	cost:  serverDies,
	fix:   "give the tool named parameters, with hints that JSON can hold",
	check: eachOf(&mcp.Framework, checkMCPSignature),
}, {
	name: "mcp-decorator", severity: Error, fixable: true,
	finds: "`@server.tool` without its call in the official SDK or on a method, and a keyword that it or the " +
		"server does not take",
	cost:  serverDies,
	fix:   "write @server.tool()",
	check: checkMCPDecorators,
}, {
	name: "mcp-description-lost", severity: Warning,
	finds: "A parameter that is described where the server does not look, such as bare text in `Annotated` " +
		"in the official SDK",
	cost:  "A model has to guess its meaning and format from the name.",
	fix:   `write it as Annotated[..., Field(description="...")]`,
	check: eachOf(&mcp.Framework, func(p *pass, t *tool) { checkLostDescriptions(p, t, p.rule.fix) }),
}, {
	name: "mcp-return-type", severity: Error,
	finds: "A returned value that does not fit the return hint, from which the server makes an output schema",
	cost:  "The server refuses the result, and the model gets an error in its place.",
	fix:   "correct the hint; to report a failure, raise ToolError",
	check: eachOf(&mcp.Framework, checkReturnType),
}, {
	name: "mcp-context-await", severity: Error, fixable: true,
	finds: "An async method of `Context` that is called without `await`",
	cost:  "The call never runs, so nothing is sent to the client.",
	fix:   "await it",
	check: checkContextAwait,
}, {
	name: "mcp-stdout", severity: Warning, fixable: true,
	finds: "A `print` or a log handler that writes to standard output, in a server that uses stdio",
	cost:  "Standard output carries the protocol, so a client reads the text as a broken message and may disconnect.",
	fix:   "write to sys.stderr, or use logging",
	check: checkStdout,
}, {
	name: "mcp-env-at-import", severity: Warning,
	finds: "An environment variable that must be set for the server's files to import",
	cost: "A client passes on few of the shell's variables, so the server dies before it lists its tools, and the user " +
		"sees only a closed connection.",
	fix:   "read it with os.environ.get, and have the tool say that it is not set",
	check: checkImportReads,
}, {
	name: "mcp-after-run", severity: Error,
	finds: "A tool that is registered below the call of `run`",
	cost:  "run returns only when the server stops, so no client is offered the tool.",
	fix:   "move the call of run to the end of the file",
	check: checkAfterRun,
}, {
	name: "mcp-not-loaded", severity: Warning,
	finds: "A file that registers tools and that nothing imports, or that imports its server back from " +
		"the script that starts it",
	cost:  "The server that runs does not have these tools.",
	fix:   "make the server in a file of its own, and import that and the tools' files from the script that starts it",
	check: checkNotLoaded,
}, {
	name: "mcp-import", severity: Error,
	finds: "An import from `mcp.server.fastmcp`, which version 2 of the SDK does not have; info if the dependency " +
		"list allows version 1",
	cost: serverDies,
	fix:  "import MCPServer from mcp.server.mcpserver, or require mcp<2",
	check: func(p *pass) {
		if !p.imports("mcp") || p.pinsBelow("mcp", "2") {
			return
		}
		p.eachImportOf([]string{mcp.SDK1.Module}, []string{"FastMCP"},
			func(module *python.Module, from *syntax.ImportFrom, _ *syntax.Alias) {
				finding := p.foundIn(module, from, nil, "version 2 of mcp has no %s", from.Module)
				if !p.pinsFrom("mcp", "2") {
					finding.lower(Info, true).costs("A fresh install gets that version, and importing the file then fails.")
				}
			})
	},
}}

func checkMCPSignature(p *pass, t *tool) {
	module, isFast := t.Entry.Scope.Module, mcp.LibraryOf(t.Tool.Tool) == mcp.FastMCP
	if isFast {
		checkBareWrapper(p, t, serverDies)
	} else {
		checkBareWrapper(p, t, "The model is offered a tool called after the wrapper, with the parameters args and kwargs.")
		checkSyncWrapper(p, t)
		if p.flow.Body(t.Entry).Yields {
			p.found(t.Location, t, "%s is a generator, which the SDK does not run", t.Name).
				costs("The import fails, or the model gets only a repr.").advise("collect the parts, and return them")
		}
	}
	if framework.RewritesSignature(t.Entry) || t.Entry.Decorated("functools.wraps") {
		return
	}
	checkHints(p, t, serverDies)
	for _, param := range ownParams(t.Entry) {
		foreignContext := hints.Refers(t.Entry.Scope, param.Annotation, func(part python.Value) bool {
			return mcp.IsContext(part) && mcp.From(part, "fastmcp.") != isFast
		})
		switch {
		case isStarred(param) && isFast:
			p.foundIn(module, param, t, "%s takes %s, which cannot be put in a schema", t.Name, starredName(param)).advise(
				"name each parameter")
		case isStarred(param):
			p.foundIn(module, param, t, "%s takes %s, which the SDK makes one required parameter", t.Name, starredName(param)).
				costs("The model must send a value called " + param.Name + ", and cannot send any other.").advise(
				"name each parameter")
		case foreignContext:
			p.foundIn(module, param, t, "the Context of %s is from another library than its server", t.Name).
				advise("import Context from %s", mcp.LibraryOf(t.Tool.Tool).Module)
		case slices.Contains(t.Injected, param.Name):
		case param.Kind == syntax.PositionalOnly:
			finding := p.foundIn(module, param, t, "%s of %s can be given only by position", param.Name,
				t.Name).advise("remove the /")
			if !isFast {
				finding.costs("Every call fails with a TypeError.")
			}
		case (param.Name[0] == '_' || param.Name == "model_config") && !isFast:
			p.foundIn(module, param, t, "the SDK refuses a parameter called %s", param.Name).advise("rename it")
		case param.Name == "ctx" && param.Annotation == nil:
			p.foundIn(module, param, t, "ctx has no hint, so it is not injected").
				costs("The model is asked for it, and the tool gets whatever that sends.").advise("write ctx: Context")
		}
	}
}

func starredName(param *syntax.Param) string {
	if param.Kind == syntax.VarKeyword {
		return "**" + param.Name
	}
	return "*" + param.Name
}
