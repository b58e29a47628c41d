// Package unsupported recognises source that is written for a framework which has no reader, so that its tools are
// neither passed over in silence nor taken for plain functions.
package unsupported

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Use is a place where source uses a library.
type Use struct {
	Library *Library
	spec.Location
	// What is the code there, in short, as in "@tool" or "Agent(tools=...)".
	What string
	// Function is the one that is made a tool, or nil.
	Function *python.Function
	// IsHint is set if the place does not show a tool, as an import does not.
	IsHint bool
}

// Find lists the uses of every library in source order.
func Find(source *framework.Source) []Use {
	f := &finder{source: source, imports: map[*python.Module][]libraryImport{}}
	for _, module := range source.Modules {
		f.findImports(module)
		f.findHostClass(module)
	}
	// Most trees stop here, with nothing evaluated.
	if len(f.imported) > 0 {
		f.findDecorated()
		f.findClasses()
		f.findCalls()
		f.findLists()
	}
	slices.SortStableFunc(f.uses, func(a, b Use) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return f.uses
}

// FindUnknown lists the functions under the @tool of a package that is neither in the table nor known to the caller.
func FindUnknown(source *framework.Source, isKnown func(pkg string) bool) (uses []Use) {
	byPackage := map[string]*Library{}
	for _, def := range source.DecoratedFunctions() {
		for _, decorator := range def.Node.(*syntax.FunctionDef).Decorators {
			applied := framework.Uncalled(decorator)
			if name := syntax.LastName(applied); name != "tool" && name != "function_tool" {
				continue
			}
			dotted, _ := def.Scope().Eval(applied).(python.External)
			pkg, _, _ := strings.Cut(string(dotted), ".")
			// In @mcp.tool, mcp may be an object from a part of the project that is not at hand.
			method, isMethod := applied.(*syntax.Attribute)
			if pkg == "" || isMethod && !isImportedModule(def.Module, method.Value) ||
				isKnown(pkg) || libraryOf(string(dotted)) != nil || framework.IsTransparent(dotted) {
				continue
			}
			byPackage[pkg] = cmp.Or(byPackage[pkg], &Library{Title: "the package " + pkg})
			uses = append(uses, Use{
				Library: byPackage[pkg], Location: def.Beside(decorator).Location(), What: "@" + def.Text(applied),
				Function: def.Definition().(*python.Function),
			})
		}
	}
	return uses
}

// isImportedModule reports whether an expression is a name that a plain import binds.
func isImportedModule(module *python.Module, expr syntax.Expr) bool {
	return slices.ContainsFunc(module.ImportStatements(), func(statement python.ImportStatement) bool {
		alias, isPlain := statement.Node.(*syntax.Alias)
		return isPlain && cmp.Or(alias.As, alias.Name) == syntax.LastName(expr)
	})
}

// isCallable reports whether a manifest can name the Function, and a call of it then needs nothing from the library.
func (u Use) isCallable() bool {
	if u.Function == nil || !u.Library.KeepsFunctions && framework.UnknownDecorator(u.Function) != nil {
		return false
	}
	class := u.Function.Class()
	isNeeded := func(param *syntax.Param) bool { return param.Default == nil && u.MayInject(param) }
	return (u.Function.TopLevel() || class != nil && class.Scope.Owner() == nil) &&
		!slices.ContainsFunc(u.Function.Def.Params, isNeeded)
}

// MayInject reports whether the library may fill in a parameter of the Function, and keep it from the model.
func (u Use) MayInject(param *syntax.Param) bool {
	if slices.Contains(u.Library.Injected, param.Name) || u.Library.Class != "" && isDunder(param.Name) {
		return true
	}
	return hints.Refers(u.Function.Scope, param.Annotation, func(value python.Value) bool {
		return libraryOf(string(framework.ImportedRoot(value))) == u.Library
	})
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// libraryOf returns the library that a dotted name is in, or nil.
func libraryOf(dotted string) *Library {
	for _, library := range libraries {
		for _, module := range library.Modules {
			if rest, found := strings.CutPrefix(dotted, module); found && (rest == "" || rest[0] == '.') {
				return library
			}
		}
	}
	return nil
}
