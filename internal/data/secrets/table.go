package secrets

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// needle is one text to look for.
type needle struct {
	text string
	// swap is the place in the list of the swap that it stands for.
	swap     int
	encoding encoding
}

// table finds many needles at once, with any of their characters escaped. Being sorted, the needles serve as a trie:
// those with a common start are a range. A filter of their first bytes rules out most places in a text at one look.
type table struct {
	needles []needle
	// byFirst gives the range of the needles that start with each byte.
	byFirst [257]int32
	// prefixes is a Bloom filter of each needle's starts, up to the length of window.
	prefixes []uint64
	shift    uint
	window   int
	shortest int
	// special marks the bytes that may stand for something other than themselves.
	special [256]bool
	// wraps lets a needle be broken over lines.
	wraps bool
}

// newTable returns nil if there are no needles.
func newTable(needles []needle, wraps bool) *table {
	if len(needles) == 0 {
		return nil
	}
	slices.SortFunc(needles, func(a, b needle) int { return cmp.Or(strings.Compare(a.text, b.text), a.swap-b.swap) })
	t := &table{needles: needles, wraps: wraps, shortest: len(needles[0].text)}
	t.special = [256]bool{'%': true, '\\': true, '&': true, '\n': wraps, '\r': wraps}
	size := min(bits.Len(uint(len(needles)))+9, 26)
	t.prefixes, t.shift = make([]uint64, 1<<size/64), uint(64-size)
	for _, n := range needles {
		t.byFirst[int(n.text[0])+1]++
		t.shortest = min(t.shortest, len(n.text))
		t.special['+'] = t.special['+'] || strings.Contains(n.text, " ")
		for length := 1; length <= min(len(n.text), 8); length++ {
			word, bit := t.slot(firstBytes(n.text), length)
			t.prefixes[word] |= bit
		}
	}
	t.window = min(t.shortest, 8)
	for c := range 256 {
		t.byFirst[c+1] += t.byFirst[c]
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

func (t *table) slot(packed uint64, length int) (word, bit uint64) {
	packed <<= uint(64-8*length) & 63
	hash := (packed ^ packed>>32) * 0x9e3779b97f4a7c15 >> (t.shift & 63)
	return hash / 64, 1 << (hash % 64)
}

// match is a needle that was found at text[start:end].
type match struct {
	needle     *needle
	start, end int
}

// search is one pass of a table over a text.
type search struct {
	*table
	text  string
	owner *replacer
	// best is the longest match at the place that is being tried.
	best match
	// plainUntil is where the next special byte is.
	plainUntil int
}

// next finds the first match that starts at or after a place. Only the bytes marked in after, if any, may precede it.
func (s *search) next(from int, after *[256]bool) bool {
	t, text := s.table, s.text
	for i := from; i+t.shortest <= len(text); i++ {
		if after != nil && i > 0 && !after[text[i-1]] {
			continue
		}
		if s.plainUntil <= i {
			end := i
			for end < len(text) && !t.special[text[end]] {
				end++
			}
			s.plainUntil = end
		}
		if plain := min(s.plainUntil-i, t.window); plain > 0 {
			if word, bit := t.slot(firstBytes(text[i:]), plain); t.prefixes[word]&bit == 0 {
				continue
			}
		}
		s.best = match{start: i}
		s.walk(i, span{0, len(t.needles), 0})
		if s.best.needle != nil {
			return true
		}
		if text[i] == '\\' {
			i += backslashesAt(text[i:]) - 1 // A later start in the run would read the same.
		}
	}
	return false
}

// span is the range of the needles whose first depth bytes have been matched.
type span struct{ low, high, depth int }

// narrow keeps the needles whose next byte is c. None in the span may have ended.
func (t *table) narrow(in span, c byte) span {
	if in.depth == 0 {
		return span{int(t.byFirst[c]), int(t.byFirst[int(c)+1]), 1}
	}
	firstAbove := func(low, limit int) int {
		for high := in.high; low < high; {
			middle := (low + high) / 2
			if text := t.needles[middle].text; len(text) > in.depth && int(text[in.depth]) > limit {
				high = middle
			} else {
				low = middle + 1
			}
		}
		return low
	}
	low := firstAbove(in.low, int(c)-1)
	if low == in.high || t.needles[low].text[in.depth] != c {
		return span{}
	}
	return span{low, firstAbove(low+1, int(c)), in.depth + 1}
}

// walk follows the text from a place through the needles, by each way in which it can be read.
func (s *search) walk(at int, in span) {
	for in.low < in.high {
		for ; in.low < in.high && len(s.needles[in.low].text) == in.depth; in.low++ {
			s.offer(&s.needles[in.low], at)
		}
		if at == len(s.text) || in.low == in.high {
			return
		}
		c, size := s.text[at], 1
		if s.special[c] {
			if c == '\\' {
				size = backslashesAt(s.text[at:])
			}
			s.walkEscape(at, size, in)
		}
		at, in = at+size, s.narrow(in, c)
	}
}

// walkEscape follows the readings of a special byte other than as itself. Run is the number of backslashes, or 1.
func (s *search) walkEscape(at, run int, in span) {
	rest := s.text[at+run-1:]
	r, size := escapeAt(rest)
	if rest[0] == '\n' || rest[0] == '\r' {
		r, size = '\n', 1
	}
	if size == 0 {
		return
	}
	end := at + run - 1 + size
	switch {
	case s.wraps && in.depth > 0 && (r == '\n' || r == '\r'):
		s.walkLineBreak(end, in)
	case rest[0] == '%':
		s.walk(end, s.narrow(in, byte(r)))
		if r == '+' {
			s.walk(end, s.narrow(in, ' '))
		}
		// A URL within a URL is encoded twice.
		if inner, isHex := hexAt(s.text[end:], 2); r == '%' && isHex {
			s.walk(end+2, s.narrow(in, byte(inner)))
		}
	default:
		var encoded [utf8.UTFMax]byte
		next := in
		for _, c := range utf8.AppendRune(encoded[:0], r) {
			if next = s.narrow(next, c); next.low == next.high {
				break
			}
		}
		s.walk(end, next)
		// Python writes the bytes of UTF-8 in this way.
		if r >= utf8.RuneSelf && strings.HasPrefix(rest, `\x`) {
			s.walk(end, s.narrow(in, byte(r)))
		}
		// The run may be a backslash of the needle, and then the start of the next character's escape.
		if run > 1 && r != rune(rest[1]) {
			s.walk(at+run-1, s.narrow(in, '\\'))
		}
	}
}

// walkLineBreak goes on after the end of a line and the next one's indent.
func (s *search) walkLineBreak(at int, in span) {
	const longest = 64
	rest := s.text[at:min(at+longest, len(s.text))]
	for {
		rest = strings.TrimLeft(rest, " \t\r\n")
		r, size := escapeAt(rest)
		if size == 0 || r != '\n' && r != '\r' {
			break
		}
		rest = rest[size:]
	}
	if rest != "" {
		s.walk(min(at+longest, len(s.text))-len(rest), in)
	}
}

// offer keeps a needle that ends at a place, if it is the longest so far and belongs there.
func (s *search) offer(n *needle, end int) {
	// The last of an odd run of backslashes escapes what follows.
	if run := end - len(strings.TrimRight(s.text[:end], `\`)); run > 1 && run%2 == 1 && !strings.HasSuffix(
		s.text[s.best.start:end], s.owner.swaps[n.swap].Real) {
		end--
	}
	found := match{n, s.best.start, end}
	isBetter := s.best.needle == nil || end > s.best.end || end == s.best.end && n.swap < s.best.needle.swap
	if isBetter && s.owner.accepts(s.text, found) {
		s.best = found
	}
}
