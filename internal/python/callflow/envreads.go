package callflow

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
	// Fallback marks a read that supplies its own value, which is FallbackText if that is a known string.
	Fallback     bool
	FallbackText string
	// ByCall marks a read through a framework's own lookup, as opposed to the environment.
	ByCall bool
	Module *python.Module
	At     syntax.Span
}

// Finder remembers what each piece of code reads and refers to.
type Finder struct {
	// Outside, if set, picks modules whose code is not followed, as an installed package's is not.
	Outside func(*python.Module) bool

	units       map[python.Value]*unit
	attributes  map[string]*attribute
	configCalls []string
	// searches counts the calls of reachable, and queue is their shared buffer.
	searches int
	queue    []*unit
}

// unit is a function, a class, the expression behind a variable, or a module's top level.
type unit struct {
	value     python.Value
	isScanned bool
	// method is the name by which some code must call it before it counts, or nil.
	method      *attribute
	isDecorated bool
	// reachedIn is the last search that reached it.
	reachedIn int

	reads []Read
	uses  []*unit
	// attributes are the names that it uses after a dot, by which methods are known to be called.
	attributes []*attribute
	// helpers are the reads whose key is a parameter, as in def setting(name): os.environ[name].
	helpers []helper
}

type helper struct {
	Read
	keyParam, fallbackParam string
}

// NewFinder makes a Finder. Each of configCalls, a method's name or a function's dotted name, reads config as os.getenv
// does.
func NewFinder(configCalls ...string) *Finder {
	return &Finder{units: map[python.Value]*unit{}, attributes: map[string]*attribute{}, configCalls: configCalls}
}

// InCall lists what a function, the class it is called on and other code may read, through all they refer to.
// The function and the class may be nil.
func (f *Finder) InCall(function *python.Function, owner *python.Class, others ...python.Value) []Read {
	start, entry := &unit{}, ""
	if function != nil {
		entry = function.Def.Name.ID
		f.use(start, function)
	}
	if owner != nil {
		f.use(start, owner)
	}
	f.use(start, others...)
	return f.reachable(entry, start.uses)
}

func (f *Finder) isConfigCall(callee python.Value) bool {
	function, _ := callee.(*python.Function)
	return slices.ContainsFunc(f.configCalls, func(name string) bool {
		return python.Is(callee, python.External(name)) || function != nil && function.Def.Name.ID == name
	})
}

// OnImport lists what a module's own top-level statements read.
func (f *Finder) OnImport(module *python.Module) []Read { return f.unit(module).reads }

// unit gives what is known of a value, scanning it the first time.
func (f *Finder) unit(value python.Value) *unit { return f.scanned(f.unitOf(value)) }

func (f *Finder) unitOf(value python.Value) *unit {
	u := f.units[value]
	if u == nil {
		u = &unit{value: value}
		method, ok := value.(*python.Function)
		if ok && method.Class() != nil && !strings.HasPrefix(method.Def.Name.ID, "__") {
			u.method, u.isDecorated = f.attribute(method.Def.Name.ID), len(method.Def.Decorators) > 0
		}
		f.units[value] = u
	}
	return u
}

func (f *Finder) attribute(name string) *attribute {
	a := f.attributes[name]
	if a == nil {
		a = &attribute{}
		f.attributes[name] = a
	}
	return a
}

func (f *Finder) scanned(u *unit) *unit {
	if u.isScanned {
		return u
	}
	u.isScanned = true
	if f.isOutside(u.value) {
		return u
	}
	switch v := u.value.(type) {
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
		f.use(u, v.Ancestry()[1:]...)
		(&scanner{finder: f, unit: u, scope: v.Body()}).block(v.Def.Body)
	case python.Opaque:
		syntax.Walk(v.Expr, (&scanner{finder: f, unit: u, scope: v.Scope}).visit)
	case *python.List:
		f.use(u, v.Items...)
	case *python.Dict:
		f.use(u, v.Values...)
	}
	return u
}

func (f *Finder) isOutside(value python.Value) bool {
	var scope *python.Scope
	switch v := value.(type) {
	case *python.Function:
		scope = v.Scope
	case *python.Class:
		scope = v.Scope
	}
	return scope != nil && f.Outside != nil && f.Outside(scope.Module)
}

func (f *Finder) use(u *unit, values ...python.Value) {
	for _, value := range values {
		if mayHoldCode(value) {
			u.uses = append(u.uses, f.unitOf(value))
		}
	}
}

func mayHoldCode(value python.Value) bool {
	switch v := value.(type) {
	case *python.Function, *python.Class, python.Opaque:
		return true
	case *python.List:
		return len(v.Items) > 0
	case *python.Dict:
		return len(v.Values) > 0
	}
	return false
}
