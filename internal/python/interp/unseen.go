package interp

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// A program runs code that a machine never comes to: a plug-in that is imported by name, a callback, another request's
// handler. This file finds what such code may change, by comparing the source with what the rehearsal followed.

// isUnseen reports whether some code may run although the rehearsal did not follow it.
func (m *Machine) isUnseen(c code) bool {
	unit := c.unit()
	if m.rehearsal[unit] {
		return false
	}
	def, isFunction := unit.(*syntax.FunctionDef)
	if !isFunction {
		return true
	}
	name := def.Name.ID
	return len(def.Decorators) > 0 && len(c.within) > 0 && !isMethod(c) || name == "main" ||
		strings.HasPrefix(name, "__") && name != "__init__" ||
		slices.ContainsFunc(m.tree.usesOf(name), func(u use) bool { return u.unit() != unit })
}

func isMethod(c code) bool {
	if len(c.within) < 2 {
		return false
	}
	_, inClass := c.within[len(c.within)-2].(*syntax.ClassDef)
	return inClass
}

func (m *Machine) unseenWrites(name string, applies func(write) bool) (writes []write) {
	if m.rehearsal == nil {
		return nil
	}
	for _, w := range m.tree.writesOf(name) {
		if !m.rehearsal[w.unit()] && applies(w) && m.isUnseen(w.code) {
			writes = append(writes, w)
		}
	}
	return writes
}

// writesIn lists the unseen writes to a variable of a module or of a function.
func (m *Machine) writesIn(owner *python.Scope, name string) []write {
	return m.unseenWrites(name, func(w write) bool {
		if attribute, ok := w.target.(*syntax.Attribute); ok {
			return owner.Owner() == nil && w.place().Scope.EvalDotted(attribute.Value) == owner.Module
		}
		if w.module != owner.Module {
			return w.adds && owner.Owner() == nil && importsName(w.module, name) && isFree(w, name, nil)
		}
		function, _ := owner.Owner().(*python.Function)
		return (function != nil || owner.Owner() == nil) && isFree(w, name, function)
	})
}

// isFree reports whether a name in a write is that of an outer function, or of the module if outer is nil.
func isFree(w write, name string, outer *python.Function) bool {
	for i, definition := range slices.Backward(w.within) {
		if outer != nil && definition == outer.Def {
			return i < len(w.within)-1
		}
		_, isBound := code{w.module, w.within[:i+1], nil}.place().Scope.Lookup(name)
		def, isFunction := definition.(*syntax.FunctionDef)
		if isFunction && isBound && !declaresShared(def, name) && !importsIn(def.Body, name) {
			return false
		}
	}
	return outer == nil
}

func declaresShared(def *syntax.FunctionDef, name string) (declares bool) {
	syntax.WalkStatements(def.Body, func(statement syntax.Stmt) bool {
		declaration, ok := statement.(*syntax.Global)
		declares = declares || ok && slices.Contains(declaration.Names, name)
		return !declares
	})
	return declares
}

func importsName(module *python.Module, name string) bool { return importsIn(module.File.Body, name) }

func importsIn(body []syntax.Stmt, name string) (imports bool) {
	isNamed := func(alias *syntax.Alias) bool { return alias.Name == name || alias.Name == "*" }
	syntax.WalkStatements(body, func(statement syntax.Stmt) bool {
		from, ok := statement.(*syntax.ImportFrom)
		imports = imports || ok && slices.ContainsFunc(from.Names, isNamed)
		return !imports
	})
	return imports
}

// writesTo lists the unseen writes to an attribute of an instance of the tree's.
func (m *Machine) writesTo(o *Object, name string) []write {
	if o.Class == nil {
		return nil
	}
	ancestry := o.Class.Ancestry()
	return m.unseenWrites(name, func(w write) bool {
		attribute, ok := w.target.(*syntax.Attribute)
		if !ok {
			return false
		}
		scope := w.place().Scope
		switch receiver := scope.EvalDotted(attribute.Value).(type) {
		case python.Parameter:
			if class := receiver.Function.Class(); class != nil && receiver.Function.Def.Params[0].Name == receiver.Name {
				return slices.Contains(ancestry, Value(class)) && receiver.Function.Def.Name.ID != "__init__"
			}
		case *python.Class:
			return slices.Contains(ancestry, Value(receiver))
		case python.Opaque:
			maker, _, _ := python.CallOf(receiver)
			if _, isFactory := maker.(*python.Function); !isFactory {
				return maker == Value(o.Class)
			}
		case python.External:
			return false
		}
		// The receiver may be anything. A name and a description are too common to count.
		return name != "name" && name != "description"
	})
}

// distrust gives what is left of a variable's value if unseen code may write to it.
func (m *Machine) distrust(value Value, unseen func() []write) Value {
	c, isCollection := unwrap(value).(*Collection)
	if !isCollection && !isKnown(value) {
		return value
	}
	for _, w := range unseen() {
		if !isCollection {
			return m.Unknown()
		}
		key, isConstant := w.key.(*syntax.Str)
		if !isConstant || !c.isDict || m.index(c, key.Value) < 0 {
			m.open(c, w.place())
			continue
		}
		m.change(c)
		c.items[m.index(c, key.Value)].Value = m.Unknown()
	}
	return value
}

// noteOtherCallers opens a collection that a function is adding to, if unseen code calls that function too.
func (m *Machine) noteOtherCallers(c *Collection) {
	if m.rehearsal == nil || c.Open != nil {
		return
	}
	for _, f := range slices.Backward(m.stack) {
		if f.madeAt < c.madeAt || slices.Contains(f.arguments, Value(c)) {
			return
		}
		if len(f.arguments) == 0 || len(f.arguments) == 1 && f.function.Class() != nil {
			continue
		}
		// A decorator is used by the name of the function that makes it.
		for function := f.function.Function; function != nil; function, _ = function.Scope.Owner().(*python.Function) {
			if uses := m.unseenUses(function); len(uses) > 0 {
				m.open(c, uses[0].place())
				return
			}
			if f.function.outer.madeAt < c.madeAt {
				break
			}
		}
	}
}

func (m *Machine) unseenUses(function *python.Function) []use {
	uses, known := m.unseen[function]
	if !known {
		uses = slices.DeleteFunc(m.tree.mayReferTo(function), func(u use) bool { return !m.isUnseen(u) })
		m.unseen[function] = uses
	}
	return uses
}
