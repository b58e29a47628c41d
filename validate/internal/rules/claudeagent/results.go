package claudeagent

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// eachHandler makes a check for the tools whose function the SDK calls with no wrapper between.
func eachHandler(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return lint.EachToolOf(&claudeagent.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry != nil && !t.Wrappers.Replaced {
			check(p, t)
		}
	})
}

func eachResult(check func(p *lint.Pass, t *lint.Tool, result callflow.Origin)) func(*lint.Pass) {
	return eachHandler(func(p *lint.Pass, t *lint.Tool) {
		for _, result := range resultsOf(p, t.Entry) {
			check(p, t, result)
		}
	})
}

// resultsOf lists the expressions that a function returns, through the toolkit's own functions.
func resultsOf(p *lint.Pass, entry *python.Function) (results []callflow.Origin) {
	functions := []*python.Function{entry}
	var follow func(body *callflow.Body, expr syntax.Expr)
	follow = func(body *callflow.Body, expr syntax.Expr) {
		if choice, ok := expr.(*syntax.IfExp); ok {
			follow(body, choice.Body)
			follow(body, choice.Else)
		} else if target := plainTarget(body.CallAt(expr)); target == nil {
			results = append(results, body.Here(expr))
		} else if !slices.Contains(functions, target) && p.Flow.Follows(target) {
			functions = append(functions, target)
		}
	}
	for i := 0; i < len(functions); i++ {
		body := p.Flow.Body(functions[i])
		for _, statement := range body.Returns {
			if statement.Value != nil {
				follow(body, onlyValue(body, statement.Value))
			}
		}
	}
	return results
}

// plainTarget is the function whose return value a call is sure to give, or nil.
func plainTarget(call *callflow.Call) *python.Function {
	if call == nil || call.Target() == nil || call.IsDispatched() {
		return nil
	}
	target := call.Target()
	if target.Def.Async != call.Awaited || len(target.Def.Decorators) > 0 && !target.Decorated("builtins.staticmethod") {
		return nil
	}
	return target
}

// onlyValue gives what is assigned to a variable that has no other use, and any other expression as it is.
func onlyValue(body *callflow.Body, expr syntax.Expr) syntax.Expr {
	name, ok := expr.(*syntax.Name)
	if !ok {
		return expr
	}
	uses, _ := lint.UseAt(body.Module(), name).LocalUses()
	if len(uses) == 1 && uses[0].IsAssigned() {
		if _, value := framework.Assignment(uses[0].Parent()); value != nil {
			return value
		}
	}
	return expr
}

const aString, aList, aDict = "a string", "a list", "a dict"

var kinds = map[string]string{
	"string": aString, "array": aList, "object": aDict, "number": "a number", "boolean": "a bool", "null": "None",
}

// kindOf says what a part of a result is, such as "a list" or "a TextContent". It gives "" if that is not sure.
func kindOf(result callflow.Origin, expr syntax.Expr) string {
	expr = onlyValue(result.Body, expr)
	if call, ok := expr.(*syntax.Call); ok {
		callee := result.Scope.Eval(call.Func)
		class, isOwn := callee.(*python.Class)
		if isOwn && astutil.IsModel(class) && class.Body().OwnFunction("get") == nil ||
			framework.NamedLike("mcp.*Content", "mcp.*CallToolResult")(callee) {
			return "a " + syntax.LastName(call.Func)
		}
		if python.Is(callee, "builtins.len", "builtins.int", "builtins.float", "builtins.round") {
			return kinds["number"]
		}
	}
	return kinds[astutil.JSONType(result.Scope, expr)]
}

type item struct{ key, value syntax.Expr }

// itemsOf takes a dict display apart. Known is false for any other expression, and if a key is computed.
func itemsOf(expr syntax.Expr) (items map[string]item, known bool) {
	dict, known := expr.(*syntax.Dict)
	items = map[string]item{}
	for i := 0; dict != nil && i < len(dict.Keys); i++ {
		key, isText := dict.Keys[i].(*syntax.Str)
		known = known && isText
		if isText {
			items[key.Value] = item{key, dict.Values[i]}
		}
	}
	return items, known
}

func isText(text string) func(syntax.Expr) bool {
	return func(expr syntax.Expr) bool {
		written, ok := expr.(*syntax.Str)
		return ok && written.Value == text
	}
}

// isSubscripted reports whether a function has code such as args["key"].
func isSubscripted(function *python.Function, key string) bool {
	return astutil.Contains(function.Def, func(read *syntax.Subscript) bool { return isText(key)(read.Index) })
}
