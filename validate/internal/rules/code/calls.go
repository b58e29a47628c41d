// Package code holds the rules about what a tool does when it is called.
package code

import (
	"strings"

	"toolkit/internal/python/callflow"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

func reportCall(p *lint.Pass, visit callflow.Visit, call *callflow.Call, what string) *lint.Finding {
	return p.ReportNode(visit.Module(), call.Func, p.Tools[visit.Entry],
		"%.60s %s", strings.Join(strings.Fields(astutil.Text(visit.Module(), call.Func)), ""), what)
}
