package interp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Function is a def or a lambda of the tree, with the variables around it and any arguments that are bound to it.
type Function struct {
	*python.Function

	outer      *frame
	defaults   map[string]Value
	attributes variables
	bound      Arguments
	// decorator is the builtin that says how it is bound as a method, or "".
	decorator python.External
	// isWrapped is set if a decorator from outside the tree may supply its arguments.
	isWrapped bool
}

// Arguments are those of one call.
type Arguments struct {
	Positional []Value
	Named      []Item
	// Open is set if there may be others.
	Open bool
}

func (a Arguments) at(position int) Value { return a.Get(position, "") }

// Get returns the argument at a position or with a name, or nil. With a negative position it looks only by name.
func (a Arguments) Get(position int, name string) Value {
	if position >= 0 && position < len(a.Positional) {
		return a.Positional[position]
	}
	if i := slices.IndexFunc(a.Named, func(item Item) bool { return item.Key == name }); i >= 0 {
		return a.Named[i].Value
	}
	return nil
}

func (a Arguments) values() []Value {
	values := slices.Clone(a.Positional)
	for _, item := range a.Named {
		values = append(values, item.Value)
	}
	return values
}

// after drops the first positional arguments.
func (a Arguments) after(count int) Arguments {
	a.Positional = a.Positional[min(count, len(a.Positional)):]
	return a
}

func (a Arguments) join(more Arguments) Arguments {
	return Arguments{slices.Concat(a.Positional, more.Positional), slices.Concat(more.Named, a.Named), a.Open || more.Open}
}

// with binds more arguments to a copy of the function.
func (f *Function) with(arguments Arguments) *Function {
	bound := *f
	bound.bound = f.bound.join(arguments)
	return &bound
}

func sortedNames(v variables) []string { return slices.Sorted(maps.Keys(v)) }

func (m *Machine) newFunction(f *frame, static *python.Function) *Function {
	function := &Function{Function: static, outer: f, defaults: map[string]Value{}, attributes: variables{}}
	// A method does not see the variables of its class.
	if _, inClass := f.scope.Owner().(*python.Class); inClass {
		function.outer = f.parent
	}
	for _, param := range static.Def.Params {
		function.defaults[param.Name] = m.evalOr(f, param.Default, nil)
	}
	function.attributes["__name__"] = []assignment{{value: static.Def.Name.ID}}
	function.attributes["__doc__"] = []assignment{{value: docOf(static.Def.Body)}}
	return function
}

func docOf(body []syntax.Stmt) Value {
	if literal := python.Docstring(body); literal != nil {
		return literal.Value
	}
	return python.None{}
}

func (m *Machine) defineFunction(f *frame, def *syntax.FunctionDef) {
	isSetter := func(decorator syntax.Expr) bool { return syntax.LastName(decorator) == "setter" }
	if !slices.ContainsFunc(def.Decorators, isSetter) {
		function := m.newFunction(f, f.scope.Definition(def).(*python.Function))
		m.set(f, def.Name.ID, m.decorate(f, def.Decorators, function))
	}
}

// decorate applies decorators. One whose result is not known is taken to keep what it is given.
func (m *Machine) decorate(f *frame, decorators []syntax.Expr, value Value) Value {
	for _, expr := range slices.Backward(decorators) {
		decorator := m.eval(f, expr)
		m.At = Place{f.scope, expr}
		result := m.call(decorator, Arguments{Positional: []Value{value}})
		if unknown, isObject := result.(*Object); !isObject || unknown.Class != nil {
			value = result
		} else if function, ok := value.(*Function); ok {
			function.isWrapped = true
		}
	}
	return value
}

func (m *Machine) arguments(f *frame, call *syntax.Call, operands map[syntax.Expr]Value) (arguments Arguments) {
	for _, expr := range call.Args {
		var values []Value
		sure := true
		if starred, ok := expr.(*syntax.Starred); ok {
			values, sure = m.sureItems(m.iterate(m.eval(f, starred.Value)))
		} else {
			operands[expr] = m.eval(f, expr)
			values = []Value{operands[expr]}
		}
		arguments.Open = arguments.Open || !sure
		if !arguments.Open {
			arguments.Positional = append(arguments.Positional, values...)
		}
	}
	for _, keyword := range call.Keywords {
		value := m.eval(f, keyword.Value)
		if keyword.Name != "" {
			operands[keyword.Value] = value
			arguments.Named = append(arguments.Named, Item{Key: keyword.Name, Value: value})
			continue
		}
		arguments = arguments.join(m.Keywords(value))
	}
	return arguments
}

