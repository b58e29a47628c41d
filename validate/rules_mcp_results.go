package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

func checkReturnType(p *pass, t *tool) {
	def, scope := t.Entry.Def, t.Entry.Scope
	body := p.flow.Body(t.Entry)
	if def.Returns == nil || body.Yields || len(def.Decorators) > 1 ||
		slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
			text := textOf(scope.Module, decorator)
			return strings.Contains(text, "output_schema") || strings.Contains(text, "structured_output")
		}) {
		return
	}
	hint := new(hints.Reader).Type(scope, scope.Eval(def.Returns))
	if !hasOutputSchema(t, hint) {
		return
	}
	for _, statement := range body.Returns {
		if misfit := misfitOf(body, statement.Value, hint); misfit != "" {
			line, _ := scope.Module.File.Position(statement.Start)
			p.foundIn(scope.Module, def.Returns, t, "%s is hinted to return %s, but line %d returns %s", t.Name,
				textOf(scope.Module, def.Returns), line, misfit)
			return
		}
	}
	if len(body.Returns) > 0 && !admits(hint, "null") && fallsOff(def.Body) {
		p.foundIn(scope.Module, def.Returns, t, "%s is hinted to return %s, but can reach its end and return None", t.Name,
			textOf(scope.Module, def.Returns)).lower(Warning, true)
	}
}

// misfitOf says what a returned expression is if that is sure not to fit the hint, and else is "".
func misfitOf(body *callflow.Body, expr syntax.Expr, hint *hints.Type) string {
	if _, isName := expr.(*syntax.Name); isName {
		sources := body.Here(expr).Sources()
		if len(sources) == 1 && sources[0].Body == body && kindOfValue(body.Scope, sources[0].Expr) != "null" {
			expr = sources[0].Expr
		}
	}
	if kind := kindOfValue(body.Scope, expr); kind != "" && !admits(hint, kind) {
		return kindNames[kind]
	}
	if list, ok := expr.(*syntax.List); ok && len(list.Items) > 0 && hint.Kind == hints.Array && len(hint.Args) == 1 {
		if kind := kindOfValue(body.Scope, list.Items[0]); kind != "" && !admits(hint.Args[0], kind) {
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
func hasOutputSchema(t *tool, hint *hints.Type) bool {
	isBare := len(hint.Args) == 0 && (hint.Kind == hints.Array || hint.Kind == hints.Mapping)
	return hint.Kind != hints.Null && (!isBare || hint.Kind == hints.Mapping && mcp.LibraryOf(t.Tool.Tool) == mcp.FastMCP)
}

var kindNames = map[string]string{
	"string": "text", "object": "a dict", "array": "a list", "null": "None", "number": "a number", "boolean": "a bool",
}

// kindOfValue is the JSON type of what an expression gives, or "" if that is not sure.
func kindOfValue(scope *python.Scope, expr syntax.Expr) string {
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
		if ok && (method.Attr == "join" || method.Attr == "format") && kindOfValue(scope, method.Value) == "string" {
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

var contextCoroutines = strings.Fields(
	"debug info warning error log report_progress read_resource elicit elicit_url sample list_roots " +
		"list_resources list_prompts get_prompt send_notification")

func checkContextAwait(p *pass) {
	for _, visit := range p.visits() {
		t, function := p.tools[visit.Entry], visit.Function
		if t.of != &mcp.Framework {
			continue
		}
		isContext := func(expr syntax.Expr) bool {
			value := visit.Scope.Eval(expr)
			if callee, _, _ := python.CallOf(value); mcp.From(callee, "fastmcp.server.dependencies.get_context") {
				return true
			}
			param, _ := value.(python.Parameter)
			return param.Function == function && paramOf(function, param.Name) != nil &&
				hints.Refers(function.Scope, paramOf(function, param.Name).Annotation, mcp.IsContext)
		}
		check := func(expr syntax.Expr) {
			call, _ := expr.(*syntax.Call)
			if call == nil {
				return
			}
			method, ok := call.Func.(*syntax.Attribute)
			if ok && slices.Contains(contextCoroutines, method.Attr) && isContext(method.Value) {
				finding := p.foundIn(visit.Module(), call, t, "%s is not awaited", textOf(visit.Module(), method))
				if function.Def.Async {
					finding.mend(pyedit.Insert(call.Start, "await "))
				} else {
					finding.advise("make %s an async def, and await it", function.Def.Name.ID)
				}
			}
		}
		text := textOf(visit.Module(), function.Def)
		syntax.WalkStatements(function.Def.Body, func(statement syntax.Stmt) bool {
			switch n := statement.(type) {
			case *syntax.ExprStmt:
				check(n.Value)
			case *syntax.Assign:
				// A coroutine that is kept may be awaited later, or made a task.
				name := syntax.LastName(n.Targets[0])
				if !strings.Contains(text, "await "+name) && !strings.Contains(text, "asyncio.") {
					check(n.Value)
				}
			case *syntax.FunctionDef:
				return false
			}
			return true
		})
	}
}
