package validate

import (
	"slices"
	"sync"

	"toolkit/internal/python"
)

// survey is what can be read from one module's syntax alone. Unlike its scopes, that is safe on any core.
type survey struct {
	imports func() []python.ImportStatement
	names   func() *python.Names
	unbound func() []python.Unbound
	secrets func() []writtenSecret
}

func (c *context) survey(module *python.Module) *survey {
	if c.surveys[module] == nil {
		s := &survey{imports: sync.OnceValue(module.ImportStatements)}
		s.names = sync.OnceValue(func() *python.Names { return python.NamesOf(module) })
		s.unbound = sync.OnceValue(func() []python.Unbound { return s.names().OnImport() })
		s.secrets = sync.OnceValue(func() []writtenSecret { return writtenSecrets(module) })
		c.surveys[module] = s
	}
	return c.surveys[module]
}

func (c *context) importsOf(module *python.Module) []python.ImportStatement {
	return c.survey(module).imports()
}

// readAhead does on another core what the rules will ask for, in the order in which they ask.
// It starts each list from the end, to meet them halfway.
func (c *context) readAhead() {
	var work []func()
	for _, module := range slices.Backward(c.modules()) {
		s := c.survey(module)
		work = append(work, func() { s.unbound(); s.imports() })
	}
	for _, t := range slices.Backward(c.tools) {
		work = append(work, func() { t.reading() })
	}
	for _, module := range slices.Backward(c.modules()) {
		s := c.survey(module)
		work = append(work, func() { s.secrets() })
	}
	for _, module := range slices.Backward(c.code.Modules) {
		s := c.survey(module)
		work = append(work, func() { s.imports() })
	}
	go func() {
		for _, do := range work {
			do()
		}
	}()
}

// imports reports whether any file of the tree imports a top-level module.
func (c *context) imports(top string) bool { return slices.Contains(fact(c, readImported), top) }
