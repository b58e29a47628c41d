package framework

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Source is the tree that readers search. It keeps one index for all of them.
type Source struct {
	Files fs.FS
	// Folder is where the tree is, with forward slashes, or "" if it is not on disk.
	Folder  string
	Project *python.Project
	Modules []*python.Module
	// Preferred names the manifest's framework, or is "".
	Preferred string
	// Inits holds the manifest's constructor arguments, by FILE.py:Class.
	Inits map[string]spec.Object
	// Server holds the manifest's settings for starting an MCP server.
	Server spec.ServerSettings
	// Remarks are those about no one tool.
	Remarks []Remark
	Gaps    []Gap

	indexed   *index
	preloaded map[*python.Module]*moduleSites
	pins      *pydeps.Pins
	// attributeWrites caches findAttributeWrites.
	attributeWrites map[*python.Scope]map[string][]*syntax.Assign
	members         map[*python.Module]bool
	// mentioned caches Mentions, which each framework's reader and rules ask for the same words.
	mentioned sync.Map
	// results holds what Once has made.
	results []any
	// bases are the files of the frameworks' base classes that are in the tree.
	bases []*python.Module
}

// Once gives a reader's facts about the whole tree, which it works out on first use. They are known by their type.
func Once[T any](s *Source, find func() *T) *T {
	for _, result := range s.results {
		if found, ok := result.(*T); ok {
			return found
		}
	}
	found := find()
	s.results = append(s.results, found)
	return found
}

// Site is a node, and where it stands.
type Site struct {
	Module *python.Module
	Node   syntax.Node
	// Variable is the name that a call is assigned to, or "".
	Variable string
	// Within is the class or def that it is in, or nil.
	Within *Site
}

// SiteOf gives the site of a *python.Function or a *python.Class, and nil for any other value.
func SiteOf(definition python.Value) *Site {
	switch d := definition.(type) {
	case *python.Function:
		return &Site{Module: d.Scope.Module, Node: d.Def, Within: SiteOf(d.Scope.Owner())}
	case *python.Class:
		return &Site{Module: d.Scope.Module, Node: d.Def, Within: SiteOf(d.Scope.Owner())}
	}
	return nil
}

// Enclose gives the site of a node, by finding the classes and functions that it is in.
func Enclose(module *python.Module, node syntax.Node) *Site {
	site := &Site{Module: module, Node: node}
	syntax.WalkAround(module.File.Body, node.Range(), func(outer syntax.Node) bool {
		if statement, ok := outer.(syntax.Stmt); ok && syntax.IsInBodyOf(statement, node) {
			site.Within = &Site{Module: module, Node: statement, Within: site.Within}
		}
		return true
	})
	return site
}

// Scope builds the scope of the node. Most sites are never asked for theirs.
func (s *Site) Scope() *python.Scope {
	if s.Within == nil {
		return s.Module.Scope()
	}
	if class, ok := s.Within.Definition().(*python.Class); ok {
		return class.Body()
	}
	return s.Within.Definition().(*python.Function).Body()
}

// Definition is the *python.Class or *python.Function of a site that is one.
func (s *Site) Definition() python.Value { return s.Scope().Definition(s.Node.(syntax.Stmt)) }

// Beside is the site of another node in the same scope.
func (s *Site) Beside(node syntax.Node) *Site {
	return &Site{Module: s.Module, Node: node, Within: s.Within}
}

// Enclosing names the function or "Class.method" that holds the node. It is "" at the top level of a file.
func (s *Site) Enclosing() string { return strings.TrimSuffix(Symbol(s.Scope(), ""), ".") }

// Location is where the node is.
func (s *Site) Location() spec.Location { return Locate(s.Module, s.Node.Range()) }

// Text is the source of a part of the site's module.
func (s *Site) Text(node syntax.Node) string {
	return s.Module.File.Text[node.Range().Start:node.Range().End]
}

// Include adds a file that the walk of the tree may have passed over. It returns nil if there is none.
func (s *Source) Include(path string) *python.Module {
	module := s.Project.Module(path)
	if module != nil && !s.has(module) {
		s.members[module] = true
		s.Modules = append(s.Modules, module)
		if s.indexed != nil {
			s.indexed.add(findSites(module))
		}
	}
	return module
}

func (s *Source) has(module *python.Module) bool {
	// Callers may append to Modules, so the set is rebuilt when the sizes differ.
	if s.members == nil || len(s.members) != len(s.Modules) {
		s.members = make(map[*python.Module]bool, len(s.Modules))
		for _, member := range s.Modules {
			s.members[member] = true
		}
	}
	return s.members[module]
}

// DecoratedFunctions lists every def that has a decorator.
func (s *Source) DecoratedFunctions() []*Site { return s.index().decorated }

// DerivedClasses lists every class that has a base or a decorator.
func (s *Source) DerivedClasses() []*Site { return s.index().classes }

// DecoratedClasses lists every class that has a decorator.
func (s *Source) DecoratedClasses() []*Site {
	return slices.DeleteFunc(slices.Clone(s.index().classes), func(site *Site) bool {
		return len(site.Node.(*syntax.ClassDef).Decorators) == 0
	})
}

// Calls lists the calls of something with this name, under any alias, whose resolved callee passes a test.
func (s *Source) Calls(name string, accept func(callee python.Value) bool) []*Site {
	return slices.DeleteFunc(s.CallsSpelled(name), func(site *Site) bool {
		return !accept(site.Scope().Eval(site.Node.(*syntax.Call).Func))
	})
}

// Spellings lists a name, and each alias that an import or an assignment gives to it.
func (s *Source) Spellings(name string) []string {
	return append([]string{name}, s.index().aliases[name]...)
}

// CallsSpelled lists the calls of each of a name's Spellings.
func (s *Source) CallsSpelled(name string) (sites []*Site) {
	for _, spelled := range s.Spellings(name) {
		sites = append(sites, s.CallsNamed(spelled)...)
	}
	return sites
}

// CallsNamed lists the calls of anything whose last name is this. The name "" gives the calls of a call's result.
func (s *Source) CallsNamed(name string) []*Site { return s.index().calls.named(name) }

// patchKey names an attribute of a variable, in the module that assigns to it.
type patchKey struct {
	module              *python.Module
	variable, attribute string
}

// ApplyPatches follows what the tool's own file assigns to its attributes, as in search.name = "find".
func (t *Tool) ApplyPatches(source *Source) {
	module := source.Project.Module(t.File)
	assigned := func(attribute string) syntax.Expr {
		return source.index().patches[patchKey{module, t.Symbol, attribute}]
	}
	if name := assigned("name"); name != nil {
		t.Rename(module.Scope().Eval(name))
	}
	if description := assigned("description"); description != nil {
		t.Description = t.Text("description", Attribute{Value: module.Scope().Eval(description)})
	}
	if assigned("args_schema") != nil {
		t.MarkUnresolved("input_schema")
	}
}
