package lint

import (
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Group is a set of tools that are offered to one model together. A repository with no manifest may have many.
type Group struct {
	Title string
	At    spec.Location
	Tools []*Tool
	// Explicit marks tools that the author put together, and SameFolder those that only share a folder.
	Explicit, SameFolder bool
}

// Competes reports whether a model has to choose between two tools of the group. Unless the author offers both, a
// tool whose class derives from another's is taken for its replacement.
func (g *Group) Competes(a, b *Tool) bool {
	derives := func(a, b *Tool) bool { return slices.Contains(a.Owner.Ancestry(), python.Value(b.Owner)) }
	return g.Explicit || a.Owner == nil || b.Owner == nil || a.Owner == b.Owner || !derives(a, b) && !derives(b, a)
}

// Groups lists the groups. A tool may be in several.
func (p *Pass) Groups() []*Group { return Cached(p, groupTools) }

func groupTools(p *Pass) []*Group {
	switch {
	case len(p.Tools) == 0:
		return nil
	case p.Code.List != nil:
		return []*Group{{Title: "the list", At: p.Tools[0].Location, Tools: p.Tools, Explicit: true}}
	case p.Manifest != nil:
		return []*Group{{Title: "the toolkit", At: p.WholeLine(p.Manifest.File, 1), Tools: p.Tools, Explicit: true}}
	}
	groups := groupsInCode(p)
	served := slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return t.Server.File == "" })
	for _, tools := range partition(served, func(t *Tool) any { return t.Server }) {
		groups = append(groups, &Group{Title: "this server", At: tools[0].Server, Tools: tools, Explicit: true})
	}
	grouped := map[*Tool]bool{}
	for _, group := range groups {
		for _, t := range group.Tools {
			grouped[t] = true
		}
	}
	loose := slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return grouped[t] })
	for _, tools := range partition(loose, func(t *Tool) any { return t.File }) {
		groups = append(groups, &Group{Title: "this file", At: tools[0].Location, Tools: tools})
	}
	for _, tools := range partition(loose, func(t *Tool) any { return path.Dir(t.File) }) {
		groups = append(groups, &Group{Title: "this folder", At: tools[0].Location, Tools: tools, SameFolder: true})
	}
	return groups
}

// groupsInCode makes a group of each tools=[...] list, each registry, and each class whose methods are tools.
func groupsInCode(p *Pass) (groups []*Group) {
	// toolsOf holds the tools that each class or function stands for.
	toolsOf := map[python.Value][]*Tool{}
	for _, t := range p.Tools {
		if t.Owner != nil {
			toolsOf[t.Owner] = append(toolsOf[t.Owner], t)
		} else if t.Entry != nil {
			toolsOf[t.Entry] = append(toolsOf[t.Entry], t)
		}
	}
	start := func(title string, module *python.Module, node syntax.Node) *Group {
		groups = append(groups, &Group{Title: title, At: framework.Locate(module, node.Range()), Explicit: true})
		return groups[len(groups)-1]
	}
	add := func(group *Group, member python.Value) {
		if callee, call, _ := python.CallOf(member); call != nil {
			member = callee
		}
		if tools := toolsOf[member]; len(tools) > 0 && !slices.Contains(group.Tools, tools[0]) {
			group.Tools = append(group.Tools, tools...)
		}
	}
	sites, lists := p.Code.Lists()
	for i, site := range sites {
		group := start("this list", site.Module, site.Node)
		for _, item := range lists[i] {
			add(group, item.Value)
		}
	}
	for _, registry := range p.Hosting.Registries {
		group := start(registry.Def.Name.ID, registry.Scope.Module, registry.Def.Name)
		for _, class := range registry.Tools {
			add(group, class)
		}
	}
	for _, t := range p.Tools {
		if t.Owner != nil && t.Object == nil && toolsOf[t.Owner][0] == t {
			add(start(t.Owner.Def.Name.ID, t.Owner.Scope.Module, t.Owner.Def.Name), t.Owner)
		}
	}
	return groups
}

// partition splits tools by a key, in the order in which the keys first occur.
func partition(tools []*Tool, key func(*Tool) any) (parts [][]*Tool) {
	indexOf := map[any]int{}
	for _, t := range tools {
		if _, seen := indexOf[key(t)]; !seen {
			indexOf[key(t)] = len(parts)
			parts = append(parts, nil)
		}
		parts[indexOf[key(t)]] = append(parts[indexOf[key(t)]], t)
	}
	return parts
}
