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
	field string
	isKey bool
	// The first pass only notes that it has seen an encoded needle, since inBase64 does better where it applies.
	hasEncoded, takesEncoded bool
	decoded                  []byte
}

func (s Swaps) replacer() *replacer { return &replacer{index: s.index(), swaps: s, first: len(s)} }

// remembered is a large text, and what it became.
type remembered struct{ text, swapped string }

func (r *replacer) text(text string) string {
	// A call's result is masked several times: as the output, as its text and as what a model sees.
	const large = 64 << 10
	if len(text) < large || r.hides || r.isKey || r.field != "" {
		return r.inEverySpelling(text)
	}
	last := r.last.Load()
	if last == nil || last.text != text {
		last = &remembered{text, r.inEverySpelling(text)}
		r.last.Store(last)
	}
	return last.swapped
}

func (r *replacer) inEverySpelling(text string) string {
	r.hasEncoded = false
	text = r.inBase64(r.pass(r.long, text))
	if r.hasEncoded {
		r.takesEncoded = true
		text = r.pass(r.long, text)
		r.takesEncoded = false
	}
	return r.pass(r.short, text)
}

// pass replaces the needles of one table.
func (r *replacer) pass(t *table, text string) string {
	if t == nil || len(text) < t.shortest {
		return text
	}
	s := search{table: t, text: text, owner: r}
	var out strings.Builder
	copied := 0
	needsDelimiter := t == r.short && !r.hasWords
	for needsDelimiter && s.nextValue(copied) || !needsDelimiter && s.next(copied) {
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
