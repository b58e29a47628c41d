package loading

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// maxCallers limits the search for the code that calls a factory of tools.
const maxCallers = 20

// standInFor makes a tool that is never called, and whose recipe runs the code at a gap.
func standInFor(gap framework.Gap, code *source.Code) framework.Tool {
	tool := framework.Tool{Tool: &spec.Tool{
		Name: "loading " + gap.File, Framework: gap.Framework, Location: gap.Location, DescriptionAt: gap.Location,
		Symbol: fmt.Sprint("line", gap.Line), InputSchema: framework.NoParameters(), Recipe: gap.Recipe,
	}}
	if tool.Recipe == nil {
		tool.Recipe = spec.Object{{Key: "steps", Value: stepsTo(gap, code)}}
	}
	steps, _ := tool.Recipe.Get("steps").([]any)
	for _, step := range steps {
		place, _ := step.(spec.Object)
		module := code.Project.Module(place.Text("file"))
		if module == nil {
			continue
		}
		tool.Loads = append(tool.Loads, module)
		if function := findFunction(module, place.Text("within")); function != nil {
			tool.Uses = append(tool.Uses, function)
		}
	}
	return tool
}

// stepsTo lists the place of a gap and, if that is in a function, the places that call it, and so on outwards.
// Each says which of those before it it calls. Code under a __main__ guard is left out, since no import runs it.
func stepsTo(gap framework.Gap, code *source.Code) (steps []any) {
	type place struct{ file, within string }
	places := []place{{gap.File, gap.Within}}
	calls := map[place][]any{}
	for i := 0; i < min(len(places), maxCallers); i++ {
		at := places[i]
		steps = append(steps, spec.Object{
			{Key: "file", Value: at.file}, {Key: "import_roots", Value: code.Project.Module(at.file).ImportRoots()},
			{Key: "within", Value: at.within}, {Key: "calls", Value: append([]any{}, calls[at]...)},
		})
		if at.within == "" {
			continue
		}
		called := strings.TrimSuffix(at.within, ".__init__")
		sites := code.CallsSpelled(called[strings.LastIndexByte(called, '.')+1:])
		// A decorator is used and not called, and the gap may be in a function inside it.
		outermost, _, _ := strings.Cut(at.within, ".")
		if decorator := findFunction(code.Project.Module(at.file), outermost); decorator != nil {
			sites = append(sites, code.Callers(decorator)...)
		}
		if called != at.within {
			sites = append(sites, subclassesOf(code, code.Project.Module(at.file), called)...)
		}
		for _, site := range sites {
			caller := place{site.Module.Path, site.Enclosing()}
			if class, isSubclass := site.Node.(*syntax.ClassDef); isSubclass {
				caller.within = class.Name.ID + ".__init__"
			}
			importsIt := slices.Contains(python.LoadedBy(site.Module), code.Project.Module(at.file))
			if !importsIt || caller.within == "" && isUnderMainGuard(site) {
				continue
			}
			calls[caller] = append(calls[caller], i)
			if !slices.Contains(places, caller) {
				places = append(places, caller)
			}
		}
	}
	return steps
}

// subclassesOf lists the top-level classes that name a class as their base, and so run its constructor.
func subclassesOf(code *source.Code, module *python.Module, name string) []*framework.Site {
	base, _ := module.Scope().Lookup(name)
	return slices.DeleteFunc(slices.Clone(code.DerivedClasses()), func(site *framework.Site) bool {
		isBase := func(written syntax.Expr) bool {
			if generic, ok := written.(*syntax.Subscript); ok {
				written = generic.Value
			}
			return site.Scope().Eval(written) == base
		}
		return base == nil || site.Within != nil || !slices.ContainsFunc(site.Node.(*syntax.ClassDef).Bases, isBase)
	})
}

func isUnderMainGuard(site *framework.Site) bool {
	return python.IsMainGuard(framework.StatementAt(site.Module.File.Body, site.Node.Range().Start))
}

// findFunction follows a symbol such as "Class.method" or "outer.inner" from the top of a file. It may return nil.
func findFunction(module *python.Module, symbol string) (function *python.Function) {
	if module.Err != nil || symbol == "" {
		return nil
	}
	scope := module.Scope()
	for name := range strings.SplitSeq(symbol, ".") {
		function = scope.OwnFunction(name)
		value, _ := scope.Lookup(name)
		class, isClass := value.(*python.Class)
		switch {
		case function != nil:
			scope = function.Body()
		case isClass:
			scope = class.Body()
		default:
			return nil
		}
	}
	return function
}
