// Package markdown keeps users' text from being read as markup.
package markdown

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/console"
)

// Text puts a text on one line, and escapes it. An underscore within a word means nothing, and stays.
func Text(text string) string {
	var out strings.Builder
	runes := []rune(console.Escape(strings.Join(strings.Fields(text), " ")))
	isInWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	digits := slices.IndexFunc(runes, func(r rune) bool { return r < '0' || r > '9' })
	startsList := func(i int, r rune) bool {
		return i == 0 && strings.ContainsRune("-+", r) ||
			i > 0 && i == digits && strings.ContainsRune(".)", r) && !isInWord(i+1)
	}
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>#|~&", r) || r == '_' && (!isInWord(i-1) || !isInWord(i+1)) || startsList(i, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