// evalCall follows a call. One that is a statement by itself is made for what it changes.
func (m *Machine) evalCall(f *frame, call *syntax.Call, isStatement bool) Value {
	operands := map[syntax.Expr]Value{}
	var callee Value
	if method, ok := call.Func.(*syntax.Attribute); ok {
		operands[method.Value] = m.eval(f, method.Value)
		callee = m.attribute(operands[method.Value], method.Attr)
	} else {
		callee = unwrap(m.eval(f, call.Func))
		operands[call.Func] = callee
	}
	arguments := m.arguments(f, call, operands)
	statement := m.At
	defer func() { m.At = statement }()
	m.At = Place{f.scope, call}
	switch {
	case callee == python.External("builtins.super") && f.function != nil && len(f.arguments) > 0:
		return super{f.function.Class(), f.arguments[0]}
	case isTextCall(callee):
		return m.textCall(callee, call, arguments, operands)
	case isStatement && m.mayChangeArguments(callee):
		m.escape(arguments)
	}
	written := call.Func
	if position, hands := handsOver(callee); hands && position < min(len(call.Args), len(arguments.Positional)) {
		written, callee, arguments = call.Args[position], arguments.at(position), arguments.after(position+1)
	}
	if function, ok := unwrap(callee).(*Function); ok && f.visit != nil {
		m.trace.link(f.visit, written, function)
	}
	return m.call(callee, arguments)
}

// standardMutators begin the names in the standard library that change an argument in place.
var standardMutators = []string{"operator.", "bisect.", "heapq.", "builtins.dict.", "builtins.list."}

// mayChangeArguments reports whether a callee is unknown code that may add to what it is given.
func (m *Machine) mayChangeArguments(callee Value) bool {
	for {
		switch v := callee.(type) {
		case python.External:
			return !m.knows(string(v)) || strings.Contains(string(v), "import") || v == "sys.modules.get" ||
				slices.ContainsFunc(standardMutators, func(prefix string) bool { return strings.HasPrefix(string(v), prefix) })
		case *Object:
			if v.Class != nil || isHarmless(v) {
				return false
			}
			callee = cmp.Or(v.Owner, v.Maker)
		default:
			return v == nil
		}
	}
}

// knows reports whether a dotted name is in the standard library, or in a package that the Library knows.
func (m *Machine) knows(dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	return python.IsStandardModule(top) || m.library.Knows(top)
}

var loggingMethods = []string{"debug", "info", "warning", "error", "exception", "log"}

// isHarmless recognises a method of a collection or of a logger.
func isHarmless(method *Object) bool {
	_, ofCollection := method.Owner.(*Collection)
	return ofCollection || slices.Contains(loggingMethods, method.Attr)
}

// escape opens the collections that are given to code which is not followed, and those of the objects that are.
func (m *Machine) escape(arguments Arguments) {
	for _, value := range arguments.values() {
		held := []Value{value}
		if o, ok := value.(*Object); ok && o.Class != nil {
			for _, name := range sortedNames(o.attributes) {
				held = append(held, m.read(o.attributes, name, o.Born, nil))
			}
		}
		for _, part := range held {
			if c, ok := unwrap(part).(*Collection); ok {
				m.open(c, m.At)
			}
		}
	}
}

// call never returns nil.
func (m *Machine) call(callee Value, arguments Arguments) Value {
	callee = unwrap(callee)
	var result Value
	switch c := callee.(type) {
	case *Function:
		result = m.invoke(c, c.bound.join(arguments))
	case *python.Class:
		result = m.construct(c, arguments)
	case python.External:
		result = m.builtin(c, arguments)
	case *Object:
		result = m.callObject(c, arguments)
	}
	if _, inTree := callee.(*Function); result == nil && !inTree {
		result = m.library.Call(m, callee, arguments)
	}
	if result != nil {
		return result
	}
	if method, ok := callee.(*Object); !ok || !isHarmless(method) {
		m.risks++
	}
	unknown := m.Unknown()
	unknown.Maker = callee
	return unknown
}

