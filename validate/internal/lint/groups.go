package lint

import (
	"fmt"
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/spec"
)

// Group is a set of tools that one model chooses among. A repository with no manifest may be a library, or many
// programs.
type Group struct {
	Title string
	At    spec.Location
	Tools []*Tool
	// stated marks tools that the author put together, and guessed those that only share a folder.
	Explicit, SameFolder bool
}

// Groups lists the sets of tools that are offered together. A tool may be in several.
func (p *Pass) Groups() []*Group { return Cached(p, groupTools) }

func groupTools(p *Pass) (groups []*Group) {
	if len(p.Tools) == 0 {
		return nil
	}
	if list := p.Code.List; list != nil {
		return []*Group{{Title: "the list", At: p.Tools[0].Location, Tools: p.Tools, Explicit: true}}
	} else if p.Manifest != nil {
		return []*Group{{Title: "the toolkit", At: p.WholeLine(p.Manifest.File, 1), Tools: p.Tools, Explicit: true}}
	}
	behind := map[python.Value][]*Tool{}
	for _, t := range p.Tools {
		if t.Owner != nil {
			behind[t.Owner] = append(behind[t.Owner], t)
		} else if t.Entry != nil {
			behind[t.Entry] = append(behind[t.Entry], t)
		}
	}
	placed := map[*Tool]bool{}
	add := func(title string, at spec.Location, members []python.Value) {
		g, has := &Group{Title: title, At: at, Explicit: true}, map[*Tool]bool{}
		for _, member := range members {
			if callee, call, _ := python.CallOf(member); call != nil {
				member = callee
			}
			for _, t := range behind[member] {
				if !has[t] {
					g.Tools, has[t], placed[t] = append(g.Tools, t), true, true
				}
			}
		}
		groups = append(groups, g)
	}
	sites, lists := p.Code.Lists()
	for i, site := range sites {
		var members []python.Value
		for _, item := range lists[i] {
			members = append(members, item.Value)
		}
		add("this list", framework.Locate(site.Module, site.Node.Range()), members)
	}
	for _, kit := range p.Hosting.Registries {
		var members []python.Value
		for _, class := range kit.Tools {
			members = append(members, class)
		}
		add(kit.Def.Name.ID, framework.Locate(kit.Scope.Module, kit.Def.Name.Span), members)
	}
	for _, t := range p.Tools {
		if t.Owner != nil && t.Object == nil && behind[t.Owner][0] == t {
			add(t.Owner.Def.Name.ID, framework.Locate(t.Owner.Scope.Module, t.Owner.Def.Name.Span), []python.Value{t.Owner})
		}
	}
	served := slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return t.Server.File == "" })
	for _, g := range groupBy(served, "this server", false, func(t *Tool) string { return fmt.Sprint(t.Server) }) {
		g.At, g.Explicit = g.Tools[0].Server, true
		for _, t := range g.Tools {
			placed[t] = true
		}
		groups = append(groups, g)
	}
	loose := slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return placed[t] })
	byFolder := func(t *Tool) string { return path.Dir(t.File) }
	return slices.Concat(groups, groupBy(loose, "this file", false, func(t *Tool) string { return t.File }),
		groupBy(loose, "this folder", true, byFolder))
}

func groupBy(tools []*Tool, title string, guessed bool, key func(*Tool) string) (groups []*Group) {
	byKey := map[string]*Group{}
	for _, t := range tools {
		if byKey[key(t)] == nil {
			byKey[key(t)] = &Group{Title: title, At: t.Location, SameFolder: guessed}
			groups = append(groups, byKey[key(t)])
		}
		byKey[key(t)].Tools = append(byKey[key(t)].Tools, t)
	}
	return groups
}

// Refines reports whether one tool's class derives from the other's, which makes it a replacement more than a rival.
func Refines(a, b *Tool) bool {
	return a.Owner != nil && b.Owner != nil && a.Owner != b.Owner &&
		(slices.Contains(a.Owner.Ancestry(), python.Value(b.Owner)) ||
			slices.Contains(b.Owner.Ancestry(), python.Value(a.Owner)))
}
