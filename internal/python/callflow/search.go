package callflow

import (
	"iter"

	"toolkit/internal/python"
)

// Start is where a search begins: a function, the class it is called on, and other code. Any may be nil.
type Start struct {
	Function *python.Function
	Owner    *python.Class
	Others   []python.Value
}

// InCall lists what a function, the class it is called on and other code may read, nearest first.
// The function and the class may be nil.
func (f *Finder) InCall(function *python.Function, owner *python.Class, others ...python.Value) (reads []Read) {
	for n := range f.nearestFirst(Start{function, owner, others}) {
		reads = append(reads, n.reads...)
	}
	f.waivePassed(reads, func(keyword *methodName) bool { return keyword.usedIn == f.search })
	return reads
}

// waivePassed takes Required from a library's reads of what the code gives it as a keyword argument.
func (f *Finder) waivePassed(reads []Read, isUsed func(keyword *methodName) bool) {
	for i, read := range reads {
		if read.Variable != nil && read.Variable.Argument != "" {
			reads[i].Required = read.Required && !isUsed(nameIn(f.keywords, read.Variable.Argument))
		}
	}
}

// rootOf gives a node that refers to all of a start, and lists the nodes that a search from there must pass over.
func (f *Finder) rootOf(start Start) (root *node, avoided []*node) {
	root = &node{isScanned: true, names: []*methodName{f.name("model_post_init")}}
	if function := start.Function; function != nil {
		root.names = append(root.names, f.name(function.Def.Name.ID), nameIn(f.toolCalls, function.Def.Name.ID))
		f.use(root, function)
		if function.Narrowing != nil {
			for _, other := range function.Narrowing.Avoids {
				avoided = append(avoided, f.nodeOf(other))
			}
		}
	}
	if start.Owner != nil {
		f.use(root, start.Owner)
	}
	f.use(root, start.Others...)
	return root, avoided
}

// nearestFirst gives the nodes that a start reaches, breadth first. Only one such search can be under way.
func (f *Finder) nearestFirst(start Start) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		f.search++
		root, avoided := f.rootOf(start)
		for _, n := range avoided {
			n.reachedIn = f.search
		}
		f.queue = append(f.queue[:0], root)
		for i := 0; i < len(f.queue); i++ {
			n := f.queue[i]
			if n.reachedIn == f.search || f.postpone(n) {
				continue
			}
			f.scan(n).reachedIn = f.search
			if !yield(n) {
				return
			}
			f.queue = append(f.queue, n.uses...)
			for _, name := range n.names {
				if name.usedIn != f.search && name.waitingIn == f.search {
					f.queue = append(f.queue, name.waiting...)
				}
				name.usedIn = f.search
			}
		}
	}
}

// postpone sets a method aside if this search has not met a use of its name, and reports whether it did so.
func (f *Finder) postpone(n *node) bool {
	name := n.method
	if name == nil || name.usedIn == f.search {
		return false
	}
	if name.waitingIn != f.search {
		name.waiting, name.waitingIn = name.waiting[:0], f.search
	}
	name.waiting = append(name.waiting, n)
	return true
}
