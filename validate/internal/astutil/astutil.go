// Package astutil answers small questions about Python syntax that several families of rules ask.
package astutil

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

func NamesIn(expr syntax.Expr) (names []string) {
	if expr != nil {
		syntax.Walk(expr, func(node syntax.Node) bool {
			if name, ok := node.(*syntax.Name); ok {
				names = append(names, name.ID)
			}
			return true
		})
	}
	return names
}

func Text(module *python.Module, node syntax.Node) string {
	return module.File.Text[node.Range().Start:node.Range().End]
}
