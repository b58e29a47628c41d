package strands

import (
	"maps"
	"slices"
	"strings"

	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// https://github.com/strands-agents/tools/issues/76
var result = &lint.Rule{
	Name: "strands-result", Severity: lint.Error,
	Finds: "A result that Strands takes for a `ToolResult` and that is not one, such as a dict with `status` and text " +
		"as its `content`; a warning for keys that are dropped",
	Cost: "The result cannot be sent to the model, so the agent ends with an exception.",
	Fix:  `return {"toolUseId": ..., "status": "success", "content": [{"text": ...}]}; @tool adds the toolUseId itself`,
	Example: example("tide_tool.py", `
-    return {"status": "success", "content": f"{port}: 14:05"}
+    return f"{port}: 14:05"`),
	Check: lint.EachToolOf(&strands.Framework, checkResults),
}

var resultKeys = []string{"toolUseId", "status", "content"}

func checkResults(p *lint.Pass, t *lint.Tool) {
	// Another decorator may reshape the result.
	isOther := func(decorator syntax.Expr) bool { return decorator != t.Decorator }
	if t.Entry == nil || slices.ContainsFunc(t.Entry.Def.Decorators, isOther) || p.Flow.Body(t.Entry).Yields {
		return
	}
	body := p.Flow.Body(t.Entry)
	for _, statement := range body.Returns {
		report := func(format string, args ...any) *lint.Finding {
			finding := p.ReportNode(body.Module(), statement, t, "%s returns "+format, append([]any{t.Name}, args...)...)
			return finding.SameFixAs(t.File + t.Symbol + format)
		}
		fields, isDict := writtenDict(statement.Value)
		missing := slices.IndexFunc(resultKeys, func(key string) bool {
			return fields[key] == nil && (key != "toolUseId" || t.Dispatched)
		})
		kind := typeOf(body.Scope, statement.Value)
		switch {
		case isDict && missing < 0:
			checkToolResult(body.Scope, fields, report)
		case !t.Dispatched:
		case isDict:
			report("a result with no %q", resultKeys[missing]).DowngradeIf(resultKeys[missing] == "status", lint.Warning)
		case kind != "" && kind != "object":
			report("a plain value, which only @tool wraps in a result")
		}
	}
}

func checkToolResult(scope *python.Scope, fields map[string]syntax.Expr, report func(string, ...any) *lint.Finding) {
	kind := typeOf(scope, fields["content"])
	blocks, _ := fields["content"].(*syntax.List)
	isWrong := func(block syntax.Expr) bool { return isWrongBlock(scope, block) }
	if kind != "" && kind != "array" || blocks != nil && slices.ContainsFunc(blocks.Items, isWrong) {
		report(`a "content" that is not a list of blocks, such as [{"text": "..."}]`)
		return
	}
	if status, isText := scope.Eval(fields["status"]).(string); isText && status != "success" && status != "error" {
		report("the status %q", status).Downgrade(lint.Warning).
			WithCost("Bedrock refuses it, and no provider is told of a failure.").WithAdvice(`use "success" or "error"`)
	}
	// https://github.com/strands-labs/robots/pull/991
	dropped := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(key string) bool {
		// Hooks and user interfaces read such keys, which were never meant for the model.
		return slices.Contains(resultKeys, key) || key == "metadata" || strings.HasPrefix(key, "_")
	})
	if len(dropped) > 0 {
		report(`%s beside "status" and "content"`, lint.FirstFew(dropped)).Downgrade(lint.Warning).
			WithCost("Strands sends the model only the content.").WithAdvice(`add a block to it, as in {"json": {...}}`)
	}
}

func isWrongBlock(scope *python.Scope, block syntax.Expr) bool {
	fields, isDict := writtenDict(block)
	if !isDict {
		return !slices.Contains([]string{"", "object"}, typeOf(scope, block))
	}
	if text := fields["text"]; text != nil {
		return !slices.Contains([]string{"", "string"}, typeOf(scope, text))
	}
	kinds := []string{"json", "image", "document", "video", "audio"}
	return !slices.ContainsFunc(kinds, func(kind string) bool { return fields[kind] != nil })
}

// writtenDict gives the entries of a dict whose keys are all written as text.
func writtenDict(expr syntax.Expr) (fields map[string]syntax.Expr, ok bool) {
	dict, isDict := expr.(*syntax.Dict)
	if !isDict {
		return nil, false
	}
	fields = map[string]syntax.Expr{}
	for i, key := range dict.Keys {
		text, isText := key.(*syntax.Str)
		if !isText {
			return nil, false
		}
		fields[text.Value] = dict.Values[i]
	}
	return fields, true
}

// typeOf is astutil.JSONType that also follows a variable to its one value, or to a hint of str.
func typeOf(scope *python.Scope, expr syntax.Expr) string {
	if _, isVariable := expr.(*syntax.Name); !isVariable {
		return astutil.JSONType(scope, expr)
	}
	switch value := scope.Eval(expr).(type) {
	case string:
		return "string"
	case python.Opaque:
		return astutil.JSONType(value.Scope, value.Expr)
	case python.Parameter:
		param := astutil.Param(value.Function, value.Name)
		if param != nil && astutil.IsName(astutil.WithoutAnnotated(value.Function.Scope, param.Annotation), "str") {
			return "string"
		}
	}
	return ""
}
