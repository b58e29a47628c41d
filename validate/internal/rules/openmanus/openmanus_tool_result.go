package openmanus

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolResult = &lint.Rule{
	Name: "openmanus-tool-result", Severity: lint.Error, Fixable: true,
	Finds: "A `ToolResult` with a keyword that it does not have, or with an output that is not a string",
	Cost:  "Unknown keywords are dropped, so the model is told that the command completed with no output.",
	Fix:   "give it output=... or error=...",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-        return ToolResult(success=True, content=await look_up(port))
+        return ToolResult(output=await look_up(port))`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		if callee := visit.Scope.Eval(call.Func); python.Is(callee, resultClasses...) && !isExtended(callee, call.Call) {
			checkToolResult(p, p.Tools[visit.Entry], visit.Body, call.Call)
		}
	}),
}

var resultClasses = []python.External{
	"app.tool.base.ToolResult", "app.tool.base.CLIResult", "app.tool.base.ToolFailure",
	"app.tool.ToolResult", "app.tool.CLIResult", "app.tool.ToolFailure",
}

var resultFields = []string{"output", "error", "base64_image", "system"}

func checkToolResult(p *lint.Pass, t *lint.Tool, body *callflow.Body, call *syntax.Call) {
	scope := body.Scope
	unknown := slices.IndexFunc(call.Keywords, func(k *syntax.Keyword) bool {
		return k.Name != "" && !slices.Contains(resultFields, k.Name)
	})
	hasText := call.Keyword("output") != nil || call.Keyword("error") != nil || call.Keyword("") != nil
	const cannotPrint = "OpenManus fails as it turns the result into text."
	switch {
	case len(call.Args) > 0:
		p.ReportNode(scope.Module, call.Args[0], t, "ToolResult takes only keywords").
			WithCost("The call fails with a TypeError.")
	case unknown >= 0:
		finding := p.ReportNode(scope.Module, call.Keywords[unknown], t,
			"ToolResult has no field %s", call.Keywords[unknown].Name)
		if hasText {
			finding.Downgrade(lint.Warning).WithCost("It is dropped without a word, so the model never sees it.")
		}
		// As output or error, anything but text would turn an empty result into a failure.
		if content := call.Keyword("content"); content != nil && isSurelyText(t, body, content, 0) {
			finding.WithFix(renameContent(scope, call)...)
		}
	case call.Keyword("base64_image") != nil && !hasText:
		p.ReportNode(scope.Module, call, t, "this ToolResult has an image and no output").WithCost(cannotPrint).
			WithAdvice("add output=..., with a line on what the image shows")
	case isException(body, call.Keyword("error")):
		p.ReportNode(scope.Module, call.Keyword("error"), t, "error must be a string, not an exception").
			WithCost("ToolResult raises a ValidationError.").WithAdvice("write a message")
	case call.Keyword("error") == nil && isNotText(body, call.Keyword("output")):
		p.ReportNode(scope.Module, call.Keyword("output"), t, "this output is not a string").WithCost(cannotPrint).
			WithAdvice("pass it through json.dumps or str")
	}
}

// isExtended reports whether the class is that of a changed OpenManus in the tree, which has a keyword of the call.
func isExtended(callee python.Value, call *syntax.Call) bool {
	class, isOwn := callee.(*python.Class)
	return isOwn && slices.ContainsFunc(call.Keywords, func(keyword *syntax.Keyword) bool {
		declares := func(value python.Value) bool {
			ancestor, ok := value.(*python.Class)
			return ok && astutil.Annotation(ancestor, keyword.Name) != nil
		}
		return !slices.Contains(resultFields, keyword.Name) && slices.ContainsFunc(class.Ancestry(), declares)
	})
}

// renameContent turns success=..., content=... into output=... or error=.... Only the text between the two values is
// rewritten, so the content keeps its layout. There are no edits if that would lose a comment.
func renameContent(scope *python.Scope, call *syntax.Call) []pyedit.Edit {
	succeeded, known := scope.Eval(call.Keyword("success")).(bool)
	if !known || len(call.Keywords) != 2 {
		return nil
	}
	field := map[bool]string{true: "output", false: "error"}[succeeded]
	first, second := call.Keywords[0], call.Keywords[1]
	switch {
	case strings.Contains(scope.Module.File.Text[first.End:second.Start], "#"):
		return nil
	case first.Name == "success":
		return []pyedit.Edit{pyedit.Replace(syntax.Span{Start: first.Start, End: second.Start + len("content")}, field)}
	}
	return []pyedit.Edit{
		pyedit.Replace(syntax.Span{Start: first.Start, End: first.Start + len("content")}, field),
		pyedit.Replace(syntax.Span{Start: first.End, End: second.End}, ""),
	}
}

// isException reports whether an expression is the variable of the except clause that it is in.
func isException(body *callflow.Body, expr syntax.Expr) bool {
	return astutil.Contains(body.Function.Def, func(handler *syntax.Handler) bool {
		return astutil.IsName(expr, handler.Name) && handler.Contains(expr.Range())
	})
}

func isNotText(body *callflow.Body, expr syntax.Expr) bool {
	switch value := body.Scope.Eval(expr).(type) {
	case *python.List, *python.Dict, int64, float64:
		return true
	case python.Opaque:
		_, isDict := value.Expr.(*syntax.Dict)
		_, isComprehension := value.Expr.(*syntax.Comprehension)
		callee, call, _ := python.CallOf(value)
		return isDict || isComprehension || call != nil && decodesResponse(body, call) ||
			python.Is(callee, "json.loads", "builtins.len", "builtins.round", "builtins.int", "builtins.float",
				"builtins.sorted")
	}
	return false
}

// decodesResponse recognises json() on an HTTP response. On a pydantic model, that method gives text.
func decodesResponse(body *callflow.Body, call *syntax.Call) bool {
	if !astutil.CallsMethod(call, "json") {
		return false
	}
	receiver := body.Here(call.Func.(*syntax.Attribute).Value)
	return slices.ContainsFunc(append(receiver.Sources(), receiver), func(source callflow.Origin) bool {
		request := body.CallAt(source.Expr)
		return request != nil && request.Client() != ""
	})
}
