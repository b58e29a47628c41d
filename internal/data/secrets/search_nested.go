package secrets

import (
	"strings"
	"unicode/utf8"
)

// nestedFrom is how many bytes of a secret of config must match before nested escapes are tried.
const nestedFrom = 4

// visit is a step of a search that has been taken.
type visit struct {
	start, at int
	node      node
}

// walkNested follows a character whose escape is itself escaped in another way, as a quote of JSON within XML is.
func (s *search) walkNested(at int, n node) {
	// Several readings may lead here, and following each would take exponential time.
	if s.visited == nil || len(s.visited) > 1<<16 {
		s.visited = map[visit]bool{}
	}
	if here := (visit{s.best.start, at, n}); !s.visited[here] {
		s.visited[here] = true
		var ahead layer
		for ; ahead.size < len(ahead.text) && at+ahead.size < len(s.text); ahead.size++ {
			ahead.text[ahead.size], ahead.ends[ahead.size] = s.text[at+ahead.size], uint8(ahead.size+1)
		}
		s.walkLayers(at, &ahead, 1, n)
	}
}

// layer is the next few bytes of a text with some escapes undone. Ends gives where each ends in the text.
type layer struct {
	text [48]byte
	ends [48]uint8
	size int
}

func (s *search) walkLayers(at int, outer *layer, depth int, n node) {
	const deepest = 3
	for _, mark := range []byte(`%&\`) {
		inner := outer.unescaped(mark)
		if inner.size == outer.size {
			continue
		}
		if depth > 1 && inner.ends[0] != outer.ends[0] {
			next, isAlive := n, true
			for i := 0; isAlive && i < inner.size && inner.ends[i] == inner.ends[0]; i++ {
				isAlive = s.step(&next, inner.text[i])
			}
			if isAlive {
				s.walk(at+int(inner.ends[0]), next)
			}
			if inner.text[0] == '+' {
				s.walkAs(' ', at+int(inner.ends[0]), n)
			}
		}
		if depth < deepest && isIn(inner.text[0], `%&\`) {
			s.walkLayers(at, &inner, depth+1, n)
		}
	}
}

// unescaped is unescape for a layer.
func (l *layer) unescaped(mark byte) (inner layer) {
	text := string(l.text[:l.size])
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if text[i] == mark && strings.HasPrefix(text[i:], `\\`) {
			size = 2
		} else if text[i] == mark {
			if decoded, length := escapeAt(text[i:]); length > 0 {
				r, size = decoded, length
			}
		}
		width := 1
		inner.text[inner.size] = byte(r)
		if size > 1 && mark != '%' {
			width = utf8.EncodeRune(inner.text[inner.size:], r)
		}
		i += size
		for range width {
			inner.ends[inner.size] = l.ends[i-1]
			inner.size++
		}
	}
	return inner
}
