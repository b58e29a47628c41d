package interp

import (
	"slices"

	"toolkit/internal/python"
)

// Condition is one outcome of a test that could not be decided.
type Condition struct {
	// Place is the test, or an import that may fail. Its Node is nil if no one place says what the condition is.
	Place
	// Holds says which way the test comes out.
	Holds bool

	opposite *Condition
	// isAssumed is set once the program is known to go this way, as when the other way raises.
	isAssumed bool
	// isLoop marks the body of a loop that runs an unknown number of times.
	isLoop bool
	// isLikely marks an import's success, which variables take for granted and the items of a collection do not.
	isLikely bool
}

// When lists conditions that all hold. It is never changed in place.
type When []*Condition

func newCondition(at Place) *Condition {
	c := &Condition{Place: at, Holds: true}
	c.opposite = &Condition{Place: at, opposite: c}
	return c
}

// unstated is a condition that cannot be put in words.
func unstated() *Condition { return newCondition(Place{}) }

func (w When) and(more ...*Condition) When { return slices.Concat(w, When(more)) }

// Assume takes the conditions to hold from now on.
func (w When) Assume() {
	for _, c := range w {
		c.isAssumed = !c.opposite.isAssumed
	}
}

// Excludes reports whether two lists of conditions cannot both hold.
func (w When) Excludes(other When) bool {
	return slices.ContainsFunc(w, func(c *Condition) bool { return slices.Contains(other, c.opposite) })
}

// Given returns the conditions that are still open if others hold, and whether they can all be met.
func (w When) Given(known When) (open When, possible bool) {
	for _, c := range w {
		switch {
		case c.isAssumed || slices.Contains(known, c) || slices.Contains(open, c):
		case c.opposite.isAssumed || slices.Contains(known, c.opposite):
			return nil, false
		default:
			open = append(open, c)
		}
	}
	return open, true
}

// Or gives conditions that hold when either list does.
func (w When) Or(other When) When {
	onlyHere, _ := w.Given(slices.DeleteFunc(slices.Clone(other), w.opposes))
	onlyThere, _ := other.Given(slices.DeleteFunc(slices.Clone(w), other.opposes))
	common := slices.DeleteFunc(slices.Clone(w), func(c *Condition) bool { return !slices.Contains(other, c) })
	areOpposite := len(onlyHere) == 1 && len(onlyThere) == 1 && onlyHere[0].opposite == onlyThere[0]
	if len(onlyHere) == 0 || len(onlyThere) == 0 || areOpposite {
		return common
	}
	return common.and(unstated())
}

func (w When) opposes(c *Condition) bool { return slices.Contains(w, c.opposite) }

// negated gives conditions that hold when the list, which is not empty, does not.
func (w When) negated() When {
	if len(w) == 1 {
		return When{w[0].opposite}
	}
	return When{unstated()}
}

// under follows some code with more conditions.
func (m *Machine) under(more When, work func()) {
	before := m.when
	m.when = before.and(more...)
	work()
	m.when = before
}

// variables holds the assignments to each name that may still count, the latest last.
type variables map[string][]assignment

type assignment struct {
	when  When
	value Value
}

func (m *Machine) assign(to variables, name string, value Value) {
	before := to[name]
	m.onUndo(func() { to[name] = before })
	isReplaced := func(a assignment) bool {
		return len(a.when) >= len(m.when) && slices.Equal(a.when[:len(m.when)], m.when)
	}
	to[name] = append(slices.DeleteFunc(slices.Clone(before), isReplaced), assignment{m.when, value})
}

// read gives a variable's value, or the fallback where it is not set. Its owner was made under the conditions born.
func (m *Machine) read(from variables, name string, born When, fallback Value) Value {
	history := from[name]
	if len(history) == 0 {
		return fallback
	}
	if last := history[len(history)-1]; len(last.when) == 0 {
		return last.value
	}
	start := m.clock
	value := m.latest(history, m.when.and(born...), fallback)
	// A merged collection is kept, so that what is added to it is not lost.
	if merged, ok := value.(*Collection); ok && merged.madeAt > start {
		m.assign(from, name, merged)
	}
	return value
}

// latest gives the value of the last assignment that ran, or a merger of those that may have.
func (m *Machine) latest(history []assignment, known When, fallback Value) Value {
	for i, a := range slices.Backward(history) {
		open, possible := a.when.Given(known)
		open = slices.DeleteFunc(open, func(c *Condition) bool { return c.isLikely })
		switch {
		case !possible:
		case len(open) == 0:
			return a.value
		case m.stopped():
			return m.Unknown()
		default:
			c, rest := open[0], history[:i+1]
			return m.merge(c, m.latest(rest, known.and(c), fallback), m.latest(rest, known.and(c.opposite), fallback))
		}
	}
	return fallback
}

// merge gives a value that stands for a if a condition holds, and otherwise for b. Either is nil if it is not set.
func (m *Machine) merge(c *Condition, a, b Value) Value {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	left, isLeft := a.(*Collection)
	right, isRight := b.(*Collection)
	if isLeft && isRight && left.isDict == right.isDict {
		return m.mergeCollections(c, left, right)
	}
	if isLeft && isUnknown(b) {
		return m.mergeCollections(c, left, m.copyOf(b, left.isDict))
	}
	if isRight && isUnknown(a) {
		return m.mergeCollections(c, m.copyOf(a, right.isDict), right)
	}
	for _, pair := range [][2]Value{{a, b}, {b, a}} {
		switch present := unwrap(pair[0]).(type) {
		case *Object, *Collection, *Function, *python.Class, python.External:
			if pair[1] == (python.None{}) || unwrap(pair[1]) == present {
				return optional{present}
			}
		}
	}
	return m.Unknown()
}

func (m *Machine) mergeCollections(c *Condition, a, b *Collection) *Collection {
	merged := m.collect(a.isDict)
	merged.Written = a.Written
	merged.Open = a.Open
	if merged.Open == nil {
		merged.Open = b.Open
	}
	if c.isLoop || c.opposite.isLoop {
		merged.Open = &c.Place
	}
	others := slices.Clone(b.items)
	for _, item := range a.items {
		i := slices.IndexFunc(others, func(other Item) bool {
			return a.isDict && other.Key == item.Key || !a.isDict && other.Value == item.Value
		})
		switch {
		case i < 0:
			item.When = When{c}.and(item.When...)
		case slices.Equal(item.When, others[i].When):
		default:
			item.When = item.When.and(c).Or(others[i].When.and(c.opposite))
		}
		if i >= 0 {
			item.Value = m.merge(c, item.Value, others[i].Value)
			others = slices.Delete(others, i, i+1)
		}
		merged.items = append(merged.items, item)
	}
	for _, item := range others {
		item.When = When{c.opposite}.and(item.When...)
		merged.items = append(merged.items, item)
	}
	return merged
}
