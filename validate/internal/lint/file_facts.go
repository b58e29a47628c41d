package lint

import (
	"slices"
	"sync"

	"toolkit/internal/python"
)

// FileFacts is what a module's syntax alone tells. Unlike its scopes, that is safe to compute on any goroutine.
type FileFacts struct {
	Imports func() []python.ImportStatement
	Names   func() *python.Names
	// Unbound lists the names that raise NameError when the module is imported.
	Unbound func() []python.Unbound
	Secrets func() []WrittenSecret
}

// Facts returns those of a module. Each is computed when it is first asked for.
func (p *Pass) Facts(module *python.Module) *FileFacts {
	if p.files[module] == nil {
		names := sync.OnceValue(func() *python.Names { return python.NamesOf(module) })
		p.files[module] = &FileFacts{
			Imports: module.ImportStatements, Names: names,
			Unbound: sync.OnceValue(func() []python.Unbound { return names().OnImport() }),
			Secrets: sync.OnceValue(func() []WrittenSecret { return writtenSecrets(module) }),
		}
	}
	return p.files[module]
}

// ImportsOf lists a module's import statements.
func (p *Pass) ImportsOf(module *python.Module) []python.ImportStatement {
	return module.ImportStatements()
}

// prefetch computes on another goroutine what the rules will ask for, in the order in which they ask. It takes each
// list from its end, so that the two goroutines meet in the middle.
func (p *Pass) prefetch() {
	var work []func()
	for _, t := range slices.Backward(p.Tools) {
		work = append(work, func() { t.Prose() })
	}
	for _, module := range slices.Backward(p.LoadedModules()) {
		facts := p.Facts(module)
		work = append(work, func() { facts.Secrets() })
	}
	go func() {
		for _, compute := range work {
			compute()
		}
	}()
}
