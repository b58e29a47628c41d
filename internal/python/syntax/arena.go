package syntax

import "sync"

// arena is the allocator that successive parses share. It allocates the commonest nodes in batches, and gathers
// lists on a stack so that each is allocated once.
type arena struct {
	tokens      []token
	callEntries []CallEntry

	names      slab[Name]
	strs       slab[Str]
	attributes slab[Attribute]
	subscripts slab[Subscript]
	calls      slab[Call]
	keywords   slab[Keyword]
	params     slab[Param]
	assigns    slab[Assign]
	exprStmts  slab[ExprStmt]
	nums       slab[Num]
	singletons slab[Singleton]
	compares   slab[Compare]
	fields     slab[FormattedValue]
	ifs        slab[If]
	returns    slab[Return]
	aliases    slab[Alias]

	exprs        listBuilder[Expr]
	stmts        listBuilder[Stmt]
	keywordLists listBuilder[*Keyword]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Slabs start small, so that a small toolkit touches little memory.
const smallestSlab, largestSlab = 16, 512

// slab hands out values from a larger allocation.
type slab[T any] struct {
	free []T
	size int
}

// take gives n zero values, with no room to append into their neighbours.
func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.size = min(max(2*s.size, smallestSlab), largestSlab)
		s.free = make([]T, max(n, s.size))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) new(value T) *T {
	taken := s.take(1)
	taken[0] = value
	return &taken[0]
}

// listBuilder builds lists that nest: each starts at a mark, and is finished before the one around it grows.
type listBuilder[T any] struct {
	stack    []T
	finished slab[T]
}

func (l *listBuilder[T]) mark() int          { return len(l.stack) }
func (l *listBuilder[T]) push(item T)        { l.stack = append(l.stack, item) }
func (l *listBuilder[T]) since(mark int) []T { return l.stack[mark:] }
func (l *listBuilder[T]) drop(mark int)      { l.stack = l.stack[:mark] }

func (l *listBuilder[T]) finish(mark int) []T {
	if mark == len(l.stack) {
		return nil
	}
	list := l.finished.take(len(l.stack) - mark)
	copy(list, l.stack[mark:])
	l.drop(mark)
	return list
}
