package interp

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

const (
	maxItems = 10_000
	// itemsInStep is how many items can be looked at for the cost of one step.
	itemsInStep = 32
)

// Collection is a list, tuple, set or dict.
type Collection struct {
	// Open is a place that may put in more than the items that are known, or nil.
	Open *Place
	// Written is where it was made.
	Written Place

	isDict, isSet, isTuple bool
	items                  []Item
	born                   When
	madeAt                 int
}

// Item is an item of a collection, which is there under some conditions.
type Item struct {
	// Key is nil outside a dict. KeyAt is where it is written, if it is in a display.
	Key, Value Value
	KeyAt      Place
	When       When
}

// IsDict reports whether its items have keys.
func (c *Collection) IsDict() bool { return c.isDict }

func (m *Machine) collect(isDict bool) *Collection {
	m.clock++
	return &Collection{isDict: isDict, Written: m.At, born: m.when, madeAt: m.clock}
}

// List makes a list.
func (m *Machine) List(values ...Value) *Collection {
	list := m.collect(false)
	for _, value := range values {
		list.items = append(list.items, Item{Value: value})
	}
	return list
}

// Dict makes a dict of items with distinct keys.
func (m *Machine) Dict(items ...Item) *Collection {
	dict := m.collect(true)
	dict.items = slices.Clone(items)
	return dict
}

// Items lists those that may be there, each with the conditions that are still open.
func (m *Machine) Items(c *Collection) (items []Item) {
	m.steps += len(c.items) / itemsInStep
	for _, item := range c.items {
		open, possible := item.When.Given(m.when)
		if possible {
			item.When = open
			items = append(items, item)
		}
	}
	return items
}

// sureItems gives what a loop over the collection yields, if that is exactly known.
func (m *Machine) sureItems(c *Collection) (values []Value, sure bool) {
	for _, item := range m.Items(c) {
		if len(item.When) > 0 {
			return nil, false
		}
		values = append(values, cmp.Or(item.Key, item.Value))
	}
	return values, c.Open == nil
}

// change prepares a change to a collection, and gives the conditions under which it is made.
func (m *Machine) change(c *Collection) When {
	if t := m.trace; t != nil && c.madeAt <= t.beganAt && !t.saved[c] {
		before := *c
		m.onUndo(func() { *c = before })
		c.items, t.saved[c] = slices.Clone(c.items), true
	}
	when, _ := m.when.Given(c.born)
	if m.attempt != nil && c.madeAt < m.attempt.beganAt {
		when = when.and(m.attempt.unless...)
	}
	return when
}

// open records that a collection may have other items.
func (m *Machine) open(c *Collection, at Place) {
	if c.Open == nil {
		m.change(c)
		c.Open = &at
	}
}

// put adds an item, or replaces the one with the same key.
func (m *Machine) put(c *Collection, item Item) {
	item.When = m.change(c).and(item.When...)
	m.noteOtherCallers(c)
	if loop := item.When.loop(); loop != nil {
		m.open(c, *loop)
		return
	}
	if c.isDict && !isKnown(item.Key) || len(c.items) >= maxItems {
		m.open(c, m.At)
		return
	}
	i := -1
	if c.isDict || c.isSet && isKnown(item.Value) {
		i = m.index(c, cmp.Or(item.Key, item.Value))
	}
	if i < 0 {
		c.items = append(c.items, item)
		return
	}
	old := c.items[i]
	if open, _ := item.When.Given(old.When); len(open) > 0 || item.When.Excludes(old.When) {
		item.Value = m.either(unstated(), item.Value, old.Value)
	}
	item.When = item.When.Or(old.When)
	c.items[i] = item
}

// index finds a key of a dict or an item of a list, which must be known.
func (m *Machine) index(c *Collection, key Value) int {
	m.steps += len(c.items) / itemsInStep
	return slices.IndexFunc(c.items, func(item Item) bool { return Plain(cmp.Or(item.Key, item.Value)) == Plain(key) })
}

