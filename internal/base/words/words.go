// Package words splits names and phrases, and finds the one that a typo meant.
package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Split gives the lower-case words of a phrase, or of a snake_case, kebab-case or camelCase name.
func Split(text string) []string {
	found := make([]string, 0, len(text)/5+1)
	start := -1 // Where the current word starts, or -1 between words.
	previous := ' '
	for i, r := range text {
		inWord := r >= 'a' && r <= 'z' || unicode.IsLetter(r) || unicode.IsDigit(r) ||
			r > unicode.MaxASCII && unicode.IsMark(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && startsWord(previous, text[i+utf8.RuneLen(r):])) {
			found = append(found, strings.ToLower(text[start:i]))
			start = -1
		}
		previous = r
		if inWord && start < 0 {
			start = i
		}
	}
	if start >= 0 {
		found = append(found, strings.ToLower(text[start:]))
	}
	return found
}

// startsWord reports whether a capital starts a word, as U does in getURL and S in HTTPServer, but not L in URLs.
func startsWord(previous rune, after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	second, _ := utf8.DecodeRuneInString(after[size:])
	return unicode.IsLower(previous) || unicode.IsUpper(previous) && unicode.IsLower(next) && unicode.IsLower(second)
}

// OneLine replaces each run of white space with one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// ContainsAny reports whether a text contains any of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Nearest returns the candidate that is within a typo of the text, or "".
func Nearest(text string, candidates []string) (nearest string) {
	limit := 2 + len(text)/6
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(candidate))
		if distance <= limit && distance < len(text) {
			nearest = candidate
			limit = distance - 1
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

// FileName makes the stem of a file's name out of a tool's name.
func FileName(name string) string {
	return fmt.Sprintf("%.60s", cmp.Or(strings.Join(Split(name), "_"), "tool"))
}
