package framework

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Exports lists the dotted names of something that each of the modules exports.
func Exports(modules []string, name string) (names []python.External) {
	for _, module := range modules {
		names = append(names, python.External(module+"."+name))
	}
	return names
}

// IsExport reports whether a value is what one of the modules exports under a name.
func IsExport(value python.Value, modules []string, name string) bool {
	dotted, isExternal := value.(python.External)
	if !isExternal {
		return python.Is(value, Exports(modules, name)...)
	}
	module, hasName := strings.CutSuffix(string(dotted), "."+name)
	return hasName && slices.Contains(modules, module)
}

// Imports reports whether a module has an import statement for one of the packages, or for something in one.
func Imports(module *python.Module, packages ...string) (found bool) {
	note := func(dotted string) {
		for _, name := range packages {
			found = found || dotted == name || strings.HasPrefix(dotted, name+".")
		}
	}
	syntax.WalkStatements(module.File.Body, func(statement syntax.Stmt) bool {
		switch n := statement.(type) {
		case *syntax.Import:
			for _, alias := range n.Names {
				note(alias.Name)
			}
		case *syntax.ImportFrom:
			for _, alias := range n.Names {
				note(strings.Repeat(".", n.Level) + n.Module + "." + alias.Name)
			}
		}
		return !found
	})
	return found
}

// Imports reports whether any module imports a package, or something in it.
func (s *Source) Imports(name string) bool {
	top, _, _ := strings.Cut(name, ".")
	return s.anyMentioning([]string{top}, func(module *python.Module) bool { return Imports(module, name) })
}

// NamedLike makes a test for values from outside the tree whose dotted name fits a pattern, in which * is any text.
func NamedLike(patterns ...string) func(python.Value) bool {
	return func(value python.Value) bool {
		dotted, isExternal := value.(python.External)
		return isExternal && slices.ContainsFunc(patterns, func(pattern string) bool {
			fits, _ := path.Match(pattern, string(dotted))
			return fits
		})
	}
}
