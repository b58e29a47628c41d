package lint

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python/syntax"
)

// MayRunLater reports whether a coroutine that is kept in a variable may yet be run: something awaits it, or it is
// handed on, stored or returned. Whatever a tool's own function returns is not run.
func MayRunLater(variable Use, isEntry bool) bool {
	uses, isLocal := variable.LocalUses()
	return !isLocal || slices.ContainsFunc(uses, func(use Use) bool {
		switch parent := use.Parent().(type) {
		case *syntax.Attribute:
			return slices.Contains([]string{"send", "throw", "close", "__await__"}, parent.Attr) ||
				strings.HasPrefix(parent.Attr, "cr_")
		case *syntax.Subscript, *syntax.FormattedValue, *syntax.Compare, *syntax.If, *syntax.UnaryOp, *syntax.BinOp,
			*syntax.For, *syntax.ExprStmt:
			return false
		case *syntax.Comprehension:
			return parent.Item == use.Node
		case *syntax.Return:
			return !isEntry || use.Function != variable.Function
		case *syntax.Call:
			return !use.IsCalled() && !framework.NeverAwaits(use.Scope.Eval(parent.Func))
		}
		return !use.IsAssigned()
	})
}
