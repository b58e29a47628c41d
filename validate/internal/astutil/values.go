package astutil

import (
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

// JSONType is the JSON type of what an expression gives, or "" if that is not sure.
func JSONType(scope *python.Scope, expr syntax.Expr) string {
	switch n := expr.(type) {
	case nil:
		return "null"
	case *syntax.FString:
		return "string"
	case *syntax.Dict:
		return "object"
	case *syntax.List:
		return "array"
	case *syntax.Comprehension:
		if n.Key != nil {
			return "object"
		} else if n.Bracket == '[' {
			return "array"
		}
	case *syntax.Call:
		method, ok := n.Func.(*syntax.Attribute)
		if ok && (method.Attr == "join" || method.Attr == "format") && JSONType(scope, method.Value) == "string" {
			return "string"
		}
		callee, _ := scope.Eval(n.Func).(python.External)
		return map[python.External]string{
			"builtins.str": "string", "json.dumps": "string", "builtins.dict": "object", "builtins.list": "array",
		}[callee]
	case *syntax.Str, *syntax.Num, *syntax.Singleton:
		switch scope.Eval(n).(type) {
		case string:
			return "string"
		case int64, float64:
			return "number"
		case bool:
			return "boolean"
		case python.None:
			return "null"
		}
	}
	return ""
}

// IsCoroutine reports whether a call, which may be nil, is sure to give something that must be awaited.
func IsCoroutine(call *callflow.Call) bool {
	// Code that picks a handler may also check whether that one is async.
	if call == nil || call.IsDispatched() {
		return false
	}
	target := call.Target()
	return call.Name() == "asyncio.sleep" ||
		call.Client() == "httpx.AsyncClient" && syntax.LastName(call.Func) != "stream" ||
		target != nil && target.Def.Async && len(target.Def.Decorators) == 0 && !call.TargetBody().Yields
}

// IsNone reports whether an expression is the literal None.
func IsNone(expr syntax.Expr) bool {
	literal, ok := expr.(*syntax.Singleton)
	return ok && literal.Text == "None"
}
