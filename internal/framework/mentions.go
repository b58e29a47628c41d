package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
)

// Mentions reports whether any module has one of the words.
func (s *Source) Mentions(words ...string) bool {
	return slices.ContainsFunc(s.Modules, func(module *python.Module) bool {
		return slices.ContainsFunc(words, func(word string) bool { return mentions(module.File.Text, word) })
	})
}

// commonBytes are those of Python source, the commonest first.
const commonBytes = " etsrnaoil_cdpum.fgh"

// mentions looks for the word's rarest byte. strings.Contains looks for the first, and stops far more often.
func mentions(text, word string) bool {
	if word == "" {
		return true
	}
	rarest := rarestByte(word)
	for start := 0; start+len(word) <= len(text); start++ {
		skipped := strings.IndexByte(text[start+rarest:], word[rarest])
		if skipped < 0 {
			break
		}
		if start += skipped; strings.HasPrefix(text[start:], word) {
			return true
		}
	}
	return false
}

func rarestByte(word string) (position int) {
	highest := 0
	for i := range len(word) {
		rank := strings.IndexByte(commonBytes, word[i])
		if rank < 0 {
			return i
		}
		if rank > highest {
			position, highest = i, rank
		}
	}
	return position
}
