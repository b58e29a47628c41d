package framework

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"toolkit/internal/base/parallel"
	"toolkit/internal/python"
)

// Mentions reports whether the text of any module has one of the words, even in a comment. It is for skipping work
// that cannot find anything; Imports and ContainsNode say what the code does.
func (s *Source) Mentions(words ...string) bool {
	if slices.Contains(words, "") {
		return len(s.Modules) > 0
	}
	return s.anyMentioning(words, func(*python.Module) bool { return true })
}

// anyMentioning reports whether a module whose text has one of the words passes a test. The test runs in parallel, so
// it may read only syntax.
func (s *Source) anyMentioning(words []string, test func(*python.Module) bool) bool {
	var found atomic.Bool
	parallel.Each(len(s.Modules), func(i int) {
		module := s.Modules[i]
		isMentioned := func(word string) bool {
			for range occurrences(module.File.Text, word) {
				return true
			}
			return false
		}
		if !found.Load() && slices.ContainsFunc(words, isMentioned) && test(module) {
			found.Store(true)
		}
	})
	return found.Load()
}

// commonBytes are those of Python source, the commonest first.
const commonBytes = " etsrnaoil_cdpum.fgh"

// occurrences gives the offsets of a word, which is not empty. It looks for the word's rarest byte;
// strings.Index looks for the first, and stops far more often.
func occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		rarest := rarestByte(word)
		for start := 0; start+len(word) <= len(text); start++ {
			skipped := strings.IndexByte(text[start+rarest:], word[rarest])
			if skipped < 0 {
				return
			}
			start += skipped
			if text[start] == word[0] && strings.HasPrefix(text[start:], word) && !yield(start) {
				return
			}
		}
	}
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
