package secrets

import (
	"strings"
	"unicode/utf8"
)

// match is a needle that was found at text[start:end].
type match struct {
	needle     *needle
	start, end int
}

// search is one pass over a text for the needles of a table, any of whose characters may be escaped.
type search struct {
	*table
	text  string
	owner *replacer
	// best is the longest match at the place that is being tried.
	best match
	// plainUntil is where the next special byte is.
	plainUntil int
	visited    map[visit]bool
}

// next finds the first match that starts at or after a place.
func (s *search) next(from int) bool {
	t, text := s.table, s.text
	for i := from; i+t.shortest <= len(text); i++ {
		if s.plainUntil <= i {
			s.plainUntil = i + t.plainLength(text[i:])
		}
		if s.plainUntil-i > 8 {
			i += t.unlikelyLength(text[i:s.plainUntil])
		}
		if plain := min(s.plainUntil-i, t.window); plain > 0 && !t.prefixes.mayHave(lowBytes(firstBytes(text[i:]), plain)) {
			continue
		}
		if (s.owner.hasNested || t.mayStart(text[i:])) && s.matchAt(i) {
			return true
		}
		if text[i] == '\\' {
			i += backslashesAt(text[i:]) - 1 // A later start in the run would read the same.
		}
	}
	return false
}

// nextValue is next for the short secrets of config, which are found only after a delimiter.
func (s *search) nextValue(from int) bool {
	for i := from; i+s.shortest <= len(s.text); i++ {
		if (i == 0 || beforeValues[s.text[i-1]]) && opensValue(s.text[:i]) && s.matchAt(i) {
			return true
		}
	}
	return false
}

var beforeValues = [256]bool{'\n': true, '"': true, '\'': true, '=': true, ' ': true}

func (t *table) plainLength(text string) int {
	for i := range len(text) {
		if t.special[text[i]] {
			return i
		}
	}
	return len(text)
}

// unlikelyLength measures a start of a text without special bytes in which no needle begins.
func (t *table) unlikelyLength(text string) (length int) {
	windows, stride, mask := t.windows, t.stride, lowBytes(^uint64(0), t.window)
	for length+stride+8 <= len(text) && !windows.mayHave(firstBytes(text[length+stride-1:])&mask) {
		length += stride
	}
	return length
}

// mayStart tries the first characters of a text in a plain loop, which is far quicker than walk where escapes abound.
// It says yes as soon as there are two ways to read on.
func (t *table) mayStart(text string) bool {
	var start uint64
	for depth, at := 0, 0; depth < min(t.window, nestedFrom) && at < len(text); depth++ {
		c := text[at]
		if t.special[c] {
			if c < ' ' || t.prefixes.mayHave(start|uint64(c)<<(8*depth&63)) {
				return true
			}
			at += max(backslashesAt(text[at:]), 1) - 1
			r, size := escapeAt(text[at:])
			if size == 0 {
				return false
			}
			if r >= utf8.RuneSelf || r == '%' || r == '+' || depth > 0 && r < ' ' {
				return true
			}
			c, at = byte(r), at+size-1
		}
		at++
		start |= uint64(c) << (8 * depth & 63)
		if !t.prefixes.mayHave(start) {
			return false
		}
	}
	return true
}

func (s *search) matchAt(start int) bool {
	s.best = match{start: start}
	s.walk(start, node{})
	return s.best.needle != nil
}

// walk follows the text from a place through the trie, by each way in which it can be read.
func (s *search) walk(at int, n node) {
	for {
		for i := n.low; i < n.high && len(s.needles[i].text) == int(n.depth); i++ {
			if !n.isWrapped || s.needles[i].encoding != unencoded {
				s.offer(&s.needles[i], at)
			}
		}
		if at == len(s.text) {
			return
		}
		c, size := s.text[at], 1
		if s.special[c] {
			if c == '\\' {
				size = backslashesAt(s.text[at:])
			}
			s.walkEscape(at, size, n)
		}
		if !s.step(&n, c) {
			return
		}
		at += size
	}
}

// walkAs walks on from a place, with what came before it read as a byte.
func (s *search) walkAs(c byte, at int, n node) {
	if s.step(&n, c) {
		s.walk(at, n)
	}
}

// walkEscape follows the readings of a special byte other than as itself. Run is the number of backslashes, or 1.
func (s *search) walkEscape(at, run int, n node) {
	rest := s.text[at+run-1:]
	if rest[0] == '\n' || rest[0] == '\r' {
		s.walkLineBreak(at+1, n)
		return
	}
	r, size := escapeAt(rest)
	// This is slow, so for config it waits until a match is likely. What a gate learnt at some depth must be found there.
	if n.depth >= nestedFrom || s.owner.hasNested && (n.depth > 0 || s.owner.startsEscaped) {
		if r == '%' || r == '&' || r == '\\' || run > 1 || size == 0 && startsWithAny(rest[1:], `%&\`) {
			s.walkNested(at, n)
		}
	}
	if size == 0 {
		return
	}
	end := at + run - 1 + size
	// A percent escape is a byte, and so is one of Python's in a bytes literal.
	if r < utf8.RuneSelf || rest[0] == '%' || strings.HasPrefix(rest, `\x`) {
		s.walkAs(byte(r), end, n)
	}
	switch {
	case r == '\n' || r == '\r':
		s.walkLineBreak(end, n)
	case r == '+' && rest[0] == '%':
		s.walkAs(' ', end, n)
	case r == '%' && rest[0] == '%':
		// A URL within a URL is encoded twice.
		if inner, isHex := hexAt(s.text[end:], 2); isHex {
			s.walkAs(byte(inner), end+2, n)
		}
	case r >= utf8.RuneSelf && rest[0] != '%':
		s.walkAsRune(r, end, n)
	}
	// The run may be a backslash of the needle, and then the start of the next character's escape.
	if run > 1 && r != rune(rest[1]) {
		s.walkAs('\\', at+run-1, n)
	}
}

func (s *search) walkAsRune(r rune, at int, n node) {
	var encoded [utf8.UTFMax]byte
	for _, c := range utf8.AppendRune(encoded[:0], r) {
		if !s.step(&n, c) {
			return
		}
	}
	s.walk(at, n)
}

// walkLineBreak goes on after the end of a line and the next one's indent, as base64 and hex are often wrapped.
func (s *search) walkLineBreak(at int, n node) {
	if n.depth == 0 || !s.special['\n'] {
		return
	}
	const longest = 64
	for limit := min(at+longest, len(s.text)); at < limit; {
		if r, size := escapeAt(s.text[at:]); size > 0 && (r == '\n' || r == '\r') {
			at += size
		} else if isSpace(s.text[at]) {
			at++
		} else {
			n.isWrapped = true
			s.walk(at, n)
			return
		}
	}
}

// offer keeps a needle that ends at a place, if it is the longest so far and belongs there.
func (s *search) offer(n *needle, end int) {
	// The last of an odd run of backslashes escapes what follows.
	found := s.text[s.best.start:end]
	run := len(found) - len(strings.TrimRight(found, `\`))
	if run > 1 && run%2 == 1 && found != s.owner.swaps[n.swap].Real {
		end--
	}
	m := match{n, s.best.start, end}
	isBetter := s.best.needle == nil || end > s.best.end || end == s.best.end && n.swap < s.best.needle.swap
	if isBetter && s.owner.accepts(s.text, m) {
		s.best = m
	}
}
