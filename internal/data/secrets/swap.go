package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// Swap pairs the real value of a config key with the mock value that replaces it.
type Swap struct {
	Key, Real, Mock string
	// Plain marks a value that is no secret, such as a base URL.
	Plain bool
	// Absent marks a key that tools are not given in mock mode.
	Absent bool

	// wholeValue is set for a short secret, which is replaced only where this matches.
	wholeValue *regexp.Regexp
}

// Swaps replaces real values with mock ones. Build it with With, which keeps the longest value first.
type Swaps []Swap

// IsCommon reports whether a plain value could be any word or number. Text leaves it alone; only Value swaps it.
func (s Swap) IsCommon() bool {
	return s.Plain && (IsShort(s.Real) || !strings.ContainsAny(s.Real, "0123456789./_@"))
}

// With returns a copy with more swaps. If two have the same real value, the earlier one is kept.
func (s Swaps) With(more ...Swap) Swaps {
	s = slices.Clone(s)
	for _, swap := range more {
		swap.Real = strings.TrimSpace(swap.Real)
		if swap.Real != "" && !slices.ContainsFunc(s, func(other Swap) bool { return other.Real == swap.Real }) {
			if IsShort(swap.Real) && !swap.Plain {
				swap.wholeValue = wholeValuePattern(swap.Real)
			}
			s = append(s, swap)
		}
	}
	// One value may be the start of another.
	slices.SortStableFunc(s, func(a, b Swap) int { return len(b.Real) - len(a.Real) })
	return s
}

// Value is Text for one whole value, such as a query parameter.
func (s Swaps) Value(value string) string {
	for _, swap := range s {
		if value == swap.Real {
			return swap.Mock
		}
	}
	return s.Text(value)
}

// Text swaps the values as they are, percent-encoded, escaped for JSON, Python or HTML, or within base64.
func (s Swaps) Text(text string) string {
	if len(s) == 0 || text == "" {
		return text
	}
	text = s.inBase64(s.inText(text))
	for _, swap := range s {
		if swap.wholeValue != nil {
			text = swap.wholeValue.ReplaceAllString(text, "${1}${3}"+strings.ReplaceAll(swap.Mock, "$", "$$")+"${2}${4}")
		}
	}
	return text
}

// Found returns the key of a real value that occurs in a text, or "".
func (s Swaps) Found(text string) string {
	for _, swap := range s {
		swap.Mock = Hidden
		if (Swaps{swap}).Text(text) != text {
			return swap.Key
		}
	}
	return ""
}

// inText swaps each real value that is not short, whether its characters are plain or escaped.
func (s Swaps) inText(text string) string {
	canStart := [256]bool{'%': true, '\\': true, '&': true}
	for _, swap := range s {
		canStart[swap.Real[0]] = true
	}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		for j := 0; canStart[text[i]] && j < len(s); j++ {
			// The plain value api.test is not the end of my-api.test.
			isWithinName := s[j].Plain && i > 0 && (continuesName(text[i-1:i]) || text[i-1] == '.') &&
				!strings.Contains(s[j].Real, "://")
			if size := s[j].matchLength(text[i:]); size > 0 && !isWithinName {
				out.WriteString(text[copied:i] + s[j].mockEncodedLike(text[i:i+size]))
				copied = i + size
				i = copied - 1
				break
			}
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
