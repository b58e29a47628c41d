package python

import (
	"path"
	"strings"

	"toolkit/internal/python/syntax"
)

// ImportStatement is the import of one module, and the conditions under which it runs.
type ImportStatement struct {
	// Node is a *syntax.ImportFrom, or the *syntax.Alias of a plain import.
	Node   syntax.Node
	Level  int
	Module string
	// Optional marks one that may fail or never run: in a try block, or under a condition. Deferred marks one in a
	// function.
	Optional, Deferred bool
}

// Top is the first part of the module's name.
func (i ImportStatement) Top() string {
	top, _, _ := strings.Cut(i.Module, ".")
	return top
}

// ImportStatements lists every import in the module.
func (m *Module) ImportStatements() (found []ImportStatement) {
	var optionalTo, absentTo, deferredTo int
	add := func(node syntax.Node, level int, module string) {
		at := node.Range().Start
		found = append(found,
			ImportStatement{node, level, module, at < optionalTo || level == 0 && at < absentTo, at < deferredTo})
	}
	syntax.WalkStatements(m.File.Body, func(node syntax.Stmt) bool {
		switch n := node.(type) {
		case *syntax.Import:
			for _, alias := range n.Names {
				add(alias, 0, alias.Name)
			}
		case *syntax.ImportFrom:
			add(n, n.Level, n.Module)
		case *syntax.FunctionDef:
			deferredTo = max(deferredTo, n.End)
		case *syntax.If:
			optionalTo = max(optionalTo, n.End)
		case *syntax.Try:
			if Catches(n, "ImportError") {
				optionalTo = max(optionalTo, n.End)
			} else if Catches(n, "ModuleNotFoundError") {
				absentTo = max(absentTo, n.End)
			}
		}
		return true
	})
	return found
}

// Imported says whether an import is of the tree's own code, and gives the module if it is a file.
func (m *Module) Imported(statement ImportStatement) (file *Module, own bool) {
	source := m.importModule(statement.Level, statement.Module)
	if file, isFile := source.(*Module); isFile {
		return file, true
	}
	_, outside := source.(External)
	return nil, !outside || m.ownModule(source) != nil
}

// IsPackage reports whether the module is an __init__.py.
func (m *Module) IsPackage() bool { return path.Base(m.Path) == "__init__.py" }
