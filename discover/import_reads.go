package discover

import (
	"slices"

	"toolkit/internal/envreads"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/internal/source"
)

// importReads holds the reads that importing a tool's file makes, less the optional ones whose value only some tools use.
// Few modules read anything, so each read is passed up to its importers; a search down from each tool would be quadratic.
type importReads struct {
	// inModule are the module's own. The others are those of all that it loads.
	inModule, required, all map[*python.Module][]envreads.Read
}

func newImportReads(finder *envreads.Finder, code *source.Code, used map[string]bool) *importReads {
	var toolModules []*python.Module
	for _, tool := range code.Tools {
		toolModules = append(toolModules, code.Project.Module(tool.File))
	}
	loaded, importers := loadedBy(toolModules...), map[*python.Module][]*python.Module{}
	for _, module := range loaded {
		for _, imported := range module.Imports() {
			importers[imported] = append(importers[imported], module)
		}
	}
	anyPlain := slices.ContainsFunc(code.Tools, func(tool framework.Tool) bool { return tool.Framework == catalog.Default.Name })
	r := &importReads{map[*python.Module][]envreads.Read{}, map[*python.Module][]envreads.Read{}, map[*python.Module][]envreads.Read{}}
	for _, module := range loaded {
		reads := slices.DeleteFunc(slices.Clone(finder.OnImport(module)), func(read envreads.Read) bool { return !read.Required && used[read.Key] })
		required := slices.DeleteFunc(slices.Clone(reads), func(read envreads.Read) bool { return !read.Required })
		r.inModule[module] = reads
		if passUp(r.required, required, module, importers); anyPlain {
			passUp(r.all, reads, module, importers)
		}
	}
	return r
}

// passUp adds a module's reads to those of every other module that loads it.
func passUp(inherited map[*python.Module][]envreads.Read, reads []envreads.Read, from *python.Module, importers map[*python.Module][]*python.Module) {
	if len(reads) == 0 {
		return
	}
	seen := map[*python.Module]bool{from: true}
	for queue := []*python.Module{from}; len(queue) > 0; queue = queue[1:] {
		for _, importer := range importers[queue[0]] {
			if !seen[importer] {
				seen[importer] = true
				inherited[importer], queue = append(inherited[importer], reads...), append(queue, importer)
			}
		}
	}
}

func (r *importReads) own(module *python.Module) []envreads.Read { return r.inModule[module] }

// inherited leaves out the optional reads for a framework's tool, since importing one tool of a library imports all its others.
func (r *importReads) inherited(module *python.Module, toolFramework string) []envreads.Read {
	if toolFramework == catalog.Default.Name {
		return r.all[module]
	}
	return r.required[module]
}

// nearestFirst orders reads by how directly a module imports the files that they are in.
func nearestFirst(module *python.Module, reads []envreads.Read) []envreads.Read {
	rank := map[*python.Module]int{}
	for i, loaded := range loadedBy(module) {
		rank[loaded] = i
	}
	return slices.SortedStableFunc(slices.Values(reads), func(a, b envreads.Read) int { return rank[a.Module] - rank[b.Module] })
}
