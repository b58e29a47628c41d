package parameters

import (
	"slices"
	"sort"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// isStub reports whether a tool only stands in for one: it gives a canned answer, or a comment says so.
func isStub(t *lint.Tool) bool {
	def, module := t.Entry.Def, t.Entry.Scope.Module
	commentAt := func(offset int) int {
		return sort.Search(len(module.File.Comments), func(i int) bool { return module.File.Comments[i].Start >= offset })
	}
	comments := module.File.Comments[commentAt(def.Start):commentAt(def.End)]
	saysSo := slices.ContainsFunc(comments, func(comment syntax.Span) bool {
		return !t.Dispatched && words.ContainsAny(strings.ToLower(astutil.Text(module, comment)),
			"placeholder", "in a real", "in real", "mock ", "stub", "simulate", "your implementation", "implementation goes")
	})
	works := false
	syntax.WalkStatements(def.Body, func(statement syntax.Stmt) bool {
		works = works || doesWork(t.Entry.Body(), statement)
		return !works
	})
	return saysSo || !works
}

func doesWork(scope *python.Scope, statement syntax.Stmt) bool {
	switch n := statement.(type) {
	case *syntax.Simple, *syntax.Raise, *syntax.Import, *syntax.ImportFrom:
		return false
	case *syntax.If:
		check, ok := n.Test.(*syntax.UnaryOp)
		return !ok || !isCanned(scope, check.Operand)
	case *syntax.ExprStmt:
		call, isCall := n.Value.(*syntax.Call)
		isLogging := isCall && slices.Contains([]string{"print", "debug", "info", "warning"}, syntax.LastName(call.Func))
		return !isLogging && !isCanned(scope, n.Value)
	case *syntax.Assign:
		_, toVariable := n.Targets[0].(*syntax.Name)
		return !toVariable || !isCanned(scope, n.Value)
	case *syntax.AugAssign:
		_, isCounter := n.Value.(*syntax.Num)
		return !isCounter
	case *syntax.Return:
		return n.Value != nil && !isCanned(scope, n.Value)
	}
	return true
}

// isCanned reports whether a value is made of literals and the function's own variables, with nothing worked out.
func isCanned(scope *python.Scope, value syntax.Expr) bool {
	all := func(parts ...syntax.Expr) bool {
		return !slices.ContainsFunc(parts, func(part syntax.Expr) bool { return !isCanned(scope, part) })
	}
	switch n := value.(type) {
	case *syntax.Str, *syntax.Num, *syntax.Singleton:
		return true
	case *syntax.Name:
		_, isLocal := scope.Lookup(n.ID)
		return isLocal
	case *syntax.FormattedValue:
		return all(n.Value)
	case *syntax.FString:
		return all(n.Parts...)
	case *syntax.List:
		return all(n.Items...)
	case *syntax.Tuple:
		return all(n.Items...)
	case *syntax.Dict:
		return all(n.Values...)
	case *syntax.IfExp:
		return all(n.Body, n.Else)
	case *syntax.Call:
		return slices.Contains([]string{"ToolResult", "dumps", "str"}, syntax.LastName(n.Func)) && all(n.Args...) &&
			!slices.ContainsFunc(n.Keywords, func(keyword *syntax.Keyword) bool { return !all(keyword.Value) })
	}
	return false
}
