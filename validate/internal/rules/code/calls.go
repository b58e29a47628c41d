// Package code holds the rules about what a tool does when it is called.
package code

import (
	"slices"
	"strings"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

func reportCall(p *lint.Pass, visit callflow.Visit, call *callflow.Call, what string) *lint.Finding {
	return p.ReportNode(visit.Module(), call.Func, p.Tools[visit.Entry],
		"%.60s %s", strings.Join(strings.Fields(astutil.Text(visit.Module(), call.Func)), ""), what)
}

func catches(handler *syntax.Handler, names ...string) (named bool) {
	syntax.Walk(handler.Type, func(node syntax.Node) bool {
		if expr, ok := node.(syntax.Expr); ok {
			named = named || slices.Contains(names, syntax.LastName(expr))
		}
		return true
	})
	return named || handler.Type == nil
}
