package interp

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Value is a scalar, python.None, python.External, python.Member, *python.Module or *python.Class, or else an *Object,
// a *Collection or a *Function.
type Value = python.Value

// Object is an instance of a class of the tree, or something of which little or nothing is known.
type Object struct {
	// Class is nil unless it is an instance of the tree's.
	Class *python.Class
	// Maker is what was called to give it, or nil.
	Maker Value
	// Owner and Attr are set for an attribute that is not known.
	Owner Value
	Attr  string
	// At is where it was first met, and Born the conditions there.
	At   Place
	Born When
	// Open is set if it was given keyword arguments that are not known.
	Open bool

	isRecord   bool
	attributes variables
	// unknown holds the attributes that were read and not set, so that each is the same Object every time.
	unknown map[string]*Object
}

// optional is a value that may also be None.
type optional struct{ value Value }

func unwrap(value Value) Value {
	if o, ok := value.(optional); ok {
		return o.value
	}
	return value
}

// Unknown makes a value of which nothing is known.
func (m *Machine) Unknown() *Object { return &Object{At: m.At, Born: m.when, attributes: variables{}} }

func isUnknown(value Value) bool {
	o, ok := value.(*Object)
	return ok && o.Class == nil && !o.isRecord
}

// Record makes the result of calling a class that keeps its keyword arguments as attributes.
func (m *Machine) Record(maker Value, arguments Arguments) *Object {
	o := m.Unknown()
	o.Maker, o.isRecord = maker, true
	m.setFields(o, arguments)
	return o
}

func (m *Machine) setFields(o *Object, arguments Arguments) {
	o.Open = o.Open || arguments.Open
	for _, item := range arguments.Named {
		m.assign(o.attributes, python.Str(item.Key), item.Value)
	}
}

// Names lists the attributes that have been set.
func (o *Object) Names() []string { return sortedNames(o.attributes) }

// Field gives an attribute that an object or its class is known to have, or nil.
func (m *Machine) Field(o *Object, name string) Value {
	var declared Value
	if o.Class != nil {
		declared = m.bind(m.inherited(o.Class.Ancestry(), name), o)
	}
	return m.distrust(m.read(o.attributes, name, o.Born, declared), func() []write { return m.writesTo(o, name) })
}

// attribute gives owner.name.
func (m *Machine) attribute(owner Value, name string) Value {
	owner = unwrap(owner)
	if value := m.findAttribute(owner, name); value != nil {
		return value
	}
	o, isObject := owner.(*Object)
	if isObject && o.unknown[name] != nil {
		return o.unknown[name]
	}
	unknown := m.Unknown()
	unknown.Owner, unknown.Attr = owner, name
	if isObject {
		if o.unknown == nil {
			o.unknown = map[string]*Object{}
		}
		o.unknown[name], unknown.Born = unknown, o.Born
	}
	return unknown
}

// findAttribute returns nil for an attribute that is not known to be there.
func (m *Machine) findAttribute(owner Value, name string) Value {
	switch o := owner.(type) {
	case *Object:
		if name == "__class__" && o.Class != nil {
			return o.Class
		}
		return m.Field(o, name)
	case *python.Class:
		return m.classAttribute(o, name)
	case *Function:
		return m.read(o.attributes, name, nil, nil)
	case super:
		return m.superAttribute(o, name)
	case *python.Module:
		if value := m.variable(m.load(o), name); value != nil {
			return value
		}
	case *Collection:
		return nil
	}
	switch value := m.fold(&syntax.Attribute{Attr: name, Value: &syntax.Name{}}, owner).(type) {
	case *python.Module:
		m.load(value)
		return value
	case python.Opaque, *python.List, *python.Dict, *python.Function:
		return nil
	default:
		return value
	}
}

// fold applies Python's own rules to an expression with one operand.
func (m *Machine) fold(expr syntax.Expr, operand Value) Value {
	return m.At.Scope.Module.Fold(expr, func(syntax.Expr) Value { return operand })
}

// constant converts a value for Fold. It gives nil for a collection whose items are not all sure.
func (m *Machine) constant(value Value) Value {
	c, isCollection := value.(*Collection)
	if !isCollection {
		return value
	}
	items, sure := m.sureItems(c)
	if !sure {
		return nil
	}
	return &python.List{Items: items}
}

// isKnown reports whether a value can be compared with another.
func isKnown(value Value) bool {
	switch v := value.(type) {
	case string, int64, float64, bool, python.None, *python.Class:
		return true
	case python.Member:
		return isKnown(v.Value)
	}
	return false
}

// Plain gives the value of an Enum's member, and any other value as it is, taken not to be None.
func Plain(value Value) Value {
	if member, ok := value.(python.Member); ok {
		return member.Value
	}
	return unwrap(value)
}

func (m *Machine) truth(value Value) python.Certainty {
	switch v := value.(type) {
	case python.None, bool, string, int64, float64:
		return certain(!slices.Contains([]Value{python.None{}, false, "", int64(0), 0.0}, v))
	case *python.Class, *Function, *python.Module, python.Member:
		return python.Always
	case *Object:
		if v.isRecord || v.Class != nil && m.inherited(v.Class.Ancestry(), "__len__") == nil {
			return python.Always
		}
	case *Collection:
		items := m.Items(v)
		if slices.ContainsFunc(items, func(item Item) bool { return len(item.When) == 0 }) {
			return python.Always
		}
		if len(items) == 0 && v.Open == nil {
			return python.Never
		}
	}
	return python.Maybe
}

func certain(holds bool) python.Certainty {
	if holds {
		return python.Always
	}
	return python.Never
}

func not(c python.Certainty) python.Certainty { return python.Always - c }

func (m *Machine) boolean(c python.Certainty) Value {
	if c == python.Maybe {
		return m.Unknown()
	}
	return c == python.Always
}

func (m *Machine) equal(a, b Value) python.Certainty {
	switch {
	case isKnown(a) && isKnown(b):
		return certain(Plain(a) == Plain(b))
	case a == python.None{} && m.isSomething(b), b == python.None{} && m.isSomething(a):
		return python.Never
	}
	return python.Maybe
}

// isSomething reports whether a value is surely not None.
func (m *Machine) isSomething(value Value) bool {
	if o, ok := value.(*Object); ok {
		return o.isRecord || o.Class != nil
	}
	_, isCollection := value.(*Collection)
	return isCollection || m.truth(value) == python.Always
}
