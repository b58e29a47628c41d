package interp

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// builtin follows a function of the standard library. It returns nil for any other, or if the result is not known.
func (m *Machine) builtin(name python.External, arguments Arguments) Value {
	first := arguments.at(0)
	function, isFunction := first.(*Function)
	switch name {
	case "builtins.list", "builtins.tuple", "builtins.iter", "builtins.set", "builtins.frozenset", "itertools.chain",
		"builtins.dict", "collections.OrderedDict":
		return m.gather(name, arguments)
	case "itertools.chain.from_iterable", "builtins.sum":
		return m.flatten(first, name == "builtins.sum", arguments.at(1))
	case "builtins.sorted":
		list := m.copyOf(first, false)
		m.sort(list, arguments)
		return list
	case "builtins.next":
		return m.first(m.iterate(first), arguments.at(1))
	case "builtins.len":
		if values, sure := m.sureItems(m.iterate(first)); sure {
			return int64(len(values))
		}
		if text, ok := first.(string); ok {
			return int64(len([]rune(text)))
		}
	case "builtins.any", "builtins.all":
		return m.boolean(m.quantify(m.iterate(first), name == "builtins.all"))
	case "builtins.map", "builtins.filter":
		return m.transform(first, arguments.after(1), name == "builtins.filter")
	case "builtins.zip", "builtins.enumerate":
		return m.zip(arguments, name == "builtins.enumerate")
	case "builtins.bool", "builtins.callable":
		return m.boolean(m.truth(first))
	case "builtins.getattr", "builtins.hasattr", "builtins.setattr":
		return m.reflect(name, first, arguments.at(1), arguments.at(2))
	case "builtins.isinstance":
		return m.boolean(m.isInstance(first, arguments.at(1)))
	case "builtins.type":
		return m.findAttribute(first, "__class__")
	case "builtins.staticmethod", "builtins.classmethod", "builtins.property", "functools.cached_property":
		if isFunction {
			method := *function
			method.decorator = python.External(strings.Replace(string(name), "functools.cached_", "builtins.", 1))
			return &method
		}
	case "functools.partial":
		if isFunction {
			return function.with(arguments.after(1))
		}
	case "functools.wraps":
		return m.Record(name, Arguments{Named: []Item{{Key: "wrapped", Value: cmp.Or(first, Value(m.Unknown()))}}})
	case "inspect.getdoc":
		if doc, ok := m.attribute(first, "__doc__").(string); ok {
			return python.GetDoc(doc)
		}
	case "inspect.iscoroutinefunction", "asyncio.iscoroutinefunction":
		if isFunction {
			return function.Def.Async
		}
	case "copy.copy", "copy.deepcopy":
		return m.clone(first, 0)
	case "builtins.object.__new__":
		return m.allocate(first)
	case "typing.cast":
		return arguments.at(1)
	case "asyncio.run", "asyncio.wait_for", "types.MappingProxyType":
		return first
	case "types.SimpleNamespace":
		return m.Record(name, arguments)
	}
	if slices.Contains(fieldMakers, name) {
		if first != nil {
			arguments.Named = append(slices.Clip(arguments.Named), Item{Key: "default", Value: first})
		}
		return m.Record(name, arguments)
	}
	return nil
}

// handsOver gives the position of the function that a call runs with the arguments after it, as in a thread.
func handsOver(callee Value) (position int, hands bool) {
	if o, ok := callee.(*Object); ok && o.Attr == "run_in_executor" {
		return 1, true
	}
	return 0, python.Is(callee, "asyncio.to_thread", "anyio.run", "trio.run", "anyio.to_thread.run_sync")
}

// gather makes a collection of the arguments' items.
func (m *Machine) gather(maker python.External, arguments Arguments) *Collection {
	c := m.collect(strings.HasSuffix(strings.ToLower(string(maker)), "dict"))
	c.isSet = strings.HasSuffix(string(maker), "set")
	for _, source := range append(slices.Clip(arguments.Positional), m.Dict(arguments.Named...)) {
		m.extend(c, source)
	}
	return m.rest(c, arguments)
}

