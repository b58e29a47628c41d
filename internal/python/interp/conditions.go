package interp

import "slices"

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

func (w When) and(more ...*Condition) When { return append(slices.Clip(w), more...) }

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
	// Both usually open with the conditions of the same enclosing code.
	shared := 0
	for shared < min(len(w), len(known)) && w[shared] == known[shared] {
		shared++
	}
	for _, c := range w[shared:] {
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

// loop gives the place of a loop among the conditions that runs an unknown number of times, or nil.
func (w When) loop() *Place {
	if i := slices.IndexFunc(w, func(c *Condition) bool { return c.isLoop }); i >= 0 {
		return &w[i].Place
	}
	return nil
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
