package framework

import (
	"maps"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// index holds the places that readers look for, in the order of the modules.
type index struct {
	classes, decorated, lists []*Site
	calls                     callIndex
	// aliases lists, for each imported name, the other names that "import ... as" or an assignment gives it.
	aliases map[string][]string
	patches map[patchKey]syntax.Expr
	// imports has the import statements under each name in them. It is nil until it is needed.
	imports map[string][]importer
}

// Preload reads files in one parallel pass, which also finds their parts of the index.
func (s *Source) Preload(paths []string) []*python.Module {
	sites := make([]*moduleSites, len(paths))
	modules := s.Project.Preload(paths, func(i int, module *python.Module) { sites[i] = findSites(module) })
	s.preloaded = make(map[*python.Module]*moduleSites, len(sites))
	for _, found := range sites {
		s.preloaded[found.module] = found
	}
	return modules
}

func (s *Source) index() *index {
	if s.indexed == nil {
		s.indexed = &index{
			calls: newCallIndex(s.Modules), aliases: map[string][]string{}, patches: map[patchKey]syntax.Expr{},
		}
		for _, module := range s.Modules {
			found := s.preloaded[module]
			if found == nil {
				found = findSites(module)
			}
			s.indexed.add(found)
		}
	}
	return s.indexed
}

func (x *index) add(found *moduleSites) {
	x.classes = append(x.classes, found.classes...)
	x.decorated = append(x.decorated, found.decorated...)
	x.lists = append(x.lists, found.lists...)
	x.calls.add(found.module)
	x.imports = nil
	for _, alias := range found.aliases {
		if alias.As != alias.Name && !slices.Contains(x.aliases[alias.Name], alias.As) {
			x.aliases[alias.Name] = append(x.aliases[alias.Name], alias.As)
		}
	}
	maps.Copy(x.patches, found.patches)
}

// moduleSites is one module's part of the index. Finding it reads nothing but syntax, so is safe in parallel.
type moduleSites struct {
	module                    *python.Module
	classes, decorated, lists []*Site
	aliases                   []*syntax.Alias
	patches                   map[patchKey]syntax.Expr
}

func findSites(module *python.Module) *moduleSites {
	found := &moduleSites{module: module, patches: map[patchKey]syntax.Expr{}, lists: findLists(module)}
	found.scan(module.File.Body, nil)
	return found
}

func (m *moduleSites) scan(body []syntax.Stmt, within *Site) {
	site := func(node syntax.Node) *Site { return &Site{Module: m.module, Node: node, Within: within} }
	syntax.WalkStatements(body, func(statement syntax.Stmt) bool {
		switch n := statement.(type) {
		case *syntax.ClassDef:
			class := site(n)
			if len(n.Bases)+len(n.Decorators) > 0 {
				m.classes = append(m.classes, class)
			}
			m.scan(n.Body, class)
			return false
		case *syntax.FunctionDef:
			function := site(n)
			if len(n.Decorators) > 0 {
				m.decorated = append(m.decorated, function)
			}
			m.scan(n.Body, function)
			return false
		case *syntax.Assign:
			if within == nil {
				m.addAlias(n)
			}
			if attribute, ok := n.Targets[0].(*syntax.Attribute); ok && within == nil {
				if variable, ok := attribute.Value.(*syntax.Name); ok {
					m.patches[patchKey{m.module, variable.ID, attribute.Attr}] = n.Value
				}
			}
		case *syntax.ImportFrom:
			for _, alias := range n.Names {
				if alias.As != "" {
					m.aliases = append(m.aliases, alias)
				}
			}
		}
		return true
	})
}

// addAlias reads make = Tool.from_function as an import under another name.
func (m *moduleSites) addAlias(assignment *syntax.Assign) {
	name, isName := assignment.Targets[0].(*syntax.Name)
	if original := syntax.LastName(assignment.Value); isName && original != "" {
		m.aliases = append(m.aliases, &syntax.Alias{Name: original, As: name.ID})
	}
}
