package secrets

import (
	"net/url"
	"strings"
)

// replacer is one use of a list of swaps.
type replacer struct {
	*index
	swaps Swaps
	// hides puts Hidden in place of every mock value.
	hides bool
	// first is the lowest place in the list of a swap that was used.
	first int
	// field is the name of the JSON member whose value is being swapped. With isKey the text is such a name.
	field   string
	isKey   bool
	decoded []byte
}

func (s Swaps) replacer() *replacer { return &replacer{index: s.index(), swaps: s, first: len(s)} }

// beforeValues marks the bytes that a short secret of config may follow.
var beforeValues = [256]bool{'\n': true, '"': true, '\'': true, '=': true, ' ': true}

func (r *replacer) text(text string) string {
	text = r.pass(r.encoded, r.inBase64(r.pass(r.long, text, nil)), nil)
	if r.hasWords {
		return r.pass(r.short, text, nil)
	}
	return r.pass(r.short, text, &beforeValues)
}

// pass replaces the needles of one table.
func (r *replacer) pass(t *table, text string, after *[256]bool) string {
	if t == nil || len(text) < t.shortest {
		return text
	}
	s := search{table: t, text: text, owner: r}
	var out strings.Builder
	copied := 0
	for s.next(copied, after) {
		if copied == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[copied:s.best.start])
		out.WriteString(r.mockFor(s.best.needle, text[s.best.start:s.best.end]))
		copied = s.best.end
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// use notes that a swap was found, and returns its mock value.
func (r *replacer) use(swap int) string {
	r.first = min(r.first, swap)
	if r.hides {
		return Hidden
	}
	return r.swaps[swap].Mock
}

// mockFor returns the mock value, written in the way that the real one was found.
func (r *replacer) mockFor(n *needle, found string) string {
	real, mock := r.swaps[n.swap].Real, r.use(n.swap)
	switch {
	case mock == Hidden || found == real:
		return mock
	case n.encoding >= base64Standard:
		// What follows must keep its offset, or it would no longer decode.
		return n.encoding.encode(mock + "  "[:(len(real)%3-len(mock)%3+3)%3])
	case n.encoding != unencoded && found == n.text:
		return n.encoding.encode(mock)
	case IsShort(real) && r.swaps[n.swap].reach == configured:
		return mock
	case strings.Count(found, "%") > strings.Count(real, "%"):
		return url.QueryEscape(mock)
	case strings.Contains(found, `\/`):
		return strings.ReplaceAll(mock, "/", `\/`)
	}
	return mock
}
