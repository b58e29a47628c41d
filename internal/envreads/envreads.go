// Package envreads finds the environment variables that Python code reads.
package envreads

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Read is one place that reads a variable.
type Read struct {
	Key string
	// Required marks a read that raises when the variable is unset.
	Required bool
	// Fallback marks a read that supplies its own value.
	Fallback bool
	Module   *python.Module
	At       syntax.Span
}

// Finder remembers what each piece of code reads and refers to.
type Finder struct{ units map[python.Value]*unit }

// unit is a function, a class, the expression behind a variable, or a module's top level.
type unit struct {
	reads []Read
	uses  []python.Value
	// helpers are the reads whose key is a parameter, as in def setting(name): os.environ[name].
	helpers []helper
}

type helper struct {
	Read
	keyParam, fallbackParam string
}

// NewFinder makes a Finder.
func NewFinder() *Finder { return &Finder{units: map[python.Value]*unit{}} }

// InCall lists what a function, and the class it is called on if any, may read through all they refer to.
func (f *Finder) InCall(function *python.Function, owner *python.Class) []Read {
	if owner == nil {
		return f.reachable(function)
	}
	return f.reachable(function, owner)
}

// OnImport lists what a module's own top-level statements read.
func (f *Finder) OnImport(module *python.Module) []Read { return f.unit(module).reads }

func (f *Finder) reachable(queue ...python.Value) (reads []Read) {
	seen := map[python.Value]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if value := queue[0]; !seen[value] {
			seen[value] = true
			u := f.unit(value)
			reads, queue = append(reads, u.reads...), append(queue, u.uses...)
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
