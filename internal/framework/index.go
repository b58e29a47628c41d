package framework

import (
	"maps"
	"slices"

	"toolkit/internal/parallel"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// index holds the places that readers look for, in the order of the modules.
type index struct {
	classes, decorated, lists []*Site
	calls                     callIndex
	// aliases are by the name that is imported.
	aliases map[string][]string
	patches map[patchKey]syntax.Expr
}

func (s *Source) index() *index {
	if s.indexed == nil {
		s.indexed = &index{calls: newCallIndex(s.Modules), aliases: map[string][]string{}, patches: map[patchKey]syntax.Expr{}}
		for _, found := range parallel.Map(s.Modules, findSites) {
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
	// toolsAt holds the offsets of the word "tools".
	toolsAt []int
}

func findSites(module *python.Module) *moduleSites {
	found := &moduleSites{module: module, patches: map[patchKey]syntax.Expr{}, toolsAt: slices.Collect(occurrences(module.File.Text, "tools"))}
	found.scan(module.File.Body, nil)
	return found
}

func (m *moduleSites) scan(body []syntax.Stmt, within *Site) {
	site := func(node syntax.Node) *Site { return &Site{Module: m.module, Node: node, Within: within} }
	syntax.WalkAll(body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.ClassDef:
			class := site(n)
			if len(n.Bases) > 0 {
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
			if attribute, ok := n.Targets[0].(*syntax.Attribute); ok && within == nil {
				m.patches[patchKey{m.module, lastName(attribute.Value), attribute.Attr}] = n.Value
			}
		case syntax.Expr:
			return m.mayHoldList(n)
		case *syntax.ImportFrom:
			for _, alias := range n.Names {
				if alias.As != "" {
					m.aliases = append(m.aliases, alias)
				}
			}
		}
		if list := toolsList(node); list != nil {
			m.lists = append(m.lists, site(list))
		}
		return true
	})
}

func (m *moduleSites) mayHoldList(expr syntax.Expr) bool {
	if len(m.toolsAt) == 0 {
		return false
	}
	span := expr.Range()
	i, _ := slices.BinarySearch(m.toolsAt, span.Start)
	return i < len(m.toolsAt) && m.toolsAt[i] < span.End
}
