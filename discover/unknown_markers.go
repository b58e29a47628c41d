package discover

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// reportUnknownMarkers records a gap where a decorator or a base class has the name of a framework's, but a value that
// only running would show, as after tool = load_decorator(). A file gets one at most.
func (l *loader) reportUnknownMarkers() {
	isRead := map[python.Value]bool{}
	for _, tool := range slices.Concat(l.code.Tools, l.code.Off) {
		isRead[tool.Entry], isRead[tool.Owner] = true, true
	}
	for _, use := range l.code.Unsupported {
		isRead[use.Function] = true
	}
	hasGap := map[string]bool{}
	for _, gap := range l.code.Gaps {
		hasGap[gap.File] = true
	}
	byName := frameworksByMarker(l.code.Source)
	for _, def := range slices.Concat(l.code.DecoratedFunctions(), l.code.DerivedClasses()) {
		for _, marker := range markersOf(def) {
			among := byName[strings.TrimPrefix(syntax.LastName(marker), "_")]
			if among == nil || hasGap[def.Module.Path] || isRead[def.Definition()] || !isUnknown(def.Scope(), marker) {
				continue
			}
			if f := l.likeliestFramework(among, def.Module, marker); f != nil {
				l.code.AddGap(f.Name, def.Beside(marker), "what "+def.Text(marker)+" stands for is chosen as the code runs", nil)
				hasGap[def.Module.Path] = true
			}
		}
	}
}

// frameworksByMarker lists the frameworks under each spelling of their decorators and base classes.
func frameworksByMarker(source *framework.Source) map[string][]*framework.Framework {
	byName := map[string][]*framework.Framework{}
	for _, f := range catalog.All {
		add := func(name string) {
			for _, spelled := range source.Spellings(name) {
				byName[spelled] = append(byName[spelled], f)
			}
		}
		descriptor := functiontools.Of(f)
		if descriptor == nil {
			continue
		}
		for _, form := range descriptor.Forms {
			if form.Kind == functiontools.Decorator {
				add(form.Name)
			}
		}
		for _, class := range descriptor.Classes {
			base := string(class.Family.Bases[0])
			add(base[strings.LastIndexByte(base, '.')+1:])
		}
	}
	return byName
}

func markersOf(def *framework.Site) (markers []syntax.Expr) {
	if class, isClass := def.Node.(*syntax.ClassDef); isClass {
		return class.Bases
	}
	for _, decorator := range def.Node.(*syntax.FunctionDef).Decorators {
		markers = append(markers, framework.Uncalled(decorator))
	}
	return markers
}

func isUnknown(scope *python.Scope, marker syntax.Expr) bool {
	switch scope.Eval(marker).(type) {
	case nil, python.Opaque, python.Parameter:
		return true
	}
	return false
}

// likeliestFramework prefers the one that a module imports to one that the rest of the tree uses. It may be nil.
func (l *loader) likeliestFramework(
	among []*framework.Framework, module *python.Module, marker syntax.Expr,
) *framework.Framework {
	for _, f := range among {
		if framework.Imports(module, f.Host.Modules...) {
			return f
		}
	}
	// Many libraries have an object with a method called tool, so that takes the module's own import.
	if _, isMethod := marker.(*syntax.Attribute); isMethod {
		return nil
	}
	for _, f := range among {
		if f == l.preferred || slices.ContainsFunc(f.Host.Modules, l.code.Imports) {
			return f
		}
	}
	return nil
}
