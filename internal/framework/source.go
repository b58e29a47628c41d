package framework

import (
	"io/fs"
	"slices"
	"strings"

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

	indexed   bool
	classes   []*Site
	decorated []*Site
	calls     map[string][]*Site
	lists     []*Site
	aliases   []*syntax.Alias
	patches   map[patchKey]syntax.Expr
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

// Mentions reports whether any module has one of the words.
func (s *Source) Mentions(words ...string) bool {
	return slices.ContainsFunc(s.Modules, func(module *python.Module) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(module.File.Text, word) })
	})
}

// Include adds a file that the walk of the tree may have passed over. It returns nil if there is none.
func (s *Source) Include(path string) *python.Module {
	module := s.Project.Module(path)
	if module != nil && !slices.Contains(s.Modules, module) {
		if s.Modules = append(s.Modules, module); s.indexed {
			s.scan(module, module.File.Body, nil)
		}
	}
	return module
}

func (s *Source) index() *Source {
	if !s.indexed {
		s.indexed, s.calls, s.patches = true, map[string][]*Site{}, map[patchKey]syntax.Expr{}
		for _, module := range s.Modules {
			s.scan(module, module.File.Body, nil)
		}
	}
	return s
}

func (s *Source) scan(module *python.Module, body []syntax.Stmt, within *Site) {
	var assigned *syntax.Name
	var assignedValue syntax.Expr
	syntax.WalkAll(body, func(node syntax.Node) bool {
		site := func(node syntax.Node) *Site { return &Site{Module: module, Node: node, Within: within} }
		switch n := node.(type) {
		case *syntax.ClassDef:
			class := site(n)
			if len(n.Bases) > 0 {
				s.classes = append(s.classes, class)
			}
			s.scan(module, n.Body, class)
			return false
		case *syntax.FunctionDef:
			function := site(n)
			if len(n.Decorators) > 0 {
				s.decorated = append(s.decorated, function)
			}
			s.scan(module, n.Body, function)
			return false
		case *syntax.Assign:
			assigned, _ = n.Targets[0].(*syntax.Name)
			if attribute, ok := n.Targets[0].(*syntax.Attribute); ok && within == nil {
				key := patchKey{module, lastName(attribute.Value), attribute.Attr}
				s.patches[key] = n.Value
			}
			assignedValue = n.Value
		case *syntax.AnnAssign:
			assigned, _ = n.Target.(*syntax.Name)
			assignedValue = n.Value
		case *syntax.Call:
			call := site(n)
			if assigned != nil && assignedValue == n {
				call.Variable = assigned.ID
			}
			s.calls[lastName(n.Func)] = append(s.calls[lastName(n.Func)], call)
		case *syntax.ImportFrom:
			for _, alias := range n.Names {
				if alias.As != "" {
					s.aliases = append(s.aliases, alias)
				}
			}
		}
		if list := toolsList(node); list != nil {
			s.lists = append(s.lists, site(list))
		}
		return true
	})
}

func lastName(expr syntax.Expr) string {
	switch n := expr.(type) {
	case *syntax.Name:
		return n.ID
	case *syntax.Attribute:
		return n.Attr
	}
	return ""
}

// Calls lists the calls of something with this name, under any alias, for which accept likes the callee.
func (s *Source) Calls(name string, accept func(callee python.Value) bool) (sites []*Site) {
	names := []string{name}
	for _, alias := range s.index().aliases {
		if alias.Name == name && !slices.Contains(names, alias.As) {
			names = append(names, alias.As)
		}
	}
	for _, spelled := range names {
		for _, site := range s.calls[spelled] {
			if accept(site.Scope().Eval(site.Node.(*syntax.Call).Func)) {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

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
