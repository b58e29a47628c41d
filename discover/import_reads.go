package discover

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
)

// importReads holds the reads that importing a tool's file makes, less the optional ones whose value only some tools
// use. Each kind of read is passed up to the importers once; a search down from each tool would be quadratic.
type importReads struct {
	own map[*python.Module][]callflow.Read
	// loaded has one read of each kind in all that a module loads. They have no place.
	loaded map[*python.Module][]callflow.Read
}

func newImportReads(finder *callflow.Finder, code *source.Code, used map[string]bool) *importReads {
	var toolModules []*python.Module
	for _, tool := range code.Tools {
		toolModules = append(append(toolModules, code.Project.Module(tool.File)), tool.Loads...)
	}
	r := &importReads{own: map[*python.Module][]callflow.Read{}, loaded: map[*python.Module][]callflow.Read{}}
	importers, readers := map[*python.Module][]*python.Module{}, map[callflow.Read][]*python.Module{}
	for _, module := range python.LoadedBy(toolModules...) {
		for _, imported := range module.Imports() {
			importers[imported] = append(importers[imported], module)
		}
		for _, read := range finder.OnImport(module) {
			if read.Required || !used[read.Key] {
				kind := callflow.Read{Key: read.Key, Required: read.Required, Fallback: read.Fallback}
				r.own[module], readers[kind] = append(r.own[module], read), append(readers[kind], module)
			}
		}
	}
	anyTakesOptional := slices.ContainsFunc(code.Tools, takesOptionalReads)
	for kind, modules := range readers {
		if kind.Required || anyTakesOptional {
			r.passUp(kind, modules, importers)
		}
	}
	return r
}

func (r *importReads) passUp(
	kind callflow.Read, queue []*python.Module, importers map[*python.Module][]*python.Module,
) {
	for seen := map[*python.Module]bool{}; len(queue) > 0; queue = queue[1:] {
		if module := queue[0]; !seen[module] {
			seen[module] = true
			r.loaded[module], queue = append(r.loaded[module], kind), append(queue, importers[module]...)
		}
	}
}

// takesOptionalReads is false for a framework's tool, since importing one tool of a library imports all its others.
func takesOptionalReads(tool framework.Tool) bool { return tool.Framework == catalog.Default.Name }

// attach gives a tool the keys that are read as its module is imported.
func (r *importReads) attach(keys configKeys, tool framework.Tool, module *python.Module) {
	for _, read := range r.own[module] {
		keys.attach(tool, read)
	}
	counts := func(read callflow.Read) bool { return read.Required || takesOptionalReads(tool) }
	reads := r.loaded[module]
	// A key is placed at its nearest read, which takes a search, but only for its first tool.
	if slices.ContainsFunc(reads, func(read callflow.Read) bool { return counts(read) && keys.isUnplaced(read) }) {
		reads = nil
		for _, loaded := range python.LoadedBy(module) {
			reads = append(reads, r.own[loaded]...)
		}
	}
	for _, read := range reads {
		if counts(read) {
			keys.attach(tool, read)
		}
	}
}
