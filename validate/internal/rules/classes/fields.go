// Package classes holds the rules about tools that are pydantic classes.
package classes

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

func hasField(contract *framework.Contract, name string) bool {
	_, has := contract.Fields[name]
	return has
}

// ReportTuple reports a field whose value is a tuple, and fixes one that a trailing comma made. The tool may be nil.
func ReportTuple(p *lint.Pass, t *lint.Tool, attribute framework.Attribute, what string) {
	module := attribute.Scope.Module
	finding := p.ReportNode(module, attribute.At, t, "the %s is a tuple or a list", what).
		WithAdvice("remove the commas after and between the values")
	if tuple, ok := framework.ExprAt(module, attribute.At).(*syntax.Tuple); ok && len(tuple.Items) == 1 {
		if _, isStarred := tuple.Items[0].(*syntax.Starred); isStarred {
			return
		}
		end := tuple.Items[0].Range().End
		if before, _, found := strings.Cut(module.File.Text[end:tuple.End], ","); found && !strings.Contains(before, "#") {
			finding.WithFix(pyedit.Replace(syntax.Span{Start: end + len(before), End: end + len(before) + 1}, ""))
		}
	}
}

// Declares reports whether a pydantic class has a field or a private attribute of this name.
func Declares(object *framework.Object, contract *framework.Contract, attribute string) bool {
	declarations := object.Declarations(attribute)
	if attribute[0] != '_' || len(declarations) == 1 {
		return hasField(contract, attribute) || len(declarations) > 1
	}
	callee, _, _ := python.CallOf(declarations[0].Value)
	name, _ := callee.(python.External)
	return strings.HasSuffix(string(name), ".PrivateAttr")
}
