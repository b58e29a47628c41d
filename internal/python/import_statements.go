package python

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
)

// ImportStatement is the import of one module, and the conditions under which it runs.
type ImportStatement struct {
	// Node is a *syntax.ImportFrom, or the *syntax.Alias of a plain import.
	Node syntax.Node
	// Statement is the whole of it, which a plain import of several modules shares.
	Statement syntax.Stmt
	Level     int
	Module    string
	// Optional marks one whose failure is caught, or that is under a condition. Deferred marks one in a function.
	Optional, Deferred bool

	inMainGuard bool
}

// Top is the first part of the module's name.
func (i ImportStatement) Top() string {
	top, _, _ := strings.Cut(i.Module, ".")
	return top
}

// ImportStatements lists every import in the module. It is safe in parallel, and the result is shared.
func (m *Module) ImportStatements() []ImportStatement {
	m.importStatementsOnce.Do(func() { m.importStatements = m.findImportStatements() })
	return slices.Clip(m.importStatements)
}

func (m *Module) findImportStatements() (found []ImportStatement) {
	// These are the ends of the enclosing statements. ModuleNotFoundError does not cover a relative import.
	var optionalEnd, notFoundEnd, functionEnd, mainGuardEnd int
	add := func(statement syntax.Stmt, node syntax.Node, level int, module string) {
		at := node.Range().Start
		optional := at < optionalEnd || level == 0 && at < notFoundEnd
		found = append(found, ImportStatement{node, statement, level, module, optional, at < functionEnd, at < mainGuardEnd})
	}
	syntax.WalkStatements(m.File.Body, func(node syntax.Stmt) bool {
		switch n := node.(type) {
		case *syntax.Import:
			for _, alias := range n.Names {
				add(n, alias, 0, alias.Name)
			}
		case *syntax.ImportFrom:
			add(n, n, n.Level, n.Module)
		case *syntax.FunctionDef:
			functionEnd = max(functionEnd, n.End)
		case *syntax.If:
			optionalEnd = max(optionalEnd, n.End)
			if IsMainGuard(n) {
				mainGuardEnd = max(mainGuardEnd, n.End)
			}
		case *syntax.Try:
			if catches(n, "ImportError") {
				optionalEnd = max(optionalEnd, n.End)
			} else if catches(n, "ModuleNotFoundError") {
				notFoundEnd = max(notFoundEnd, n.End)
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
	return nil, !outside || m.selfImported(source) != nil
}

// Postponement returns the module's "from __future__ import annotations", or nil.
func (m *Module) Postponement() *syntax.ImportFrom {
	for i, statement := range m.File.Body {
		from, ok := statement.(*syntax.ImportFrom)
		isFuture := ok && from.Module == "__future__"
		if isFuture && slices.ContainsFunc(from.Names, func(a *syntax.Alias) bool { return a.Name == "annotations" }) {
			return from
		}
		if !isFuture && i > 0 {
			break // Only a docstring can come before it.
		}
	}
	return nil
}

// catches reports whether a try statement handles an exception of this name, by that name or as one of all.
func catches(try *syntax.Try, name string) bool {
	isBare := len(try.Handlers) > 0 && try.Handlers[len(try.Handlers)-1].Type == nil
	return isBare || namesException(try, name, "Exception", "BaseException")
}

// namesException reports whether an except clause has one of the names.
func namesException(try *syntax.Try, names ...string) (found bool) {
	for _, handler := range try.Handlers {
		syntax.Walk(handler.Type, func(node syntax.Node) bool {
			expr, _ := node.(syntax.Expr)
			found = found || slices.Contains(names, syntax.LastName(expr))
			return true
		})
	}
	return found
}

// IsPackage reports whether the module is an __init__.py.
func (m *Module) IsPackage() bool { return path.Base(m.Path) == "__init__.py" }

// importedNames gives the dotted name behind each name that an import binds, anywhere in the module.
func (m *Module) importedNames() importedNames {
	names := importedNames{}
	for _, statement := range m.ImportStatements() {
		switch n := statement.Node.(type) {
		case *syntax.Alias:
			name, module := importedAs(n)
			names[name] = module
		case *syntax.ImportFrom:
			for _, alias := range n.Names {
				name, original := importedAs(alias)
				names[name] = n.Module + "." + original
			}
		}
	}
	return names
}

// importedNames sees through import aliases without a Scope, so it is safe in parallel.
type importedNames map[string]string

// dotted gives "sys.version_info" for s.version_info after "import sys as s", and "" for what is not imported.
func (names importedNames) dotted(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Name:
		return names[n.ID]
	case *syntax.Attribute:
		if owner, ok := n.Value.(*syntax.Name); ok && names[owner.ID] != "" {
			return names[owner.ID] + "." + n.Attr
		}
	}
	return ""
}
