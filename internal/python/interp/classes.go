package interp

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// super is what super() gives in a method of a class.
type super struct {
	class *python.Class
	self  Value
}

func (m *Machine) defineClass(f *frame, def *syntax.ClassDef) {
	class := f.scope.Definition(def).(*python.Class)
	body := m.newFrame(class.Body(), f)
	m.classes[class] = body
	m.block(body, def.Body)
	if hook, ok := m.inherited(class.Ancestry()[1:], "__init_subclass__").(*Function); ok {
		m.call(hook, Arguments{Positional: []Value{class}, Open: len(def.Keywords) > 0})
	}
	m.runMetaclass(class)
	m.set(f, def.Name.ID, m.decorate(f, def.Decorators, class))
}

// runMetaclass follows a metaclass of the tree's, which may keep a registry of its classes.
func (m *Machine) runMetaclass(class *python.Class) {
	meta := metaclassOf(class)
	if meta == nil {
		return
	}
	bases := m.List(class.Ancestry()[1:]...)
	for i, receiver := range []Value{meta, class} {
		if hook, ok := m.inherited(meta.Ancestry(), []string{"__new__", "__init__"}[i]).(*Function); ok {
			m.call(hook, Arguments{Positional: []Value{receiver, class.Def.Name.ID, bases}, Open: true})
		}
	}
}

func metaclassOf(class *python.Class) *python.Class {
	for _, ancestor := range class.Ancestry() {
		own, inTree := ancestor.(*python.Class)
		for i := 0; inTree && i < len(own.Def.Keywords); i++ {
			if keyword := own.Def.Keywords[i]; keyword.Name == "metaclass" {
				meta, _ := own.Scope.EvalDotted(keyword.Value).(*python.Class)
				return meta
			}
		}
	}
	return nil
}

// inherited finds an attribute in the first of some classes that has it, or gives nil.
func (m *Machine) inherited(ancestry []Value, name string) Value {
	for _, ancestor := range ancestry {
		class, _ := ancestor.(*python.Class)
		if f := m.classes[class]; f != nil && len(f.variables[name]) > 0 {
			return m.read(f.variables, name, f.born, nil)
		}
	}
	return nil
}

func (m *Machine) classAttribute(class *python.Class, name string) Value {
	switch name {
	case "__name__":
		return class.Def.Name.ID
	case "__doc__":
		return docOf(class.Def.Body)
	}
	if class.IsEnum() {
		if member, ok := m.fold(&syntax.Attribute{Attr: name, Value: &syntax.Name{}}, class).(python.Member); ok {
			return member
		}
	}
	value := m.bind(m.inherited(class.Ancestry(), name), class)
	return m.distrust(value, func() []write { return m.writesTo(&Object{Class: class}, name) })
}

// bind gives what a class's attribute is when it is taken from the class or from an instance.
func (m *Machine) bind(value, receiver Value) Value {
	function, isFunction := value.(*Function)
	if !isFunction || function.decorator == "builtins.staticmethod" {
		return value
	}
	instance, isInstance := receiver.(*Object)
	switch {
	case function.decorator == "builtins.classmethod" && isInstance:
		receiver = instance.Class
	case function.decorator == "builtins.classmethod":
	case !isInstance:
		return value
	case function.decorator == "builtins.property":
		return m.call(function, Arguments{Positional: []Value{instance}})
	}
	return function.with(Arguments{Positional: []Value{receiver}})
}

func (m *Machine) superAttribute(s super, name string) Value {
	class, _ := s.self.(*python.Class)
	if instance, ok := s.self.(*Object); ok {
		class = instance.Class
	}
	if class == nil {
		return nil
	}
	ancestry := class.Ancestry()
	if value := m.inherited(ancestry[slices.Index(ancestry, Value(s.class))+1:], name); value != nil {
		return m.bind(value, s.self)
	}
	method := m.Unknown()
	method.Owner, method.Attr = s.self, name
	return method
}

// allocate makes an instance that has no attributes yet.
func (m *Machine) allocate(class Value) *Object {
	o := m.Unknown()
	o.Class, _ = class.(*python.Class)
	o.Maker = class
	return o
}

