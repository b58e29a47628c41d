package words

import (
	"iter"
	"strings"
)

// commonBytes are those of Python source, the commonest first.
const commonBytes = " etsrnaoil_cdpum.fgh"

// Offsets gives the places of a word in a text, and none for "". It looks for the word's rarest byte;
// strings.Index looks for the first, and stops far more often.
func Offsets(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		rarest := rarestByte(word)
		for start := 0; word != "" && start+len(word) <= len(text); start++ {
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
