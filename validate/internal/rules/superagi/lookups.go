package superagi

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

func runsInConstructor(p *lint.Pass, method *python.Function) bool {
	found, _ := method.Class().Lookup("__init__")
	init, ok := found.(*python.Function)
	return ok && slices.ContainsFunc(p.Flow.Reach([]*python.Function{init}),
		func(visit callflow.Visit) bool { return visit.Function == method })
}

// replaceWithLookup gives the edit that puts a call of get_tool_config in a node's place, unless a comment would be
// lost.
func replaceWithLookup(body *callflow.Body, node syntax.Node, key, fallback syntax.Expr) []pyedit.Edit {
	written := astutil.Text(body.Module(), node)
	if key == nil || strings.Contains(written, "#") && strings.Contains(written, "\n") {
		return nil
	}
	return []pyedit.Edit{pyedit.Replace(node, inPlaceOf(body.Module(), node, lookupText(body, key, fallback)))}
}

// lookupText writes the call of get_tool_config in a method. The fallback may be nil.
func lookupText(body *callflow.Body, key, fallback syntax.Expr) string {
	module := body.Module()
	call := fmt.Sprintf("%s.get_tool_config(%s)", body.Function.Def.Params[0].Name, astutil.Text(module, key))
	if fallback == nil || astutil.IsNone(fallback) {
		return call
	}
	written := strings.ReplaceAll(astutil.Text(module, fallback), "\r\n", "\n")
	switch fallback.(type) {
	case *syntax.Name, *syntax.Attribute, *syntax.Call, *syntax.Subscript, *syntax.Str, *syntax.Num, *syntax.Singleton:
		if !strings.Contains(written, "\n") {
			return call + " or " + written
		}
	}
	return call + " or (" + written + ")"
}

// inPlaceOf puts brackets around an expression with "or" or "and", unless the node that it replaces is a whole value,
// argument or condition.
func inPlaceOf(module *python.Module, node syntax.Node, expression string) string {
	use := lint.UseAt(module, node)
	switch use.Parent().(type) {
	case *syntax.Keyword, *syntax.Assign, *syntax.AnnAssign, *syntax.Return, *syntax.If, *syntax.FormattedValue:
		return expression
	case *syntax.Call:
		if !use.IsCalled() {
			return expression
		}
	}
	if words.ContainsAny(expression, " or ", " and ") {
		return "(" + expression + ")"
	}
	return expression
}
