package callflow

import (
	"iter"
	"math/bits"
	"slices"
)

// Tools share most of the code that they reach, so a search for each would take quadratic time. A batch searches for
// many at once: each node has a bit for each call that reaches it. That loses the order, which few callers need.

// Found is what the search from one start found.
type Found struct {
	// UsesLibrary is set if it reached a package or a program that may read any variable.
	UsesLibrary bool

	finder  *Finder
	start   Start
	readers []reader
}

// reader is a node with reads, as one call has them.
type reader struct {
	node  *node
	reads []Read
}

// InCalls is InCall for each of the starts, by its position.
func (f *Finder) InCalls(starts []Start) iter.Seq2[int, *Found] {
	return func(yield func(int, *Found) bool) {
		for first := 0; first < len(starts); first += batchSize {
			for i, found := range f.searchBatch(starts[first:min(first+batchSize, len(starts))]) {
				if !yield(first+i, found) {
					return
				}
			}
		}
	}
}

// Reads lists what the call may read. The reads that needsOrder picks are nearest first; the rest are in any order.
func (found *Found) Reads(needsOrder func(Read) bool) (reads []Read) {
	pending := map[*node][]Read{}
	for _, r := range found.readers {
		if slices.ContainsFunc(r.reads, needsOrder) {
			pending[r.node] = r.reads
		} else {
			reads = append(reads, r.reads...)
		}
	}
	// The last one is the furthest, so the search need not go that far.
	if len(pending) > 1 {
		for n := range found.finder.nearestFirst(found.start) {
			reads = append(reads, pending[n]...)
			delete(pending, n)
			if len(pending) == 1 {
				break
			}
		}
	}
	for _, last := range pending {
		reads = append(reads, last...)
	}
	return reads
}

const batchSize = 256

// callSet holds positions in a batch.
type callSet [batchSize / 64]uint64

func only(i int) (s callSet) {
	s[i/64] = 1 << (i % 64)
	return s
}

func (s callSet) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

// add reports whether the set grew.
func (s *callSet) add(more callSet) bool {
	before := *s
	for i := range s {
		s[i] |= more[i]
	}
	return *s != before
}

func (s callSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// batch is one search from several starts.
type batch struct {
	*Finder
	avoidedBy map[*node]callSet
	// met and used are what has to be cleared afterwards.
	met  []*node
	used []*methodName
	// reached has the nodes of this round, each after those that it leads to. grew is set if the round added to any set.
	reached []*node
	grew    bool
}

func (f *Finder) searchBatch(starts []Start) []*Found {
	b := &batch{Finder: f, avoidedBy: map[*node]callSet{}}
	defer b.clear()
	roots, results := make([]*node, len(starts)), make([]*Found, len(starts))
	for i, start := range starts {
		root, avoided := f.rootOf(start)
		root.metBy = only(i)
		for _, n := range avoided {
			calls := b.avoidedBy[n]
			calls.add(only(i))
			b.avoidedBy[n] = calls
		}
		roots[i], results[i] = root, &Found{finder: f, start: start}
	}
	b.spread(roots)
	var useLibrary callSet
	for _, n := range b.reached {
		if n.usesLibrary {
			useLibrary.add(b.callsReaching(n))
		}
		if len(n.reads) == 0 {
			continue
		}
		for i := range b.callsReaching(n).all() {
			reads := slices.Clone(n.reads)
			f.waivePassed(reads, func(keyword *methodName) bool { return keyword.usedBy.has(i) })
			results[i].readers = append(results[i].readers, reader{n, reads})
		}
	}
	for i := range useLibrary.all() {
		results[i].UsesLibrary = true
	}
	return results
}

// spread passes the calls on until no set grows. Going in topological order, that takes few rounds.
func (b *batch) spread(roots []*node) {
	for {
		b.search++
		b.reached, b.grew = b.reached[:0], false
		for _, root := range roots {
			b.visit(root)
		}
		if !b.grew {
			return
		}
		for _, n := range slices.Backward(b.reached) {
			b.passOn(n)
		}
	}
}

func (b *batch) visit(n *node) {
	if n.visitedIn == b.search || b.callsReaching(n) == (callSet{}) {
		return
	}
	n.visitedIn = b.search
	b.passOn(b.scan(n))
	for _, used := range n.uses {
		b.visit(used)
	}
	for _, name := range n.names {
		if name.visitedIn != b.search {
			name.visitedIn = b.search
			for _, method := range name.methods {
				b.visit(method)
			}
		}
	}
	b.reached = append(b.reached, n)
}

func (b *batch) callsReaching(n *node) callSet {
	calls, avoiding := n.metBy, b.avoidedBy[n]
	for i := range calls {
		calls[i] &^= avoiding[i]
		if n.method != nil {
			calls[i] &= n.method.usedBy[i]
		}
	}
	return calls
}

// passOn gives the calls that reach a node to all that it refers to.
func (b *batch) passOn(n *node) {
	calls := b.callsReaching(n)
	for _, name := range n.names {
		if name.usedBy == (callSet{}) {
			b.used = append(b.used, name)
		}
		b.grew = name.usedBy.add(calls) || b.grew
	}
	for _, used := range n.uses {
		if used.metBy == (callSet{}) {
			b.met = append(b.met, used)
			if used.method != nil {
				used.method.methods = append(used.method.methods, used)
			}
		}
		b.grew = used.metBy.add(calls) || b.grew
	}
}

func (b *batch) clear() {
	for _, n := range b.met {
		n.metBy = callSet{}
		if n.method != nil {
			n.method.methods = nil
		}
	}
	for _, name := range b.used {
		name.usedBy = callSet{}
	}
}
