package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// Swap is a real value, and what stands for it in mock mode.
type Swap struct {
	Key, Real, Mock string
	// Plain marks a value that is no secret.
	Plain bool
	// Absent marks one whose stand-in no tool is given in mock mode.
	Absent bool

	// whole finds a short secret where it is a whole value.
	whole *regexp.Regexp
}

// Swaps puts mock values in place of real ones. Make it with With.
type Swaps []Swap

// IsCommon reports whether a value that is no secret could be any word or number, and so is swapped only by Value.
func (s Swap) IsCommon() bool {
	return s.Plain && (IsShort(s.Real) || !strings.ContainsAny(s.Real, "0123456789./_@"))
}

// With adds swaps. Of two for one value, the earlier counts.
func (s Swaps) With(more ...Swap) Swaps {
	s = slices.Clone(s)
	for _, swap := range more {
		swap.Real = strings.TrimSpace(swap.Real)
		if swap.Real != "" && !slices.ContainsFunc(s, func(other Swap) bool { return other.Real == swap.Real }) {
			if IsShort(swap.Real) && !swap.Plain {
				swap.whole = wholeValue(swap.Real)
			}
			s = append(s, swap)
		}
	}
	// One value may be the start of another.
	slices.SortStableFunc(s, func(a, b Swap) int { return len(b.Real) - len(a.Real) })
	return s
}

// Value swaps within one whole value, such as a query parameter.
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
	text = s.inBase64(s.spelledOut(text))
	for _, swap := range s {
		if swap.whole != nil {
			text = swap.whole.ReplaceAllString(text, "${1}${3}"+strings.ReplaceAll(swap.Mock, "$", "$$")+"${2}${4}")
		}
	}
	return text
}

// Found names a key whose real value is in a text, or is "".
func (s Swaps) Found(text string) string {
	for _, swap := range s {
		swap.Mock = Hidden
		if (Swaps{swap}).Text(text) != text {
			return swap.Key
		}
	}
	return ""
}

func (s Swaps) spelledOut(text string) string {
	var opens [256]bool
	for _, swap := range s {
		opens[swap.Real[0]] = true
	}
	opens['%'], opens['\\'], opens['&'] = true, true, true
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		for j := 0; opens[text[i]] && j < len(s); j++ {
			isWithinName := s[j].Plain && i > 0 && (continuesName(text[i-1:i]) || text[i-1] == '.') &&
				!strings.Contains(s[j].Real, "://")
			if size := s[j].lengthAt(text[i:]); size > 0 && !isWithinName {
				out.WriteString(text[copied:i] + s[j].spelledLike(text[i:i+size]))
				copied, i = i+size, i+size-1
				break
			}
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