func (m *Machine) flatten(lists Value, isSum bool, start Value) Value {
	if _, isList := start.(*Collection); isSum && !isList {
		return nil
	}
	flat, outer := m.copyOf(cmp.Or(start, Value(m.List())), false), m.iterate(lists)
	flat.Open = cmp.Or(flat.Open, outer.Open)
	for _, item := range m.Items(outer) {
		m.under(item.When, func() { m.extend(flat, item.Value) })
	}
	return flat
}

// quantify follows any and all.
func (m *Machine) quantify(c *Collection, all bool) python.Certainty {
	decisive := certain(!all)
	holds := not(decisive)
	if c.Open != nil {
		holds = python.Maybe
	}
	for _, item := range m.Items(c) {
		truth := m.truth(item.Value)
		if truth == decisive && len(item.When) == 0 {
			return decisive
		}
		if truth != not(decisive) {
			holds = python.Maybe
		}
	}
	return holds
}

// transform follows map and filter.
func (m *Machine) transform(function Value, lists Arguments, filters bool) Value {
	if len(lists.Positional) != 1 {
		return nil
	}
	from, result := m.iterate(lists.at(0)), m.List()
	result.Open = from.Open
	for _, item := range m.Items(from) {
		value := item.Value
		if function != (python.None{}) {
			m.under(item.When, func() { value = m.call(function, Arguments{Positional: []Value{value}}) })
		}
		switch {
		case !filters:
			m.put(result, Item{Value: value, When: item.When})
		case m.truth(value) == python.Always:
			m.put(result, item)
		case m.truth(value) == python.Maybe:
			m.put(result, Item{Value: item.Value, When: item.When.and(unstated())})
		}
	}
	return result
}

// zip follows zip and enumerate, for lists that are exactly known.
func (m *Machine) zip(arguments Arguments, numbers bool) Value {
	var columns [][]Value
	for _, list := range arguments.Positional {
		values, sure := m.sureItems(m.iterate(list))
		if !sure {
			return nil
		}
		columns = append(columns, values)
	}
	if len(columns) == 0 || arguments.Open || numbers && len(arguments.values()) > 1 {
		return nil
	}
	rows := m.List()
	for i := range len(slices.MinFunc(columns, func(a, b []Value) int { return len(a) - len(b) })) {
		var row []Value
		if numbers {
			row = append(row, int64(i))
		}
		for _, column := range columns {
			row = append(row, column[i])
		}
		m.put(rows, Item{Value: m.List(row...)})
	}
	return rows
}

// first gives the first item, or the fallback if there is none.
func (m *Machine) first(c *Collection, fallback Value) Value {
	value := fallback
	if c.Open != nil {
		value = m.Unknown()
	}
	for _, item := range slices.Backward(m.Items(c)) {
		if len(item.When) == 0 {
			value = nil
		}
		value = m.either(unstated(), item.Value, value)
	}
	return value
}

// clone copies collections and records at every depth, which also does for a shallow copy.
func (m *Machine) clone(value Value, depth int) Value {
	if depth > maxDepth || m.stopped() {
		return m.Unknown()
	}
	switch v := value.(type) {
	case *Collection:
		c := m.copyOf(v, v.isDict)
		for i, item := range c.items {
			c.items[i].Value = m.clone(item.Value, depth+1)
		}
		return c
	case *Object:
		return m.Copy(v, nil)
	}
	return value
}

// Copy makes a new object with the same attributes, but for those in a dict of changes, which may be nil.
func (m *Machine) Copy(o *Object, changes Value) *Object {
	copied := *o
	copied.attributes, copied.unknown, copied.Born = variables{}, nil, m.when
	for _, name := range sortedNames(o.attributes) {
		m.assign(copied.attributes, name, m.attribute(o, name))
	}
	if changes != nil {
		arguments := m.Keywords(changes)
		if arguments.Open {
			return m.Unknown()
		}
		m.setFields(&copied, arguments)
	}
	return &copied
}

// Keywords gives the arguments that **value stands for.
func (m *Machine) Keywords(value Value) (arguments Arguments) {
	dict := m.copyOf(value, true)
	for _, item := range dict.items {
		if len(item.When) > 0 {
			item.Value = m.Unknown()
		}
		arguments.Named = append(arguments.Named, Item{Key: Plain(item.Key), Value: item.Value})
	}
	arguments.Open = dict.Open != nil
	return arguments
}

