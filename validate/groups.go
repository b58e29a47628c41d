package validate

import (
	"fmt"
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/spec"
)

// group is a set of tools that one model chooses among. A repository with no manifest may be a library, or many
// programs.
type group struct {
	title string
	at    spec.Location
	tools []*tool
	// stated marks tools that the author put together, and guessed those that only share a folder.
	stated, guessed bool
}

func (c *context) groupTools() (groups []*group) {
	if len(c.tools) == 0 {
		return nil
	}
	if list := c.code.List; list != nil {
		return []*group{{title: "the list", at: c.tools[0].Location, tools: c.tools, stated: true}}
	} else if c.Manifest != nil {
		return []*group{{title: "the toolkit", at: c.wholeLine(c.Manifest.File, 1), tools: c.tools, stated: true}}
	}
	behind := map[python.Value][]*tool{}
	for _, t := range c.tools {
		if t.Owner != nil {
			behind[t.Owner] = append(behind[t.Owner], t)
		} else if t.Entry != nil {
			behind[t.Entry] = append(behind[t.Entry], t)
		}
	}
	placed := map[*tool]bool{}
	add := func(title string, at spec.Location, members []python.Value) {
		g, has := &group{title: title, at: at, stated: true}, map[*tool]bool{}
		for _, member := range members {
			if callee, call, _ := python.CallOf(member); call != nil {
				member = callee
			}
			for _, t := range behind[member] {
				if !has[t] {
					g.tools, has[t], placed[t] = append(g.tools, t), true, true
				}
			}
		}
		groups = append(groups, g)
	}
	sites, lists := c.code.Lists()
	for i, site := range sites {
		var members []python.Value
		for _, item := range lists[i] {
			members = append(members, item.Value)
		}
		add("this list", framework.Locate(site.Module, site.Node.Range()), members)
	}
	for _, kit := range c.hosting.registries {
		var members []python.Value
		for _, class := range kit.tools {
			members = append(members, class)
		}
		add(kit.Def.Name.ID, framework.Locate(kit.Scope.Module, kit.Def.Name.Span), members)
	}
	for _, t := range c.tools {
		if t.Owner != nil && t.Object == nil && behind[t.Owner][0] == t {
			add(t.Owner.Def.Name.ID, framework.Locate(t.Owner.Scope.Module, t.Owner.Def.Name.Span), []python.Value{t.Owner})
		}
	}
	served := slices.DeleteFunc(slices.Clone(c.tools), func(t *tool) bool { return t.Server.File == "" })
	for _, g := range groupBy(served, "this server", false, func(t *tool) string { return fmt.Sprint(t.Server) }) {
		g.at, g.stated = g.tools[0].Server, true
		for _, t := range g.tools {
			placed[t] = true
		}
		groups = append(groups, g)
	}
	loose := slices.DeleteFunc(slices.Clone(c.tools), func(t *tool) bool { return placed[t] })
	byFolder := func(t *tool) string { return path.Dir(t.File) }
	return slices.Concat(groups, groupBy(loose, "this file", false, func(t *tool) string { return t.File }),
		groupBy(loose, "this folder", true, byFolder))
}

func groupBy(tools []*tool, title string, guessed bool, key func(*tool) string) (groups []*group) {
	byKey := map[string]*group{}
	for _, t := range tools {
		if byKey[key(t)] == nil {
			byKey[key(t)] = &group{title: title, at: t.Location, guessed: guessed}
			groups = append(groups, byKey[key(t)])
		}
		byKey[key(t)].tools = append(byKey[key(t)].tools, t)
	}
	return groups
}

// refines reports whether one tool's class derives from the other's, which makes it a replacement more than a rival.
func refines(a, b *tool) bool {
	return a.Owner != nil && b.Owner != nil && a.Owner != b.Owner &&
		(slices.Contains(a.Owner.Ancestry(), python.Value(b.Owner)) ||
			slices.Contains(b.Owner.Ancestry(), python.Value(a.Owner)))
}
