package astutil

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// MoveImport gives the edits that take some names of an import from another module. There are none if comments would be
// lost.
func MoveImport(
	module *python.Module, from *syntax.ImportFrom, home string, moves func(*syntax.Alias) bool,
) []pyedit.Edit {
	text := Text(module, from)
	var moved, kept []string
	for _, alias := range from.Names {
		if moves(alias) {
			moved = append(moved, Text(module, alias))
		} else {
			kept = append(kept, Text(module, alias))
		}
	}
	if at := strings.Index(text[len("from"):], from.Module); len(kept) == 0 && at >= 0 {
		at += from.Start + len("from")
		return []pyedit.Edit{pyedit.Replace(syntax.Span{Start: at, End: at + len(from.Module)}, home)}
	}
	indent := module.File.Text[strings.LastIndexAny(module.File.Text[:from.Start], "\r\n")+1 : from.Start]
	if len(kept) == 0 || strings.Contains(text, "#") || strings.TrimSpace(indent) != "" {
		return nil
	}
	statement := func(source string, names []string) string {
		return "from " + source + " import " + strings.Join(names, ", ")
	}
	return []pyedit.Edit{pyedit.Replace(from, statement(home, moved)+"\n"+indent+statement(from.Module, kept))}
}

// AddKeyword gives the edit that puts an argument last in a call. There is none if brackets around the last argument,
// or a bare generator, would end up around the new one too.
func AddKeyword(module *python.Module, call *syntax.Call, argument string) []pyedit.Edit {
	end := 0
	for _, given := range call.Args {
		end = max(end, given.Range().End)
	}
	for _, given := range call.Keywords {
		end = max(end, given.End)
	}
	if end == 0 {
		return []pyedit.Edit{pyedit.Insert(call.End-1, argument)}
	}
	rest := strings.TrimLeft(module.File.Text[min(end, call.End-1):call.End-1], " \t\r\n")
	if end >= call.End || rest != "" && rest[0] != ',' {
		return nil
	}
	return []pyedit.Edit{pyedit.Insert(end, ", "+argument)}
}

// Importing gives the edits, if any are needed, after which a name at a place means what "from home import name" gives.
// With no home, the name is a module's. It is not ok if the name means something else there, or may not be bound yet.
func Importing(scope *python.Scope, at syntax.Node, home, name string) (edits []pyedit.Edit, ok bool) {
	module := scope.Module
	switch binder := binderOf(scope, name); {
	case binder == nil && home == "":
		return []pyedit.Edit{pyedit.Import(module.File, "import "+name)}, true
	case binder == nil:
		edit := pyedit.ImportName(module.File, home, name)
		return []pyedit.Edit{edit}, edit.Start <= at.Range().Start && !importsLater(module, home, edit.Start)
	case binder != module.Scope():
		return nil, false
	}
	value, _ := module.Scope().Lookup(name)
	isImported := slices.ContainsFunc(module.ImportStatements(), func(statement python.ImportStatement) bool {
		isInTime := statement.Node.Range().End < at.Range().Start && !statement.Optional && !statement.Deferred
		return isInTime && HasIdentifier(statement.Node, name)
	})
	return nil, isImported && python.Is(value, python.External(strings.TrimPrefix(home+"."+name, ".")))
}

// importsLater reports whether a file first imports a library below an offset. The lines between may prepare for that,
// as by adding to sys.path.
func importsLater(module *python.Module, home string, offset int) bool {
	top, _, _ := strings.Cut(home, ".")
	statements := module.ImportStatements()
	first := slices.IndexFunc(statements, func(s python.ImportStatement) bool { return s.Top() == top && !s.Deferred })
	return !python.IsStandardModule(top) && first >= 0 && statements[first].Node.Range().Start > offset
}

// binderOf is the nearest scope that binds a name, or nil.
func binderOf(scope *python.Scope, name string) *python.Scope {
	if _, isBound := scope.Lookup(name); isBound {
		return scope
	}
	switch owner := scope.Owner().(type) {
	case *python.Function:
		return binderOf(owner.Scope, name)
	case *python.Class:
		return binderOf(owner.Scope, name)
	}
	return nil
}

// IsBuiltin reports whether a name such as "type" has its usual meaning in a scope.
func IsBuiltin(scope *python.Scope, name string) bool { return binderOf(scope, name) == nil }

// IsModel reports whether a class is sure to be a pydantic model.
func IsModel(class *python.Class) bool {
	return class.Inherits("pydantic.BaseModel", "pydantic.main.BaseModel", "pydantic.v1.BaseModel")
}