// reflect follows getattr, hasattr and setattr.
func (m *Machine) reflect(function python.External, owner, attribute, last Value) Value {
	name, known := Plain(attribute).(string)
	_, isOutside := owner.(python.External)
	if !known || owner == nil || isOutside && function == "builtins.hasattr" {
		return nil
	}
	if function == "builtins.setattr" {
		m.setAttribute(owner, name, cmp.Or(last, Value(m.Unknown())))
		return python.None{}
	}
	value := m.findAttribute(unwrap(owner), name)
	isMissing := false
	switch o := owner.(type) {
	case *Object:
		isMissing = o.Class != nil && isClosed(o.Class) && m.Field(o, "__getattr__") == nil && len(m.writesTo(o, name)) == 0
	case *python.Class:
		isMissing = isClosed(o) && !strings.HasPrefix(name, "__")
	}
	switch {
	case function == "builtins.hasattr" && (value != nil || isMissing):
		return value != nil
	case function == "builtins.hasattr":
		return nil
	case value != nil:
		return value
	case isMissing:
		return last
	}
	return m.attribute(owner, name)
}

func (m *Machine) isInstance(value, class Value) (holds python.Certainty) {
	if classes, ok := class.(*Collection); ok {
		for _, item := range m.Items(classes) {
			if _, nested := item.Value.(*Collection); nested {
				return python.Maybe
			}
			holds = max(holds, m.isInstance(value, item.Value))
		}
		return holds
	}
	_, inTree := class.(*python.Class)
	isBasic := inTree || python.Is(class, "builtins.dict", "builtins.list", "builtins.str")
	switch v := value.(type) {
	case *Object:
		if v.Class != nil && slices.Contains(v.Class.Ancestry(), class) || v.isRecord && v.Maker == class {
			return python.Always
		}
		if isBasic && (v.isRecord || v.Class != nil && isClosed(v.Class)) {
			return python.Never
		}
	case *Collection:
		if isBasic {
			return certain(python.Is(class, "builtins.dict") && v.isDict || python.Is(class, "builtins.list") && !v.isDict)
		}
	case string, int64, float64, bool, python.None:
		if _, isText := v.(string); isBasic {
			return certain(isText && python.Is(class, "builtins.str"))
		}
	}
	return python.Maybe
}

// isTextCall recognises a method of a string, and the functions that Fold knows for making one.
func isTextCall(callee Value) bool {
	if method, ok := callee.(*Object); ok {
		_, ofText := method.Owner.(string)
		return ofText
	}
	return python.Is(callee, "builtins.str", "textwrap.dedent", "inspect.cleandoc")
}

func (m *Machine) textCall(callee Value, call *syntax.Call, arguments Arguments, operands map[syntax.Expr]Value) Value {
	method, isMethod := callee.(*Object)
	piece, isText := arguments.at(0).(string)
	if !isMethod {
		return m.foldWith(call, operands)
	}
	text := method.Owner.(string)
	switch {
	case method.Attr == "startswith" || method.Attr == "endswith":
		pieces, known := python.Strings(m.constant(arguments.at(0)))
		if isText {
			pieces, known = []string{piece}, true
		}
		has := map[string]func(s, piece string) bool{"startswith": strings.HasPrefix, "endswith": strings.HasSuffix}
		if known && len(arguments.Positional) == 1 {
			return slices.ContainsFunc(pieces, func(piece string) bool { return has[method.Attr](text, piece) })
		}
	case method.Attr == "removeprefix" && isText:
		return strings.TrimPrefix(text, piece)
	case method.Attr == "removesuffix" && isText:
		return strings.TrimSuffix(text, piece)
	case method.Attr == "split" && piece != "":
		limit, known := cmp.Or(arguments.Get(1, "maxsplit"), Value(int64(maxItems))).(int64)
		if !known || limit < 0 {
			return nil
		}
		list := m.List()
		for _, part := range strings.SplitN(text, piece, int(limit)+1) {
			m.put(list, Item{Value: part})
		}
		return list
	}
	return m.foldWith(call, operands)
}
