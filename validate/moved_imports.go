package validate

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// moveImport gives the edits that take some names of an import from another module. There are none if comments would be
// lost.
func moveImport(
	module *python.Module, from *syntax.ImportFrom, home string, moves func(*syntax.Alias) bool,
) []pyedit.Edit {
	text := textOf(module, from)
	var moved, kept []string
	for _, alias := range from.Names {
		if moves(alias) {
			moved = append(moved, textOf(module, alias))
		} else {
			kept = append(kept, textOf(module, alias))
		}
	}
	if at := strings.Index(text[len("from"):], from.Module); len(kept) == 0 && at >= 0 {
		at += from.Start + len("from")
		return []pyedit.Edit{pyedit.Replace(syntax.Span{Start: at, End: at + len(from.Module)}, home)}
	}
	indent := module.File.Text[strings.LastIndexAny(module.File.Text[:from.Start], "\r\n")+1 : from.Start]
	if strings.Contains(text, "#") || strings.TrimSpace(indent) != "" {
		return nil
	}
	return []pyedit.Edit{pyedit.Replace(from,
		"from "+home+" import "+strings.Join(moved, ", ")+"\n"+indent+"from "+from.Module+" import "+
			strings.Join(kept, ", "))}
}

// eachImportOf calls found for each import of one of the names from one of the modules that is sure to run.
func (c *context) eachImportOf(modules, names []string, found func(*python.Module, *syntax.ImportFrom, *syntax.Alias)) {
	for _, module := range c.modules() {
		for _, statement := range c.importsOf(module) {
			from, ok := statement.Node.(*syntax.ImportFrom)
			if ok && !statement.Optional && from.Level == 0 && slices.Contains(modules, from.Module) {
				i := slices.IndexFunc(from.Names, func(alias *syntax.Alias) bool { return slices.Contains(names, alias.Name) })
				if i >= 0 {
					found(module, from, from.Names[i])
				}
			}
		}
	}
}

// pinsFrom reports whether a dependency list rules out every version of a package before a release.
func (c *context) pinsFrom(name, release string) bool {
	return slices.ContainsFunc(fact(c, readProjects), func(p *project) bool {
		requirement := listing(p.list, name)
		return requirement != nil && requirement.Name() == name && requirement.Demands(release)
	})
}

// pinsBelow reports whether a dependency list holds a package to a version before a release that changed the rules.
func (c *context) pinsBelow(name, release string) bool {
	return slices.ContainsFunc(fact(c, readProjects), func(p *project) bool {
		requirement := listing(p.list, name)
		return requirement != nil && requirement.Name() == name && !requirement.Reaches(release)
	})
}
