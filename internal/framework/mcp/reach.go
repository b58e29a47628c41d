package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// reach is what some code may run, found by following every reference from it. A method counts once its class and
// its name have both been met.
type reach struct {
	effects
	// seen holds the functions, classes and variables' values that were followed.
	seen map[syntax.Node]bool

	names   map[string]bool
	waiting map[string][]*python.Function
	read    footprints
}

func newReach(read footprints) *reach {
	return &reach{
		seen: map[syntax.Node]bool{}, names: map[string]bool{}, waiting: map[string][]*python.Function{}, read: read,
	}
}

// reachOnImport is what importing the modules runs, with the tools that they define.
func reachOnImport(read footprints, modules []*python.Module) *reach {
	r, loaded := newReach(read), map[*python.Module]bool{}
	r.imports = slices.Clone(modules)
	for i := 0; i < len(r.imports); i++ {
		if module := r.imports[i]; !loaded[module] {
			loaded[module] = true
			r.imports = append(r.imports, module.Imports()...)
			r.topLevel(module)
		}
	}
	return r
}

func (r *reach) topLevel(module *python.Module) {
	for _, statement := range module.File.Body {
		switch n := statement.(type) {
		case *syntax.FunctionDef:
			isTool := func(decorator syntax.Expr) bool {
				return strings.HasSuffix(syntax.LastName(framework.Uncalled(decorator)), "tool")
			}
			if slices.ContainsFunc(n.Decorators, isTool) {
				r.follow(module.Scope().Definition(n))
			}
		case *syntax.ClassDef, *syntax.Import, *syntax.ImportFrom:
		default:
			if !python.IsMainGuard(n) {
				r.walk(module.Scope(), n)
			}
		}
	}
}

// covers reports whether the code at a site is reached. It does not speak for the top level of a file.
func (r *reach) covers(site *framework.Site) bool {
	return site.Within != nil && r.seen[site.Within.Node]
}

func (r *reach) follow(value python.Value) {
	switch v := value.(type) {
	case *python.Function:
		if r.enter(v.Def, v.Scope) {
			r.add(r.read.ofFunction(v))
		}
	case *python.Class:
		if r.enter(v.Def, v.Scope) {
			r.class(v)
		}
	case python.Opaque:
		if r.enter(v.Expr, v.Scope) {
			r.walk(v.Scope, v.Expr)
		}
	case *python.List:
		for _, item := range v.Items {
			r.follow(item)
		}
	case *python.Dict:
		for _, item := range v.Values {
			r.follow(item)
		}
	}
}

// enter reports whether a node is met for the first time.
func (r *reach) enter(node syntax.Node, scope *python.Scope) bool {
	if r.seen[node] {
		return false
	}
	r.seen[node] = true
	if !slices.Contains(r.imports, scope.Module) {
		r.imports = append(r.imports, scope.Module)
	}
	return true
}

func (r *reach) class(class *python.Class) {
	for _, base := range class.Ancestry()[1:] {
		r.follow(base)
	}
	for _, statement := range class.Def.Body {
		def, isDef := statement.(*syntax.FunctionDef)
		if !isDef {
			continue
		}
		method, _ := class.Body().Definition(def).(*python.Function)
		if name := def.Name.ID; strings.HasPrefix(name, "__") || r.names[name] {
			r.follow(method)
		} else {
			r.waiting[name] = append(r.waiting[name], method)
		}
	}
}

func (r *reach) useName(name string) {
	if r.names[name] {
		return
	}
	r.names[name] = true
	for _, method := range r.waiting[name] {
		r.follow(method)
	}
}

func (r *reach) walk(scope *python.Scope, root syntax.Node) {
	f := &footprint{}
	f.walk(scope, root)
	r.add(f)
}

func (r *reach) add(f *footprint) {
	r.effects.add(f.effects)
	for _, value := range f.references {
		r.follow(value)
	}
	for _, name := range f.attributes {
		r.useName(name)
	}
}
