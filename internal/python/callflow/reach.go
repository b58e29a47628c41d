package callflow

import "toolkit/internal/python"

// attribute is a name used after a dot. Like a unit it carries the number of a search, which saves each search its own
// sets.
type attribute struct {
	namedIn int
	// waiting holds the methods of this name that search waitingIn met before any code named them.
	waiting   []*unit
	waitingIn int
}

// reachable lists the reads of the units and of all that they use, nearest first.
func (f *Finder) reachable(entry string, start []*unit) (reads []Read) {
	f.searches++
	search := f.searches
	f.attribute(entry).namedIn, f.attribute("model_post_init").namedIn = search, search
	queue := append(f.queue[:0], start...)
	for i := 0; i < len(queue); i++ {
		u := queue[i]
		if u.reachedIn == search {
			continue
		}
		// A method counts only once some reached code names it.
		if u.method != nil && u.method.namedIn != search && !u.isValidator() {
			u.method.hold(u, search)
			continue
		}
		f.scanned(u).reachedIn = search
		reads, queue = append(reads, u.reads...), append(queue, u.uses...)
		for _, name := range u.attributes {
			if name.namedIn != search && name.waitingIn == search {
				queue = append(queue, name.waiting...)
			}
			name.namedIn = search
		}
	}
	f.queue = queue
	return reads
}

func (a *attribute) hold(method *unit, search int) {
	if a.waitingIn != search {
		a.waiting, a.waitingIn = a.waiting[:0], search
	}
	a.waiting = append(a.waiting, method)
}

// isValidator recognises the methods that pydantic calls as it constructs an object.
func (u *unit) isValidator() bool {
	if !u.isDecorated {
		return false
	}
	method := u.value.(*python.Function)
	return method.Decorated("pydantic.model_validator") || method.Decorated("pydantic.root_validator")
}
