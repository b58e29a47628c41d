package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var ReturnType = &lint.Rule{
	Name: "mcp-return-type", Severity: lint.Error,
	Finds: "A returned value that does not fit the return hint, from which the server makes an output schema",
	Cost:  "The server refuses the result, and the model gets an error in its place.",
	Fix:   "correct the hint; to report a failure, raise ToolError",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-    return {"port": port, "time": "14:05"}
+    return f"{port}, {REGION}: 14:05"`},
	Check: functiontools.EachFunction(&mcp.Framework, checkReturnType),
}

func checkReturnType(p *lint.Pass, t *lint.Tool) {
	def, scope := t.Entry.Def, t.Entry.Scope
	body := p.Flow.Body(t.Entry)
	if def.Returns == nil || body.Yields || len(def.Decorators) > 1 ||
		slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
			return astutil.HasIdentifier(decorator, "output_schema", "structured_output")
		}) {
		return
	}
	hint := new(hints.Reader).Type(scope, scope.Eval(def.Returns))
	if !hasOutputSchema(t, hint) || !mcp.PinnedFor(p.Code.Source, &t.Tool).ChecksResults() {
		return
	}
	for _, statement := range body.Returns {
		if misfit := misfitOf(body, statement.Value, hint); misfit != "" {
			line, _ := scope.Module.File.Position(statement.Start)
			p.ReportNode(scope.Module, def.Returns, t,
				"%s is hinted to return %s, but line %d returns %s", t.Name, astutil.Text(scope.Module, def.Returns), line, misfit)
			return
		}
	}
	if len(body.Returns) > 0 && !admits(hint, "null") && fallsOff(def.Body) {
		p.ReportNode(scope.Module, def.Returns, t,
			"%s is hinted to return %s, but can reach its end and return None", t.Name, astutil.Text(scope.Module, def.Returns)).
			Downgrade(lint.Warning)
	}
}

// misfitOf says what a returned expression is if that is sure not to fit the hint, and else is "".
func misfitOf(body *callflow.Body, expr syntax.Expr, hint *hints.Type) string {
	if _, isName := expr.(*syntax.Name); isName {
		sources := body.Here(expr).Sources()
		if len(sources) == 1 && sources[0].Body == body && astutil.JSONType(body.Scope, sources[0].Expr) != "null" {
			expr = sources[0].Expr
		}
	}
	if kind := astutil.JSONType(body.Scope, expr); kind != "" && !admits(hint, kind) {
		return kindNames[kind]
	}
	if list, ok := expr.(*syntax.List); ok && len(list.Items) > 0 && hint.Kind == hints.Array && len(hint.Args) == 1 {
		if kind := astutil.JSONType(body.Scope, list.Items[0]); kind != "" && !admits(hint.Args[0], kind) {
			return "a list that holds " + kindNames[kind]
		}
	}
	return ""
}

// fallsOff is true only for a block that plainly can end without a return or a raise.
func fallsOff(block []syntax.Stmt) bool {
	if len(block) == 0 {
		return true
	}
	switch last := block[len(block)-1].(type) {
	case *syntax.If:
		// A chain of elif with no else often covers every choice.
		return len(last.Else) == 0 || fallsOff(last.Body)
	case *syntax.Try:
		return len(last.Finally) == 0 && slices.ContainsFunc(last.Handlers,
			func(handler *syntax.Handler) bool { return fallsOff(handler.Body) })
	case *syntax.ExprStmt:
		// Any other call may raise.
		return slices.Contains([]string{"print", "error", "exception", "warning", "info"},
			syntax.LastName(framework.Uncalled(last.Value)))
	case *syntax.Simple:
		return last.Keyword == "pass"
	}
	return false
}

// hasOutputSchema is false for the hints of which the server makes none.
func hasOutputSchema(t *lint.Tool, hint *hints.Type) bool {
	isBare := len(hint.Args) == 0 && (hint.Kind == hints.Array || hint.Kind == hints.Mapping)
	return hint.Kind != hints.Null && (!isBare || hint.Kind == hints.Mapping && mcp.LibraryOf(t.Tool.Tool) == mcp.FastMCP)
}

var kindNames = map[string]string{
	"string": "text", "object": "a dict", "array": "a list", "null": "None", "number": "a number", "boolean": "a bool",
}

// admits is true wherever the hint is not known.
func admits(hint *hints.Type, kind string) bool {
	switch hint.Kind {
	case hints.Union:
		return slices.ContainsFunc(hint.Args, func(member *hints.Type) bool { return admits(member, kind) })
	case hints.Null:
		return kind == "null"
	case hints.Scalar:
		return hint.Name == "bytes" || kind == strings.Replace(hint.JSON, "integer", "number", 1)
	case hints.Array, hints.Tuple:
		return kind == "array" ||
			slices.ContainsFunc(hint.Args, func(item *hints.Type) bool { return item.Kind == hints.Unknown })
	case hints.Mapping, hints.Object:
		return kind == "object"
	}
	return true
}