// extend adds what a loop over a value yields or, to a dict, its entries.
func (m *Machine) extend(c *Collection, source Value) {
	from, ok := unwrap(source).(*Collection)
	if !c.isDict || !ok {
		from = m.iterate(source)
	}
	if from.Open != nil {
		m.open(c, *from.Open)
	}
	for _, item := range m.Items(from) {
		if c.isDict && !from.isDict {
			pair := m.unpack(item.Value, 2)
			item.Key, item.Value = pair[0], pair[1]
		}
		m.put(c, item)
	}
}

func (m *Machine) copyOf(source Value, isDict bool) *Collection {
	c := m.collect(isDict)
	m.extend(c, source)
	return c
}

// iterate lists what a loop over a value yields.
func (m *Machine) iterate(value Value) *Collection {
	switch v := unwrap(value).(type) {
	case *Collection:
		if !v.isDict {
			return v
		}
		return m.view(v, func(item Item) Value { return item.Key })
	case *python.Class:
		if v.IsEnum() {
			list := m.List()
			for _, member := range v.Members() {
				// A member with an earlier one's value is only another name for it.
				if !isKnown(member) || m.index(list, member) < 0 {
					list.items = append(list.items, Item{Value: member})
				}
			}
			return list
		}
	case *Object:
		if method, ok := m.Field(v, "__iter__").(*Function); ok {
			if items, ok := m.call(method, Arguments{}).(*Collection); ok {
				return m.iterate(items)
			}
		}
	}
	list := m.List()
	list.Open = new(m.At)
	return list
}

// view makes a list with one value for each item.
func (m *Machine) view(c *Collection, of func(Item) Value) *Collection {
	list := m.List()
	list.Open = c.Open
	for _, item := range m.Items(c) {
		list.items = append(list.items, Item{Value: of(item), When: item.When})
	}
	return list
}

// unpack gives the parts of a value that has so many.
func (m *Machine) unpack(value Value, count int) []Value {
	parts, sure := m.sureItems(m.iterate(value))
	if sure && len(parts) == count {
		return parts
	}
	parts = nil
	for range count {
		parts = append(parts, m.Unknown())
	}
	return parts
}

// find looks up a key of a dict or an item of a list. The value is nil if none is known.
func (m *Machine) find(c *Collection, key Value) (value Value, found python.Certainty) {
	for _, item := range m.Items(c) {
		switch is := m.equal(cmp.Or(item.Key, item.Value), key); {
		case is == python.Always && len(item.When) == 0:
			return item.Value, python.Always
		case is == python.Always:
			return item.Value, python.Maybe
		default:
			found = max(found, is)
		}
	}
	if c.Open != nil {
		return nil, python.Maybe
	}
	return nil, found
}

// get is a dict's method of that name.
func (m *Machine) get(c *Collection, key, fallback Value) Value {
	switch value, found := m.find(c, key); {
	case found == python.Always:
		return value
	case found == python.Never:
		return fallback
	case value != nil:
		return m.either(unstated(), value, fallback)
	}
	return m.Unknown()
}

// remove takes out a key of a dict or an item of a list.
func (m *Machine) remove(c *Collection, key Value) {
	when := m.change(c)
	var kept []Item
	for _, item := range c.items {
		own := cmp.Or(item.Key, item.Value)
		is := m.equal(own, key)
		if own == key {
			is = python.Always
		} else if m.isSomething(own) && m.isSomething(key) && !isKnown(own) {
			is = python.Never
		}
		switch {
		case is == python.Always && len(when) == 0:
			continue
		case is == python.Always:
			item.When = item.When.and(when.negated()...)
		case is == python.Maybe:
			item.When = item.When.and(unstated())
		}
		kept = append(kept, item)
	}
	c.items = kept
}

// item gives container[key].
func (m *Machine) item(container, key Value) Value {
	c, ok := unwrap(container).(*Collection)
	if !ok {
		m.risks++
		return nil
	}
	if c.isDict {
		value, _ := m.find(c, key)
		return value
	}
	values, sure := m.sureItems(c)
	i, isNumber := key.(int64)
	if i < 0 {
		i += int64(len(values))
	}
	if sure && isNumber && i >= 0 && i < int64(len(values)) {
		return values[i]
	}
	return nil
}

