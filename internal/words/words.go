// Package words splits names and phrases, and finds the one that a typo meant.
package words

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Split gives the lower-case words of a phrase, or of a snake_case, kebab-case or camelCase name.
func Split(text string) []string {
	var spaced strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			endsAcronym := unicode.IsUpper(runes[i-1]) && i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
			if unicode.IsLower(runes[i-1]) || endsAcronym {
				spaced.WriteByte(' ')
			}
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Nd, unicode.M) })
}

// Nearest returns the candidate that is within a typo of the text, or "".
func Nearest(text string, candidates []string) (nearest string) {
	best := 2 + len(text)/6
	for _, candidate := range candidates {
		if distance := levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(candidate)); distance <= best && distance < len(text) {
			nearest, best = candidate, distance-1
		}
	}
	return nearest
}

// Count writes "1 tool" or "2 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
