package langchain

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolException = &lint.Rule{
	Name: "langchain-tool-exception", Severity: lint.Warning,
	Finds: "A `ToolException` from a tool that does not set `handle_tool_error`",
	Cost:  "It ends the agent, and the model never reads the message.",
	Fix:   "set handle_tool_error=True on the tool, or return the message",
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
     if not port:
-        raise ToolException("Name a port.")
+        return "Error: name a port."`},
	Check: eachFunction(func(p *lint.Pass, t *lint.Tool) {
		body := p.Flow.Body(t.Entry)
		catches := func(handler *syntax.Handler) bool {
			return handler.Type != nil && astutil.Catches(body.Scope, handler, "ToolException")
		}
		for _, raise := range body.Raises {
			raised := body.Scope.Eval(framework.Uncalled(raise.Exception))
			if framework.IsExport(raised, langchain.Modules, "ToolException") &&
				!bool(lint.Cached(p, readErrorHandling)) && !astutil.Contains(t.Entry.Def, catches) {
				p.ReportNode(body.Module(), raise, t, "%s raises ToolException, and nothing handles it", t.Name)
				return
			}
		}
	}),
}

type handlesErrors bool

// readErrorHandling counts any way in which the toolkit may catch what its tools raise.
func readErrorHandling(p *lint.Pass) handlesErrors {
	return handlesErrors(slices.ContainsFunc(p.Code.Modules, func(module *python.Module) bool {
		return astutil.ModuleHasWord(module,
			"handle_tool_error", "wrap_tool_call", "toolretrymiddleware", "toolerrormiddleware")
	}))
}
