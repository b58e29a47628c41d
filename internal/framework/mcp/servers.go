package mcp

import (
	"cmp"
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Server is what tools are registered with. Only its Library is known if the source does not show where it is made.
type Server struct {
	Library *Library
	Module  *python.Module
	At      spec.Location
	site    *framework.Site
}

// maker is the class or function whose call makes the server.
func (s Server) maker() python.Value { return s.site.Scope().Eval(s.site.Node.(*syntax.Call).Func) }

// factory is the function that makes the server, or nil.
func (s Server) factory() *python.Function {
	if s.site == nil {
		return nil
	}
	return s.site.Function()
}

// Servers knows the servers of a tree.
type Servers struct {
	source *framework.Source
	made   []Server
	byCall map[syntax.Node]Server
	// usual stands for a server that is known only by its variable's name.
	usual Server
	// loading lists, for each module, the servers whose files import it. It is nil until it is needed.
	loading map[*python.Module][]Server
}

// Made visits each call that makes a server of a library's own class, and not of a subclass.
func (s *Servers) Made(each func(*Library, *framework.Site)) {
	for _, server := range s.made {
		if python.Is(server.maker(), server.Library.classes...) {
			each(server.Library, server.site)
		}
	}
}

// FindServers looks for the calls that make one.
func FindServers(source *framework.Source) *Servers {
	s := &Servers{source: source, byCall: map[syntax.Node]Server{}}
	classes := []string{"FastMCP", "MCPServer"}
	family := framework.Family{Bases: slices.Concat(FastMCP.classes, SDK1.classes, SDK2.classes)}
	for _, lineage := range source.Subclasses(family) {
		classes = append(classes, lineage.Def.Name.ID)
	}
	for _, class := range classes {
		for _, site := range source.Calls(class, func(callee python.Value) bool { return libraryOfClass(callee) != nil }) {
			s.add(libraryOfClass(site.Scope().Eval(site.Node.(*syntax.Call).Func)), site)
		}
	}
	for _, generator := range generators {
		for _, site := range source.Calls(generator.name, isFastMCPs) {
			s.add(FastMCP, site)
		}
	}
	switch {
	case len(s.made) == 1:
		s.usual = s.made[0]
	case len(s.made) > 1:
		s.usual.Library = s.made[0].Library
	default:
		i := slices.IndexFunc(libraries, func(library *Library) bool { return source.Imports(library.Module) })
		if i >= 0 {
			s.usual.Library = libraries[i]
		}
	}
	return s
}

func (s *Servers) add(library *Library, site *framework.Site) {
	if _, known := s.byCall[site.Node]; !known {
		s.byCall[site.Node] = Server{library, site.Module, site.Location(), site}
		s.made = append(s.made, s.byCall[site.Node])
	}
}

// isFastMCPs reports whether a callee is FastMCP's own, or a method that a subclass of its server inherits.
func isFastMCPs(callee python.Value) bool {
	opaque, _ := callee.(python.Opaque)
	if method, ok := opaque.Expr.(*syntax.Attribute); ok {
		return libraryOfClass(opaque.Scope.Eval(method.Value)) == FastMCP
	}
	return framework.NamedLike("fastmcp.*")(callee)
}

// Of says which server an expression is, if it is one.
func (s *Servers) Of(scope *python.Scope, expr syntax.Expr) (Server, bool) {
	value := scope.Eval(expr)
	if servers := s.trace(value, 0); len(servers) == 1 {
		return servers[0], true
	} else if len(servers) > 1 {
		return Server{Library: servers[0].Library}, true
	}
	callee, _, _ := python.CallOf(value)
	if library := hintedLibrary(value, callee); library != nil {
		if server := s.likely(scope.Module); library == server.Library {
			return server, true
		}
		return Server{Library: library}, true
	}
	// Nothing resolves it, as with a parameter that has no hint, so only its name can tell.
	parts := words.Split(syntax.LastName(expr))
	isNamedSo := slices.Contains(parts, "mcp") ||
		s.usual.Library != nil && (slices.Contains(parts, "server") || slices.Contains(parts, "app"))
	if !isNamedSo || isForeign(callee) {
		return Server{}, false
	}
	server := s.likely(scope.Module)
	server.Library = cmp.Or(server.Library, FastMCP)
	return server, true
}

// likely is the one server whose file imports a module, and otherwise the usual one.
func (s *Servers) likely(module *python.Module) Server {
	if s.loading == nil && len(s.made) > 1 {
		s.loading = map[*python.Module][]Server{}
		for _, server := range s.made {
			for _, loaded := range python.LoadedBy(server.Module) {
				s.loading[loaded] = append(s.loading[loaded], server)
			}
		}
	}
	if servers := s.loading[module]; len(servers) == 1 {
		return servers[0]
	}
	return s.usual
}

// hintedLibrary goes by the hint of a parameter, or of what a factory returns.
func hintedLibrary(value, callee python.Value) (library *Library) {
	isServer := func(part python.Value) bool {
		library = libraryOfClass(part)
		return library != nil
	}
	if class := framework.ClassOfSelf(value); class != nil {
		return libraryOfClass(class)
	}
	if param, ok := value.(python.Parameter); ok {
		for _, own := range param.Function.Def.Params {
			if own.Name == param.Name && hints.Refers(param.Function.Scope, own.Annotation, isServer) {
				return library
			}
		}
	}
	if factory, ok := callee.(*python.Function); ok && hints.Refers(factory.Scope, factory.Def.Returns, isServer) {
		return library
	}
	return nil
}
