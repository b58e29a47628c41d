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
	var own *syntax.Name
	switch v := value.(type) {
	case python.External:
		module, hasName := strings.CutSuffix(string(v), "."+name)
		return hasName && slices.Contains(modules, module)
	case *python.Function:
		own = v.Def.Name
	case *python.Class:
		own = v.Def.Name
	}
	// Every decorator is tested against every form, so the names are built only for a likely match.
	return own != nil && strings.HasSuffix(name, own.ID) && python.Is(value, Exports(modules, name)...)
}

// Imports reports whether a module has an import statement for one of the packages, or for something in one.
func Imports(module *python.Module, packages ...string) bool {
	isWanted := func(dotted string) bool {
		return slices.ContainsFunc(packages, func(name string) bool {
			rest, hasPrefix := strings.CutPrefix(dotted, name)
			return hasPrefix && (rest == "" || rest[0] == '.')
		})
	}
	return slices.ContainsFunc(module.ImportStatements(), func(statement python.ImportStatement) bool {
		from, isFrom := statement.Node.(*syntax.ImportFrom)
		if !isFrom {
			return isWanted(statement.Module)
		}
		source := strings.Repeat(".", from.Level) + from.Module
		isInside := func(name string) bool { return strings.HasPrefix(name, source) }
		isNamed := func(alias *syntax.Alias) bool { return isWanted(source + "." + alias.Name) }
		return isWanted(source) || slices.ContainsFunc(packages, isInside) && slices.ContainsFunc(from.Names, isNamed)
	})
}

// Imports reports whether any module imports a package, or something in it.
func (s *Source) Imports(name string) bool {
	return slices.ContainsFunc(s.Modules, func(module *python.Module) bool { return Imports(module, name) })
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