func (m *Machine) construct(class *python.Class, arguments Arguments) Value {
	switch {
	case class.IsEnum():
		for _, member := range class.Members() {
			if m.equal(member, arguments.at(0)) == python.Always {
				return member
			}
		}
		return m.Unknown()
	case class.Inherits("typing.TypedDict"):
		return m.builtin("builtins.dict", arguments)
	}
	o := m.allocate(class)
	// A __new__ of the tree's own is nearly always there to keep one instance.
	if own, ok := m.inherited(class.Ancestry(), "__new__").(*Function); ok {
		made, _ := m.call(own, Arguments{Positional: []Value{class}}.join(arguments)).(*Object)
		if made == nil || made.Class == nil {
			return m.Unknown()
		}
		o = made
	}
	if m.inherited(class.Ancestry(), "__init__") == nil {
		arguments = m.fillFields(o, arguments)
	}
	m.call(m.attribute(o, "__init__"), arguments)
	m.validate(o, arguments)
	for _, name := range []string{"__post_init__", "model_post_init"} {
		if hook, ok := m.Field(o, name).(*Function); ok {
			m.call(hook, Arguments{Open: true})
		}
	}
	return o
}

// fillFields does what the constructor of a dataclass, a model or a named tuple does. It returns the other arguments.
func (m *Machine) fillFields(o *Object, arguments Arguments) Arguments {
	var names []string
	isSettings := false
	for _, ancestor := range slices.Backward(o.Class.Ancestry()) {
		isSettings = isSettings || python.Is(ancestor, "pydantic_settings.BaseSettings", "pydantic.BaseSettings")
		class, inTree := ancestor.(*python.Class)
		for i := 0; inTree && i < len(class.Def.Body); i++ {
			field, ok := class.Def.Body[i].(*syntax.AnnAssign)
			if ok && !slices.Contains(names, syntax.LastName(field.Target)) {
				names = append(names, syntax.LastName(field.Target))
			}
		}
	}
	for position, name := range names {
		value := arguments.Get(position, name)
		switch {
		case value != nil:
		case arguments.Open || isSettings:
			value = m.Unknown()
		default:
			value = m.defaultOf(m.inherited(o.Class.Ancestry(), name))
		}
		if value != nil {
			m.assign(o.attributes, name, value)
		}
	}
	return arguments.after(len(names))
}

// validate follows a model's validators of the fields that were given, since they may change them.
func (m *Machine) validate(o *Object, arguments Arguments) {
	for _, ancestor := range slices.Backward(o.Class.Ancestry()) {
		class, inTree := ancestor.(*python.Class)
		for i := 0; inTree && i < len(class.Def.Body); i++ {
			def, isFunction := class.Def.Body[i].(*syntax.FunctionDef)
			if !isFunction || len(def.Decorators) == 0 {
				continue
			}
			call, isCall := def.Decorators[0].(*syntax.Call)
			validator, isMethod := m.inherited(class.Ancestry(), def.Name.ID).(*Function)
			if !isCall || !isMethod {
				continue
			}
			switch syntax.LastName(call.Func) {
			case "field_validator", "validator":
				for _, item := range arguments.Named {
					if name := python.Str(item.Key); namesField(call, name) {
						given := Arguments{Positional: []Value{o.Class, m.attribute(o, name)}}
						m.assign(o.attributes, name, m.call(validator, given))
					}
				}
			case "model_validator":
				if mode, ok := call.Keyword("mode").(*syntax.Str); ok && mode.Value == "after" {
					m.call(validator, Arguments{Positional: []Value{o}})
				}
			}
		}
	}
}

func namesField(validator *syntax.Call, name string) bool {
	return slices.ContainsFunc(validator.Args, func(argument syntax.Expr) bool {
		field, ok := argument.(*syntax.Str)
		return ok && (field.Value == name || field.Value == "*")
	})
}

// defaultOf gives the default in a Field(...). It returns nil for anything else, which the class itself supplies.
func (m *Machine) defaultOf(declared Value) Value {
	field, ok := declared.(*Object)
	if !ok || !python.Is(field.Maker, fieldMakers...) {
		return nil
	}
	if factory := m.Field(field, "default_factory"); factory != nil {
		return m.call(factory, Arguments{})
	}
	return m.attribute(field, "default")
}

var fieldMakers = []python.External{"dataclasses.field", "pydantic.Field", "pydantic.PrivateAttr"}

// isClosed reports whether all of a class's ancestors are in the tree, or add no attributes.
func isClosed(class *python.Class) bool {
	return !slices.ContainsFunc(class.Ancestry(), func(ancestor Value) bool {
		_, inTree := ancestor.(*python.Class)
		return !inTree && !python.Is(ancestor, "abc.ABC", "builtins.object", "typing.Generic", "typing.Protocol")
	})
}
