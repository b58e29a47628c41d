package secrets

import (
	"slices"
	"strings"
)

// Swap pairs a real value, of config or one that a Gate has learnt, with the mock value that replaces it.
type Swap struct {
	Key, Real, Mock string
	// Plain marks a value that is no secret, such as a base URL.
	Plain bool
	// Absent marks a value that tools are not given in mock mode. All that a Gate learns are.
	Absent bool

	reach reach
	// fields holds the folded names under which a learnt value was seen, each between commas.
	fields string
	// indexes is shared by the swaps of one list, and so by the lists that are filtered from it.
	indexes *indexCache
}

// Swaps replaces real values with mock ones. Build it with With, which keeps the longest value first. It may be
// filtered and joined as any slice, but do not reorder it or change a swap in place.
type Swaps []Swap

// IsCommon reports whether a plain value could be any word or number. Text leaves it alone; only Value swaps it.
func (s Swap) IsCommon() bool {
	return s.Plain && (IsShort(s.Real) || !strings.ContainsAny(s.Real, "0123456789./_@"))
}

// With returns a copy with more swaps. If two have the same real value, the earlier one is kept.
func (s Swaps) With(more ...Swap) Swaps {
	all := append(make(Swaps, 0, len(s)+len(more)), s...)
	if len(more) == 1 {
		// Lists are often built a swap at a time, when one pass is cheaper than a map and a sort.
		swap, place := more[0], 0
		swap.Real = strings.TrimSpace(swap.Real)
		for i := range s {
			if s[i].Real == swap.Real {
				return all
			}
			if len(s[i].Real) >= len(swap.Real) {
				place = i + 1
			}
		}
		if swap.Real != "" {
			all = slices.Insert(all, place, swap)
		}
	} else {
		seen := make(map[string]bool, cap(all))
		for _, swap := range s {
			seen[swap.Real] = true
		}
		for _, swap := range more {
			swap.Real = strings.TrimSpace(swap.Real)
			if swap.Real != "" && !seen[swap.Real] {
				all, seen[swap.Real] = append(all, swap), true
			}
		}
		slices.SortStableFunc(all, func(a, b Swap) int { return len(b.Real) - len(a.Real) })
	}
	indexes := &indexCache{}
	for i := range all {
		all[i].indexes = indexes
	}
	return all
}

// Value is Text for one whole value, such as a query parameter.
func (s Swaps) Value(value string) string {
	if len(s) == 0 {
		return value
	}
	r := s.replacer()
	if i, isReal := r.exact[value]; isReal {
		return s[i].Mock
	}
	return r.text(value)
}

// Text swaps the values as they are, percent-encoded, escaped for JSON, Python or HTML, in hex or UTF-16, or within
// base64.
func (s Swaps) Text(text string) string {
	if len(s) == 0 || text == "" {
		return text
	}
	return s.replacer().text(text)
}

// Found returns the key of a real value that occurs in a text, or "". Of several, it is the first in the list.
func (s Swaps) Found(text string) string {
	if len(s) == 0 {
		return ""
	}
	r := s.replacer()
	r.hides = true
	r.text(text)
	if r.first == len(s) {
		return ""
	}
	return s[r.first].Key
}
