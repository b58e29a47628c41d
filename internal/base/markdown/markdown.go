// Package markdown keeps users' text from being read as markup.
package markdown

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/console"
	"toolkit/internal/base/words"
)

// Text puts a text on one line, and escapes what Markdown would read as markup.
func Text(text string) string {
	runes := []rune(console.Escape(words.OneLine(text)))
	isInWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	leadingDigits := slices.IndexFunc(runes, func(r rune) bool { return r < '0' || r > '9' })
	var out strings.Builder
	for i, r := range runes {
		isEmphasis := r == '_' && (!isInWord(i-1) || !isInWord(i+1))
		isBullet := i == 0 && strings.ContainsRune("-+", r)
		endsListNumber := i > 0 && i == leadingDigits && strings.ContainsRune(".)", r) && !isInWord(i+1)
		if strings.ContainsRune("\\`*[]<>#|~&", r) || isEmphasis || isBullet || endsListNumber {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
