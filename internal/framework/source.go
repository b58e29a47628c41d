package framework

import (
	"io/fs"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Source is the tree that readers search. It remembers what they all look for.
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
	// Remarks are those about no one tool.
	Remarks []Remark

	indexed *index
	members map[*python.Module]bool
	// bases are the files of the frameworks' base classes that are in the tree.
	bases []*python.Module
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
	// Others may add to Modules, which the difference in size shows.
	if s.members == nil || len(s.members) != len(s.Modules) {
		s.members = make(map[*python.Module]bool, len(s.Modules))
		for _, member := range s.Modules {
			s.members[member] = true
		}
	}
	return s.members[module]
}

func lastName(expr syntax.Expr) string { return syntax.LastName(expr) }

// Calls lists the calls of something with this name, under any alias, for which accept likes the callee.
func (s *Source) Calls(name string, accept func(callee python.Value) bool) (sites []*Site) {
	for _, spelled := range append([]string{name}, s.index().aliases[name]...) {
		for _, site := range s.index().calls.named(spelled) {
			if accept(site.Scope().Eval(site.Node.(*syntax.Call).Func)) {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

// CallsNamed lists the calls of anything whose last name is this. The name "" gives the calls of a call's result.
func (s *Source) CallsNamed(name string) []*Site { return s.index().calls.named(name) }

type patchKey struct {
	module              *python.Module
	variable, attribute string
}

// Patch returns what a tool's own file assigns to an attribute of it, as in search.name = "find".
func (s *Source) Patch(tool Tool, attribute string) (value python.Value, patched bool) {
	module := s.Project.Module(tool.File)
	written := s.index().patches[patchKey{module, tool.Symbol, attribute}]
	return module.Scope().Eval(written), written != nil
}

// ApplyPatches follows what the tool's own file assigns to its name, description and args_schema.
func (t *Tool) ApplyPatches(source *Source) {
	if given, patched := source.Patch(*t, "name"); patched {
		t.Rename(given)
	}
	if given, patched := source.Patch(*t, "description"); patched {
		t.Description = t.Text("description", Attribute{Value: given})
	}
	if _, patched := source.Patch(*t, "args_schema"); patched {
		t.MarkUnresolved("input_schema")
	}
}