// slice gives a part of a string or a list, or nil.
func (m *Machine) slice(f *frame, container Value, bounds *syntax.Slice) Value {
	text, isText := container.(string)
	values, sure := m.sureItems(m.iterate(container))
	if c, ok := container.(*Collection); ok && bounds.Lower == nil && bounds.Upper == nil && bounds.Step == nil {
		return m.copyOf(c, false)
	}
	letters := []rune(text)
	size := int64(len(letters) + len(values))
	ends := [2]int64{0, size}
	for i, bound := range []syntax.Expr{bounds.Lower, bounds.Upper} {
		if bound == nil {
			continue
		}
		end, known := m.eval(f, bound).(int64)
		if !known {
			return nil
		}
		if end < 0 {
			end += size
		}
		ends[i] = min(max(end, 0), size)
	}
	from, to := ends[0], max(ends[0], ends[1])
	switch {
	case bounds.Step != nil:
	case isText:
		return string(letters[from:to])
	case sure:
		return m.List(values[from:to]...)
	}
	return nil
}

// collectionMethod follows a method of a list, set or dict. It returns nil for a result that is not known.
func (m *Machine) collectionMethod(c *Collection, name string, arguments Arguments) Value {
	first, second := arguments.at(0), cmp.Or(arguments.at(1), Value(python.None{}))
	switch {
	case name == "copy":
		return m.copyOf(c, c.isDict)
	case name == "keys":
		return m.iterate(c)
	case name == "values":
		return m.view(c, func(item Item) Value { return item.Value })
	case name == "items" && c.isDict:
		return m.view(c, func(item Item) Value { return m.List(item.Key, item.Value) })
	case name == "get":
		return m.get(c, first, second)
	case (name == "append" || name == "add") && first != nil:
		m.put(c, Item{Value: first})
	case name == "insert" && first == int64(0) && !c.isDict:
		m.put(c, Item{Value: second})
		if last := len(c.items) - 1; c.Open == nil {
			c.items = append(c.items[last:], c.items[:last]...)
		}
	case name == "insert" && !isKnown(second):
		m.put(c, Item{Value: second})
	case (name == "extend" || name == "update") && !arguments.Open:
		for _, source := range append(slices.Clip(arguments.Positional), m.Dict(arguments.Named...)) {
			m.extend(c, source)
		}
	case name == "setdefault":
		if _, found := m.find(c, first); found != python.Always {
			m.put(c, Item{Key: first, Value: m.get(c, first, second)})
		}
		return m.item(c, first)
	case name == "pop" && c.isDict:
		value := m.get(c, first, second)
		m.remove(c, first)
		return value
	case name == "remove" || name == "discard":
		m.remove(c, first)
	case name == "pop":
		value := m.item(c, cmp.Or(first, Value(int64(-1))))
		m.remove(c, cmp.Or(value, Value(m.Unknown())))
		return value
	case name == "clear":
		for _, item := range m.Items(c) {
			m.remove(c, cmp.Or(item.Key, item.Value))
		}
	case name == "sort":
		m.change(c)
		m.sort(c, arguments)
	case !slices.Contains([]string{"index", "count", "union", "intersection", "difference", "issubset"}, name):
		m.open(c, m.At)
	}
	return nil
}

// sort orders strings. The order of objects is left as it is, since no reader depends on it.
func (m *Machine) sort(c *Collection, arguments Arguments) {
	isText := func(item Item) bool { _, ok := item.Value.(string); return ok }
	switch {
	case !slices.ContainsFunc(c.items, func(item Item) bool { return isKnown(item.Value) }):
	case len(arguments.Named) == 0 && !slices.ContainsFunc(c.items, func(item Item) bool { return !isText(item) }):
		slices.SortFunc(c.items, func(a, b Item) int { return cmp.Compare(a.Value.(string), b.Value.(string)) })
	default:
		m.open(c, m.At)
	}
}
