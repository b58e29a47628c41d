// Package envreads finds the environment variables that Python code reads.
package envreads

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Read is one place that reads a variable.
type Read struct {
	// Key is empty when the name is computed.
	Key string
	// Required marks a read that raises when the variable is unset.
	Required bool
	// Fallback marks a read that supplies its own value.
	Fallback bool
	// ByCall marks a read through a framework's own lookup, as opposed to the environment.
	ByCall bool
	Module *python.Module
	At     syntax.Span
}

// Finder remembers what each piece of code reads and refers to.
type Finder struct {
	units       map[python.Value]*unit
	configCalls []string
}

// unit is a function, a class, the expression behind a variable, or a module's top level.
type unit struct {
	reads []Read
	uses  []python.Value
	// attributes are the names that it uses after a dot, by which methods are known to be called.
	attributes []string
	// helpers are the reads whose key is a parameter, as in def setting(name): os.environ[name].
	helpers []helper
}

type helper struct {
	Read
	keyParam, fallbackParam string
}

// NewFinder makes a Finder. Each of configCalls, a method's name or a function's dotted name, reads config as os.getenv does.
func NewFinder(configCalls ...string) *Finder {
	return &Finder{units: map[python.Value]*unit{}, configCalls: configCalls}
}

// InCall lists what a function, the class it is called on and other code may read, through all they refer to.
// The function and the class may be nil.
func (f *Finder) InCall(function *python.Function, owner *python.Class, others ...python.Value) []Read {
	start, entry := &unit{}, ""
	if function != nil {
		entry = function.Def.Name.ID
		start.use(function)
	}
	if owner != nil {
		start.use(owner)
	}
	start.use(others...)
	return f.reachable(entry, start.uses)
}

func (f *Finder) isConfigCall(callee python.Value) bool {
	return slices.ContainsFunc(f.configCalls, func(name string) bool {
		function, _ := callee.(*python.Function)
		return python.Is(callee, python.External(name)) || function != nil && function.Def.Name.ID == name
	})
}

// OnImport lists what a module's own top-level statements read.
func (f *Finder) OnImport(module *python.Module) []Read { return f.unit(module).reads }

func (f *Finder) reachable(entry string, queue []python.Value) (reads []Read) {
	seen, named := map[python.Value]bool{}, map[string]bool{entry: true, "model_post_init": true}
	// A method counts only once some reached code names it.
	unnamed := map[string][]python.Value{}
	for ; len(queue) > 0; queue = queue[1:] {
		value := queue[0]
		if method, ok := value.(*python.Function); ok && method.Class() != nil {
			if name := method.Def.Name.ID; !named[name] && !strings.HasPrefix(name, "__") && !isValidator(method) {
				unnamed[name] = append(unnamed[name], method)
				continue
			}
		}
		if seen[value] {
			continue
		}
		seen[value] = true
		u := f.unit(value)
		reads, queue = append(reads, u.reads...), append(queue, u.uses...)
		for _, name := range u.attributes {
			named[name], queue = true, append(queue, unnamed[name]...)
			delete(unnamed, name)
		}
	}
	return reads
}

func (f *Finder) unit(value python.Value) *unit {
	if u := f.units[value]; u != nil {
		return u
	}
	u := &unit{}
	f.units[value] = u
	switch v := value.(type) {
	case *python.Module:
		(&scanner{finder: f, unit: u, scope: v.Scope(), onImport: true}).block(v.File.Body)
	case *python.Function:
		if f.isConfigCall(v) {
			break // Its callers name the keys.
		}
		outside := &scanner{finder: f, unit: u, scope: v.Scope}
		syntax.WalkAll(v.Def.Decorators, outside.visit)
		for _, param := range v.Def.Params {
			syntax.Walk(param.Default, outside.visit)
		}
		(&scanner{finder: f, unit: u, scope: v.Body()}).block(v.Def.Body)
	case *python.Class:
		u.use(v.Ancestry()[1:]...)
		(&scanner{finder: f, unit: u, scope: v.Body()}).block(v.Def.Body)
	case python.Opaque:
		syntax.Walk(v.Expr, (&scanner{finder: f, unit: u, scope: v.Scope}).visit)
	case *python.List:
		u.use(v.Items...)
	case *python.Dict:
		u.use(v.Values...)
	}
	return u
}

func (u *unit) use(values ...python.Value) {
	for _, value := range values {
		switch value.(type) {
		case *python.Function, *python.Class, python.Opaque, *python.List, *python.Dict:
			u.uses = append(u.uses, value)
		}
	}
}

// isValidator recognises the methods that pydantic calls as it constructs an object.
func isValidator(method *python.Function) bool {
	return method.Decorated("pydantic.model_validator") || method.Decorated("pydantic.root_validator")
}
