package interp

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
)

// variables holds the assignments to each name that may still count, the latest last.
type variables map[string][]assignment

type assignment struct {
	when  When
	value Value
}

// maxAssignments bounds those that are kept for one variable. The rest count as one of an unknown value.
const maxAssignments = 100

func (m *Machine) assign(to variables, name string, value Value) {
	before := to[name]
	m.onUndo(func() { to[name] = before })
	isReplaced := func(a assignment) bool {
		return len(a.when) >= len(m.when) && slices.Equal(a.when[:len(m.when)], m.when)
	}
	kept := slices.DeleteFunc(slices.Clone(before), isReplaced)
	if len(kept) >= maxAssignments {
		kept = []assignment{{value: m.Unknown()}}
	}
	to[name] = append(kept, assignment{m.when, value})
}

// read gives a variable's value, or the fallback where it is not set. Its owner was made under the conditions born.
func (m *Machine) read(from variables, name string, born When, fallback Value) Value {
	history := from[name]
	if len(history) == 0 {
		return fallback
	}
	if last := history[len(history)-1]; len(last.when) <= len(born) && slices.Equal(last.when, born[:len(last.when)]) {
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
	var live []assignment
	// covered holds if any of the live assignments ran.
	var covered When
	for _, a := range slices.Backward(history) {
		m.steps++
		open, possible := a.when.Given(known)
		if !possible {
			continue
		}
		open = slices.DeleteFunc(open, func(c *Condition) bool { return c.isLikely })
		if live == nil {
			covered = open
		}
		live, covered = append(live, assignment{open, a.value}), covered.Or(open)
		if len(covered) == 0 {
			break
		}
	}
	if live == nil || len(covered) > 0 && fallback != nil {
		live = append(live, assignment{value: fallback})
	}
	return m.mergeAll(live)
}

// mergeAll merges assignments, of which the first that ran is the one that counts.
func (m *Machine) mergeAll(live []assignment) Value {
	// Only the items of a collection keep their conditions.
	if !slices.ContainsFunc(live, func(a assignment) bool { _, ok := a.value.(*Collection); return ok }) {
		merged := live[0].value
		for _, a := range live[1:] {
			merged = m.merge(assignment{value: merged}, a)
		}
		return merged
	}
	m.steps += len(live) * len(live)
	ways := slices.Clone(live)
	for i := range ways {
		for _, overriding := range live[:i] {
			if !overriding.when.Excludes(live[i].when) {
				ways[i].when = ways[i].when.and(overriding.when.negated()...)
			}
		}
	}
	// The branches of an if are joined from the innermost out, so that their conditions cancel.
	slices.SortStableFunc(ways, func(a, b assignment) int { return len(b.when) - len(a.when) })
	merged := ways[0]
	for _, a := range ways[1:] {
		merged = assignment{a.when.Or(merged.when), m.merge(a, merged)}
	}
	return merged.value
}

// either merges two values, between which a condition chooses.
func (m *Machine) either(c *Condition, a, b Value) Value {
	return m.merge(assignment{When{c}, a}, assignment{When{c.opposite}, b})
}

// merge gives a value that stands for two, each under its conditions. A value that is nil is not set.
func (m *Machine) merge(a, b assignment) Value {
	if a.value == nil || b.value == nil || a.value == b.value {
		return cmp.Or(a.value, b.value)
	}
	left, isLeft := a.value.(*Collection)
	right, isRight := b.value.(*Collection)
	switch {
	case isLeft && isRight && areResults(left, right):
		merged := m.List()
		merged.isTuple = true
		for i, item := range left.items {
			part := m.mergeParts(assignment{a.when, item.Value}, assignment{b.when, right.items[i].Value})
			merged.items = append(merged.items, Item{Value: part})
		}
		return merged
	case isLeft && isRight && left.isDict == right.isDict:
		return m.mergeCollections(a.when, left, b.when, right)
	case isLeft && isUnknown(b.value):
		return m.mergeCollections(a.when, left, b.when, m.copyOf(b.value, left.isDict))
	case isRight && isUnknown(a.value):
		return m.mergeCollections(a.when, m.copyOf(a.value, right.isDict), b.when, right)
	}
	for _, pair := range [][2]Value{{a.value, b.value}, {b.value, a.value}} {
		switch present := unwrap(pair[0]).(type) {
		case *Object, *Collection, *Function, *python.Class, python.External:
			if pair[1] == (python.None{}) || unwrap(pair[1]) == present {
				return optional{present}
			}
		}
	}
	return m.Unknown()
}

// areResults recognises two tuples that hold a function's results, as in "return tools, errors", and are no lists.
func areResults(a, b *Collection) bool {
	isCollection := func(item Item) bool { _, ok := item.Value.(*Collection); return ok }
	isUnsure := func(item Item) bool { return len(item.When) > 0 }
	items := slices.Concat(a.items, b.items)
	return a.isTuple && b.isTuple && a.Open == nil && b.Open == nil && len(a.items) == len(b.items) &&
		slices.ContainsFunc(items, isCollection) && !slices.ContainsFunc(items, isUnsure)
}

func (m *Machine) mergeCollections(whenA When, a *Collection, whenB When, b *Collection) *Collection {
	merged := m.collect(a.isDict)
	merged.Written, merged.Open = a.Written, cmp.Or(a.Open, b.Open, whenA.loop(), whenB.loop())
	m.steps += len(a.items) + len(b.items)
	others := slices.Clone(b.items)
	for _, item := range a.items {
		i := slices.IndexFunc(others, func(other Item) bool {
			return cmp.Or(other.Key, other.Value) == cmp.Or(item.Key, item.Value)
		})
		switch {
		case i < 0:
			item.When = whenA.and(item.When...)
		case !slices.Equal(item.When, others[i].When):
			item.When = whenA.and(item.When...).Or(whenB.and(others[i].When...))
		}
		if i >= 0 {
			item.Value = m.mergeParts(assignment{whenA, item.Value}, assignment{whenB, others[i].Value})
			others = slices.Delete(others, i, i+1)
		}
		merged.items = append(merged.items, item)
	}
	for _, item := range others {
		item.When = whenB.and(item.When...)
		merged.items = append(merged.items, item)
	}
	return merged
}

// mergeParts is merge for the items of collections, which may hold themselves.
func (m *Machine) mergeParts(a, b assignment) Value {
	if a.value != b.value && (m.merging > maxDepth || m.stopped()) {
		return m.Unknown()
	}
	m.merging++
	defer func() { m.merging-- }()
	return m.merge(a, b)
}
