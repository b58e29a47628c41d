package secrets

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// needle is one text to look for.
type needle struct {
	text string
	// swap is the place in the list of the swap that it stands for.
	swap     int
	encoding encoding
}

// table holds many needles as a trie. Its first levels, which nearly every place in a text fails, are a Bloom filter.
// Below them, the sorted needles themselves serve: those with a common start are a range.
type table struct {
	needles []needle
	// window is the number of levels in the filter, at most 8.
	window   int
	shortest int
	// prefixes has the starts of each needle up to window, and ranges gives the needles for each of that length.
	prefixes filter
	ranges   map[uint64][2]int32
	// windows has a window at each of the first stride offsets of each needle, so that a text without escapes need
	// be tried only once in so many bytes.
	windows filter
	stride  int
	// special marks the bytes that may stand for something other than themselves.
	special [256]bool
}

// newTable returns nil if there are no needles.
func newTable(needles []needle) *table {
	if len(needles) == 0 {
		return nil
	}
	slices.SortFunc(needles, func(a, b needle) int { return cmp.Or(strings.Compare(a.text, b.text), a.swap-b.swap) })
	t := &table{
		needles: needles, shortest: len(needles[0].text), ranges: make(map[uint64][2]int32, len(needles)),
		prefixes: newFilter(4 * len(needles)), windows: newFilter(4 * len(needles)),
		special: [256]bool{'%': true, '\\': true, '&': true},
	}
	for _, n := range needles {
		t.shortest = min(t.shortest, len(n.text))
		t.special['+'] = t.special['+'] || strings.Contains(n.text, " ")
		if n.encoding != unencoded {
			t.special['\n'], t.special['\r'] = true, true
		}
	}
	t.window = min(t.shortest, 8)
	t.stride = min(t.shortest-t.window+1, 6)
	for i, n := range needles {
		for offset := range t.stride {
			t.windows.add(lowBytes(firstBytes(n.text[offset:]), t.window))
		}
		start := firstBytes(n.text[:t.window])
		if known, isKnown := t.ranges[start]; isKnown {
			t.ranges[start] = [2]int32{known[0], int32(i + 1)}
			continue
		}
		t.ranges[start] = [2]int32{int32(i), int32(i + 1)}
		for length := 1; length <= t.window; length++ {
			t.prefixes.add(lowBytes(start, length))
		}
	}
	return t
}

// firstBytes packs up to eight bytes, the first one lowest.
func firstBytes(s string) (packed uint64) {
	if len(s) >= 8 {
		return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	}
	for i := range len(s) {
		packed |= uint64(s[i]) << (8 * i)
	}
	return packed
}

func lowBytes(packed uint64, count int) uint64 {
	return packed & (^uint64(0) >> (uint(64-8*count) & 63))
}

// filter is a Bloom filter with one hash.
type filter []uint64

func newFilter(items int) filter { return make(filter, 1<<min(max(bits.Len(uint(items)), 6), 20)) }

func (f filter) slot(key uint64) (word int, bit uint64) {
	hash := key * 0x9e3779b97f4a7c15
	hash ^= hash >> 29
	return int(hash>>35) & (len(f) - 1), 1 << (hash >> 58)
}

func (f filter) add(key uint64) {
	word, bit := f.slot(key)
	f[word] |= bit
}

func (f filter) mayHave(key uint64) bool {
	word, bit := f.slot(key)
	return f[word]&bit != 0
}

// node is a place in the trie: depth bytes have been matched. Within the window they are in start, and beyond it the
// needles that begin with them are those from low to high.
type node struct {
	start     uint64
	low, high int32
	depth     int32
	// isWrapped is set once a line break has been passed over.
	isWrapped bool
}

// step moves a node on by a byte, and reports whether any needle may go that way.
func (t *table) step(n *node, c byte) bool {
	depth := int(n.depth)
	n.depth++
	if depth >= t.window {
		return t.narrow(n, depth, c)
	}
	n.start |= uint64(c) << (8 * depth & 63)
	if !t.prefixes.mayHave(n.start) {
		return false
	}
	if depth+1 < t.window {
		return true
	}
	found, isFound := t.ranges[n.start]
	n.low, n.high = found[0], found[1]
	return isFound
}

// narrow keeps the needles of a node that have a byte at a depth.
func (t *table) narrow(n *node, depth int, c byte) bool {
	firstAbove := func(low int32, limit int) int32 {
		for high := n.high; low < high; {
			middle := (low + high) / 2
			if text := t.needles[middle].text; len(text) > depth && int(text[depth]) > limit {
				high = middle
			} else {
				low = middle + 1
			}
		}
		return low
	}
	n.low = firstAbove(n.low, int(c)-1)
	if n.low == n.high || t.needles[n.low].text[depth] != c {
		return false
	}
	n.high = firstAbove(n.low+1, int(c))
	return true
}
