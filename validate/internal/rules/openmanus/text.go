package openmanus

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var textMethods = strings.Fields("strip lstrip rstrip upper lower title decode read_text model_dump_json isoformat")

// isSurelyText reports whether an expression in a function that a tool calls gives a string.
func isSurelyText(t *lint.Tool, body *callflow.Body, expr syntax.Expr, depth int) bool {
	if _, isText := body.Scope.Eval(expr).(string); isText || astutil.JSONType(body.Scope, expr) == "string" {
		return true
	}
	isStr := func(function *python.Function, hint syntax.Expr) bool {
		return function.Scope.Eval(hint) == python.External("builtins.str")
	}
	if call := body.CallAt(expr); call != nil {
		_, isAwaited := expr.(*syntax.Await)
		if target := call.Target(); target != nil {
			return target.Def.Async == isAwaited && isStr(target, target.Def.Returns)
		}
		return slices.Contains(textMethods, syntax.LastName(call.Func))
	}
	switch n := expr.(type) {
	case *syntax.BinOp:
		return isSurelyText(t, body, n.Left, depth)
	case *syntax.IfExp:
		return isSurelyText(t, body, n.Body, depth) && isSurelyText(t, body, n.Else, depth)
	case *syntax.Attribute:
		return n.Attr == "text"
	case *syntax.Name:
		sources := body.Here(n).Sources()
		mayDiffer := func(source callflow.Origin) bool {
			return source.Body != body || depth > 3 || !isSurelyText(t, body, source.Expr, depth+1)
		}
		param := astutil.Param(body.Function, n.ID)
		switch {
		case slices.ContainsFunc(sources, mayDiffer):
			return false
		case param == nil:
			return len(sources) > 0
		case param.Annotation != nil:
			return isStr(body.Function, param.Annotation)
		}
		for _, declared := range t.Params {
			if declared.Name == n.ID && body.Function == t.Entry {
				return declared.Schema.Text("type") == "string"
			}
		}
	}
	return false
}
