package python

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python/syntax"
)

// Scope holds the names bound in a module, class or function.
type Scope struct {
	Module *Module

	parent   *Scope
	owner    Value                 // the *Function or *Class, or nil in a module
	bindings map[string][]*binding // each name's, in source order
	stars    []*binding            // each "from module import *"
	body     []syntax.Stmt
	// hasGlobal is set if the body has a global or nonlocal statement, at any depth.
	hasGlobal      bool
	knownMutations *mutations
	definitions    map[syntax.Stmt]Value
	// operand replaces Eval in the scope that Fold makes.
	operand func(syntax.Expr) Value
}

// binding is one place where a name gets a value.
type binding struct {
	placement
	at              int // the offset from which it holds
	isImport, isDef bool
	compute         func() Value // nil when the value cannot be known

	started bool
	// isTypeAlias is set if a type statement makes the name, or one that its value was computed from.
	isTypeAlias bool
	value       Value
	// alone is the list of a name that has no other binding, which saves an allocation.
	alone [1]*binding
}

// placement says under what conditions a statement runs.
type placement struct {
	// branch is the innermost block that may not run. It is empty outside any.
	branch syntax.Span
	// inMainGuard marks the block under if __name__ == "__main__".
	inExcept, inMainGuard bool
}

// endOfScope is an offset after every statement.
const endOfScope = math.MaxInt

func newScope(module *Module, parent *Scope, owner Value, body []syntax.Stmt) *Scope {
	s := &Scope{Module: module, parent: parent, owner: owner, body: body}
	s.hasGlobal = len(body) > 0 && module.File.HasGlobal(blockSpan(body))
	var params []*syntax.Param
	function, _ := owner.(*Function)
	if function != nil {
		params = function.Def.Params
	}
	s.bindings = make(map[string][]*binding, len(params)+len(body))
	for _, param := range params {
		s.bind(param.Name, placement{}, 0, func() Value { return Parameter{function, param.Name} })
	}
	s.collect(body, placement{})
	return s
}

// cached returns a map's entry, and computes it the first time. The map may still be nil.
func cached[K comparable, V any](entries *map[K]V, key K, compute func() V) V {
	value, known := (*entries)[key]
	if !known {
		value = compute()
		if *entries == nil {
			*entries = map[K]V{}
		}
		(*entries)[key] = value
	}
	return value
}

// Lookup returns what a name bound in this scope holds once the scope has run.
func (s *Scope) Lookup(name string) (value Value, bound bool) {
	return s.local(name, s.bindings[name], endOfScope)
}

// Owner returns the *Function or *Class whose body this is, or nil.
func (s *Scope) Owner() Value { return s.owner }

// Definition returns the *Function or *Class that a statement of this scope defines.
func (s *Scope) Definition(statement syntax.Stmt) Value {
	return cached(&s.definitions, statement, func() Value {
		switch def := statement.(type) {
		case *syntax.FunctionDef:
			return &Function{Def: def, Scope: s}
		case *syntax.ClassDef:
			return &Class{Def: def, Scope: s}
		}
		return nil
	})
}

// OwnFunction returns the function that this scope itself defines under a name, or nil.
// Of several, it returns the last; a later f = decorate(f) does not hide it.
func (s *Scope) OwnFunction(name string) *Function {
	for _, b := range slices.Backward(s.bindings[name]) {
		if b.isDef && !b.inMainGuard && !b.inExcept {
			function, _ := s.valueOf(b).(*Function)
			return function
		}
	}
	return nil
}

// Names lists the names bound in the scope, in the order of their first binding.
func (s *Scope) Names() []string {
	return slices.SortedFunc(maps.Keys(s.bindings), func(a, b string) int {
		return cmp.Or(s.bindings[a][0].at-s.bindings[b][0].at, strings.Compare(a, b))
	})
}

// builtinValues saves building a builtin's dotted name at each use.
var builtinValues = sync.OnceValue(func() map[string]Value {
	values := make(map[string]Value, len(builtins()))
	for name := range builtins() {
		values[name] = External("builtins." + name)
	}
	return values
})

// resolve follows Python's rules for a name used at an offset.
func (s *Scope) resolve(name string, at int) Value {
	for scope := s; scope != nil; scope = scope.parent {
		if _, inClass := scope.owner.(*Class); inClass && scope != s {
			continue
		}
		all := scope.bindings[name]
		if value, bound := scope.local(name, all, at); bound {
			return value
		}
		if class, inClass := scope.owner.(*Class); inClass {
			for _, param := range class.Def.TypeParams {
				if param.Name == name {
					return TypeParameter{param}
				}
			}
		}
		if _, inFunction := scope.owner.(*Function); inFunction {
			if len(all) > 0 {
				return nil
			}
			at = endOfScope
		}
	}
	if builtin := builtinValues()[name]; builtin != nil {
		return builtin
	}
	// Annotations may name what is defined further down.
	top := s.Module.Scope()
	if value, bound := top.Lookup(name); bound {
		return value
	}
	return top.fromExternalStar(name)
}

// local works out what a name holds at an offset, from all its bindings in this scope, and whether it is bound there.
func (s *Scope) local(name string, all []*binding, at int) (Value, bool) {
	if len(all) == 0 && len(s.stars) == 0 && !s.hasGlobal {
		return nil, false
	}
	count, _ := slices.BinarySearchFunc(all, at, func(b *binding, at int) int {
		if b.at <= at {
			return -1
		}
		return 1
	})
	candidates := all[:count]
	for _, star := range slices.Backward(s.stars) {
		if star.at <= at && (count == 0 || star.at > all[count-1].at) {
			if module, ok := s.valueOf(star).(*Module); ok {
				if value, exported := module.starExport(name); exported {
					return value, true
				}
			}
		}
	}
	rebound := s.hasGlobal && s.mutations().rebound[name]
	if count == 0 || rebound {
		return nil, rebound
	}
	var few [4]*binding // saves an allocation
	value := s.commonValue(reachingBindings(few[:0], candidates, at))
	switch value.(type) {
	case *List, *Dict:
		if s.isMutated(name) {
			return nil, true
		}
	}
	return value, true
}

// reachingBindings appends to live the bindings whose value may be the one seen at an offset.
func reachingBindings(live, candidates []*binding, at int) []*binding {
	for _, b := range slices.Backward(candidates) {
		certain := b.branch == syntax.Span{} || b.branch.Contains(syntax.Span{Start: at, End: at})
		if certain || !b.inMainGuard {
			live = append(live, b)
		}
		if certain {
			break
		}
	}
	// An import with a fallback in its except block is taken to succeed.
	if i := slices.IndexFunc(live, func(b *binding) bool { return !b.inExcept }); i > 0 && live[i].isImport {
		return live[i : i+1]
	}
	return live
}

// commonValue returns the value that all the bindings share, or the optional import among them, or nil.
func (s *Scope) commonValue(live []*binding) Value {
	var few [4]Value // saves an allocation
	values := few[:0]
	for _, b := range live {
		value := s.valueOf(b)
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
		if len(values) == len(few) {
			return nil // No import has this many fallbacks, and a name may have thousands of bindings.
		}
	}
	if len(values) == 1 {
		return values[0]
	}
	return optionalImport(values...)
}

func (s *Scope) valueOf(b *binding) Value {
	project := s.Module.project
	// A binding that depends on itself sees nil.
	if !b.started && b.compute != nil {
		b.started = true
		before := project.aliasReads
		b.value = b.compute()
		b.isTypeAlias = b.isTypeAlias || project.aliasReads != before
	}
	if b.isTypeAlias {
		project.aliasReads++
	}
	return b.value
}
