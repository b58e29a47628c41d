// Package astutil answers the small questions about Python code that several families of rules ask. It works on
// syntax trees and resolved names, so that comments, quotes, white space and import aliases change no answer.
package astutil

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Text is a node's source, for a message or an edit.
func Text(module *python.Module, node syntax.Node) string {
	return module.File.Text[node.Range().Start:node.Range().End]
}

// All lists the nodes of one type at or under some roots, in source order.
func All[N syntax.Node, Root syntax.Node](roots ...Root) (found []N) {
	syntax.WalkAll(roots, func(node syntax.Node) bool {
		if n, ok := node.(N); ok {
			found = append(found, n)
		}
		return true
	})
	return found
}

// Contains reports whether a node at or under the root matches. The root may be nil.
func Contains[N syntax.Node](root syntax.Node, matches func(N) bool) (found bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		n, ok := node.(N)
		found = found || ok && matches(n)
		return !found
	})
	return found
}

// ModuleContains is Contains for a whole file.
func ModuleContains[N syntax.Node](module *python.Module, matches func(N) bool) bool {
	return slices.ContainsFunc(module.File.Body, func(statement syntax.Stmt) bool { return Contains(statement, matches) })
}

// ModuleContainsAround is a quicker ModuleContains, for nodes that have a whole word in their text.
func ModuleContainsAround(module *python.Module, word string, matches func(syntax.Node) bool) (found bool) {
	offsets := module.File.WordOffsets(word)
	syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef: // Their ranges leave out their decorators.
		default:
			i, _ := slices.BinarySearch(offsets, node.Range().Start)
			if i == len(offsets) || offsets[i] >= node.Range().End {
				return false
			}
		}
		found = found || matches(node)
		return !found
	})
	return found
}

// IsName reports whether a node is a variable of this name.
func IsName(node syntax.Node, id string) bool {
	name, ok := node.(*syntax.Name)
	return ok && name.ID == id
}

// UsesName reports whether a variable occurs at or under the root.
func UsesName(root syntax.Node, id string) bool {
	return Contains(root, func(name *syntax.Name) bool { return name.ID == id })
}

// CountName counts a variable's occurrences in a file, assignments included.
func CountName(module *python.Module, id string) int {
	names := All[*syntax.Name](module.File.Body...)
	return len(slices.DeleteFunc(names, func(name *syntax.Name) bool { return name.ID != id }))
}

// NamesIn lists the variables in an expression, which may be nil.
func NamesIn(expr syntax.Expr) (names []string) {
	for _, name := range All[*syntax.Name](expr) {
		names = append(names, name.ID)
	}
	return names
}

// Identifier gives the name that a node uses or defines: a variable, parameter, function, class, attribute, keyword,
// import or string. A string counts because getattr and dicts of options take names as strings.
func Identifier(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Keyword:
		return n.Name
	case *syntax.Alias:
		return n.Name
	case *syntax.ImportFrom:
		return n.Module
	case *syntax.FunctionDef:
		return n.Name.ID
	case *syntax.ClassDef:
		return n.Name.ID
	case *syntax.Param:
		return n.Name
	case *syntax.Str:
		return n.Value
	case syntax.Expr:
		return syntax.LastName(n)
	}
	return ""
}

// HasIdentifier reports whether the Identifier of any node at or under the root is one of these.
func HasIdentifier(root syntax.Node, names ...string) bool {
	return Contains(root, func(node syntax.Node) bool { return slices.Contains(names, Identifier(node)) })
}

// ModuleHasIdentifier is HasIdentifier for a whole file. It first searches the text, which only saves time.
func ModuleHasIdentifier(module *python.Module, names ...string) bool {
	return module.File.Mentions(names...) &&
		ModuleContains(module, func(node syntax.Node) bool { return slices.Contains(names, Identifier(node)) })
}

// HasWord reports whether an identifier, a dotted name or a path at or under the root has one of these lower-case
// texts in it.
func HasWord(root syntax.Node, texts ...string) bool {
	return Contains(root, func(node syntax.Node) bool {
		name := Identifier(node)
		return !strings.Contains(name, " ") && words.ContainsAny(strings.ToLower(name), texts...)
	})
}

// ModuleHasWord is HasWord for a whole file.
func ModuleHasWord(module *python.Module, texts ...string) bool {
	return slices.ContainsFunc(module.File.Body, func(statement syntax.Stmt) bool { return HasWord(statement, texts...) })
}

// CallsMethod reports whether a call is of a method with this name, on any object.
func CallsMethod(call *syntax.Call, name string) bool {
	method, ok := call.Func.(*syntax.Attribute)
	return ok && method.Attr == name
}

// Calls reports whether code in a scope calls one of the named functions or classes.
func Calls(scope *python.Scope, root syntax.Node, names ...python.External) bool {
	return Contains(root, func(call *syntax.Call) bool { return python.Is(scope.Eval(call.Func), names...) })
}

// DefinedName is the name under which the class or function that an expression stands for was defined, whatever it
// was imported as. For an expression that does not resolve, it is the last name written.
func DefinedName(scope *python.Scope, expr syntax.Expr) string {
	switch value := scope.Eval(expr).(type) {
	case python.External:
		return string(value[strings.LastIndexByte(string(value), '.')+1:])
	case *python.Class:
		return value.Def.Name.ID
	case *python.Function:
		return value.Def.Name.ID
	}
	return syntax.LastName(expr)
}

// Catches reports whether an except clause is bare, or names an exception class with one of these defined names.
func Catches(scope *python.Scope, handler *syntax.Handler, names ...string) bool {
	return handler.Type == nil ||
		Contains(handler.Type, func(class syntax.Expr) bool { return slices.Contains(names, DefinedName(scope, class)) })
}

// Awaits reports whether a variable or attribute with this last name is awaited at or under the root.
func Awaits(root syntax.Node, name string) bool {
	return Contains(root, func(await *syntax.Await) bool { return syntax.LastName(await.Value) == name })
}
