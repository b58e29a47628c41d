package lint

import (
	"path"
	"strings"

	"toolkit/internal/data/provider"
)

// IsASCIIName reports whether a text has only ASCII letters, digits and the given punctuation.
func IsASCIIName(text, punctuation string) bool {
	return provider.NameLimit{Punctuation: punctuation}.AllowsCharacters(text)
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