func (m *Machine) callObject(o *Object, arguments Arguments) Value {
	if method, ok := m.Field(o, "__call__").(*Function); ok {
		return m.call(method, arguments)
	}
	switch owner := o.Owner.(type) {
	case *Collection:
		return m.collectionMethod(owner, o.Attr, arguments)
	case *python.Class:
		if o.Attr == "__new__" {
			return m.allocate(owner)
		}
	case *Object:
		if o.Attr == "__init__" {
			m.setFields(owner, arguments)
		}
	}
	if wrapper, ok := arguments.at(0).(*Function); ok && o.Maker == python.External("functools.wraps") {
		for _, name := range []string{"__name__", "__doc__"} {
			m.assign(wrapper.attributes, name, m.attribute(m.attribute(o, "wrapped"), name))
		}
		return wrapper
	}
	return nil
}

// invoke follows a function's body. It returns nil if that cannot be done.
func (m *Machine) invoke(function *Function, arguments Arguments) Value {
	values := arguments.values()
	// Recursion ends only if it goes down through data that is known.
	isRecursive := slices.ContainsFunc(m.stack, func(f *frame) bool {
		return f.function.Def == function.Def && f.function.outer == function.outer
	})
	if m.isAside(function, values) || isRecursive && !m.descends(function, values) {
		return nil
	}
	if len(m.stack) >= maxDepth || m.stopped() {
		m.escape(arguments)
		return nil
	}
	f := m.newFrame(function.Body(), function.outer)
	f.function, f.calledAt, f.arguments = function, m.At.Node, values
	if m.tree.isGenerator(function.Def) {
		f.yielded = m.List()
	}
	if m.trace != nil {
		f.visit = m.trace.enter(function, values)
	}
	m.bindParams(f, arguments)
	m.entered[function.Def] = true
	at, when := m.At, m.when
	m.stack = append(m.stack, f)
	if m.block(f, function.Def.Body) == next {
		f.returns = slices.Insert(f.returns, 0, assignment{when, python.None{}})
	}
	m.stack, m.At, m.when = m.stack[:len(m.stack)-1], at, when
	if f.managed != nil {
		if f.visit != nil {
			f.visit.isPartial = true
		}
		return m.Record(contextManager, Arguments{Named: []Item{{Key: "value", Value: f.managed}}})
	}
	if f.yielded != nil {
		return f.yielded
	}
	return m.latest(f.returns, when, nil)
}

// descends reports whether a recursive call has other data than the calls under way, and none that is unknown.
func (m *Machine) descends(function *Function, values []Value) bool {
	isData := func(value Value) bool {
		_, isCollection := value.(*Collection)
		_, isText := value.(string)
		return isCollection || isText
	}
	for _, f := range m.stack {
		if f.function.Def != function.Def {
			continue
		}
		isNewUnknown := func(value Value) bool { return isUnknown(value) && !slices.Contains(f.arguments, value) }
		if slices.Equal(f.arguments, values) || slices.ContainsFunc(values, isNewUnknown) {
			return false
		}
	}
	return slices.ContainsFunc(values, isData)
}

func (m *Machine) bindParams(f *frame, arguments Arguments) {
	params := f.function.Def.Params
	for position, param := range params {
		var value Value
		switch param.Kind {
		case syntax.VarPositional:
			value = m.rest(m.List(arguments.after(position).Positional...), arguments)
		case syntax.VarKeyword:
			others := slices.DeleteFunc(slices.Clone(arguments.Named), func(item Item) bool {
				return slices.ContainsFunc(params, func(p *syntax.Param) bool { return p.Name == item.Key })
			})
			value = m.rest(m.Dict(others...), arguments)
		case syntax.KeywordOnly:
			value = arguments.Get(-1, param.Name)
		default:
			value = arguments.Get(position, param.Name)
		}
		if value == nil && !arguments.Open && !f.function.isWrapped {
			value = f.function.defaults[param.Name]
		}
		if value == nil {
			value = m.Unknown()
		}
		f.variables[param.Name] = []assignment{{value: value}}
	}
}

func (m *Machine) rest(c *Collection, arguments Arguments) *Collection {
	if arguments.Open {
		c.Open = new(m.At)
	}
	return c
}
