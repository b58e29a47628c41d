package secrets

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// index finds the real values of one list of swaps, at a cost that does not grow with their number.
type index struct {
	// list is the one for which the index was last used.
	list Swaps
	// exact gives the place in the list of each real value.
	exact map[string]int
	// short holds the values that need a delimiter, and long the others, also in base64, hex and UTF-16.
	long, short *table
	// hasWords is set if a short value may start at any word.
	hasWords bool
	// hasNested is set if a learnt value has early on a character that may be escaped, and startsEscaped if first.
	hasNested, startsEscaped bool
	// built is a copy of the list, to which others are compared.
	built Swaps
	last  atomic.Pointer[remembered]
}

// indexCache keeps the indexes of the last few lists that were made from one.
type indexCache struct {
	mutex  sync.Mutex
	recent []*index
}

func (s Swaps) index() *index {
	cache := s[0].indexes
	if cache == nil {
		return newIndex(s)
	}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	for _, known := range cache.recent {
		if len(known.built) != len(s) {
			continue
		}
		// The usual case, the very same slice, must not cost a comparison for each swap.
		isSameSlice := &known.list[0] == &s[0] && known.built[len(s)-1] == s[len(s)-1]
		if isSameSlice || slices.Equal(known.built, s) {
			known.list = s
			return known
		}
	}
	const kept = 6
	cache.recent = slices.Insert(cache.recent[:min(len(cache.recent), kept-1)], 0, newIndex(s))
	return cache.recent[0]
}

func newIndex(s Swaps) *index {
	x := &index{list: s, built: slices.Clone(s), exact: make(map[string]int, len(s))}
	var long, short []needle
	for i, swap := range s {
		if _, isKnown := x.exact[swap.Real]; !isKnown {
			x.exact[swap.Real] = i
		}
		if swap.Real == "" || swap.IsCommon() {
			continue
		}
		plain := lengthWhile(swap.Real, isNameByte)
		if swap.reach != configured && plain < min(len(swap.Real), nestedFrom) {
			x.hasNested, x.startsEscaped = true, x.startsEscaped || plain == 0
		}
		spellings := []needle{{text: swap.Real, swap: i}}
		if strings.Contains(swap.Real, `\\`) {
			spellings = append(spellings, needle{text: singleBackslashes(swap.Real), swap: i})
		}
		if IsShort(swap.Real) {
			short = append(short, spellings...)
			x.hasWords = x.hasWords || swap.reach != configured
			continue
		}
		long = append(long, spellings...)
		if !swap.Plain && (swap.reach == configured || swap.reach == anywhere) {
			long = appendEncoded(long, swap.Real, i)
		}
	}
	x.long, x.short = newTable(long), newTable(short)
	return x
}

// singleBackslashes shortens each run of backslashes to one, since a table takes a run of any length for one.
func singleBackslashes(text string) string {
	return string(slices.CompactFunc([]byte(text), func(a, b byte) bool { return a == '\\' && b == '\\' }))
}
