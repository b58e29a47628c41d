package lint

import (
	"path"
	"strings"
	"unicode"
)

func IsASCIIName(text, punctuation string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}

// IsTemplate recognises a file that can be read only once its {{fields}} are filled in.
func IsTemplate(file, text string) bool {
	return (strings.Contains(path.Dir(file), "template") || strings.Contains(file, "{{")) && strings.Contains(text, "{{")
}

// FirstFew joins the first items of a list, for a message.
func FirstFew(items []string) string {
	const shown = 6
	if len(items) > shown {
		return strings.Join(items[:shown], ", ") + ", ..."
	}
	return strings.Join(items, ", ")
}
