package discover

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
)

// importReads holds the variables that are read while the tools' files are imported. It leaves out an optional one
// that some call uses, since that belongs only to the tools that use it.
type importReads struct {
	// own has the reads in each module's own top level.
	own map[*python.Module][]callflow.Read
	// loaded has the distinct reads, without their locations, in all that a module loads.
	loaded map[*python.Module][]callflow.Read
}

func newImportReads(keys *configKeys, code *source.Code, usedInCalls map[string]bool) *importReads {
	var toolModules []*python.Module
	starts := map[*python.Module][]python.Value{}
	for _, tool := range code.Tools {
		toolModules = append(toolModules, modulesOf(code, tool)...)
		if module, values := startUpOf(code, tool); module != nil && starts[module] == nil {
			starts[module] = append(values, callflow.MainGuard{Module: module})
		}
	}
	r := &importReads{own: map[*python.Module][]callflow.Read{}, loaded: map[*python.Module][]callflow.Read{}}
	importers := map[*python.Module][]*python.Module{}
	readers := map[callflow.Read][]*python.Module{}
	var kinds []callflow.Read // The keys of readers, in the order met.
	for _, module := range python.LoadedBy(toolModules...) {
		for _, imported := range module.Imports() {
			importers[imported] = append(importers[imported], module)
		}
		onStart := startUpReads(keys.finder, keys.finder.OnStart(module, starts[module]...), usedInCalls)
		for _, read := range slices.Concat(keys.finder.OnImport(module), onStart) {
			read = keys.prepare(read)
			if !usedInCalls[read.Key] {
				read.Use = keys.finder.UseOf(read)
			}
			if read.Required || !usedInCalls[read.Key] {
				r.own[module] = append(r.own[module], read)
				kind := callflow.Read{Key: read.Key, Required: read.Required, Fallback: read.Fallback}
				if mustBeSet(read) {
					kind.Use = callflow.Demanded
				}
				if readers[kind] == nil {
					kinds = append(kinds, kind)
				}
				readers[kind] = append(readers[kind], module)
			}
		}
	}
	// Each read is passed up to the importers once. A search down from each tool would be quadratic.
	anyTakesOptional := slices.ContainsFunc(code.Tools, takesOptionalReads)
	importersOf := func(module *python.Module) []*python.Module { return importers[module] }
	for _, kind := range kinds {
		if mustBeSet(kind) || anyTakesOptional {
			for _, module := range python.Closure(readers[kind], importersOf) {
				r.loaded[module] = append(r.loaded[module], kind)
			}
		}
	}
	return r
}

func mustBeSet(read callflow.Read) bool { return read.Required || read.Use == callflow.Demanded }

// startUpReads picks the reads of variables that start-up needs. They get placeholders but are not required, since the
// search also follows code that may not run.
func startUpReads(finder *callflow.Finder, reads []callflow.Read, usedInCalls map[string]bool) []callflow.Read {
	var needed []callflow.Read
	for _, read := range reads {
		hasPlaceholder := usedInCalls[read.Key] && read.IsSecret() && !read.Indirect
		if read.Key != "" && !hasPlaceholder && isNeeded(finder.UseOf(read)) {
			needed = append(needed, read.AtStartUp())
		}
	}
	return needed
}

// takesOptionalReads is false for a framework's tool, since importing one tool of a library imports all its others.
func takesOptionalReads(tool framework.Tool) bool { return !catalog.Of(tool.Tool).Hosted }

// attach gives a tool the keys that are read as its module is imported.
func (r *importReads) attach(keys *configKeys, tool framework.Tool, module *python.Module) {
	for _, read := range r.own[module] {
		keys.attach(tool, read)
	}
	takesOptional := takesOptionalReads(tool)
	counts := func(read callflow.Read) bool { return mustBeSet(read) || takesOptional }
	reads := r.loaded[module]
	// A key's location is its nearest read. Finding that takes a search, which only its first tool needs.
	if slices.ContainsFunc(reads, func(read callflow.Read) bool { return counts(read) && keys.lacksLocation(read) }) {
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
