package syntax

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"toolkit/internal/base/words"
)

// Mentions reports whether the file's text has one of the words, even in a comment or inside a longer word.
func (f *File) Mentions(sought ...string) bool {
	return slices.ContainsFunc(sought, func(word string) bool {
		for range f.Offsets(word) {
			return true
		}
		return word == ""
	})
}

// Offsets gives the places of a word in the file's text, and none for "".
func (f *File) Offsets(word string) iter.Seq[int] {
	text := f.Text
	if !f.grams.mayHave(word) {
		text = ""
	}
	return words.Offsets(text, word)
}

// WordOffsets is Offsets without the places where the word is part of a longer one.
func (f *File) WordOffsets(word string) (offsets []int) {
	joinsAt := func(i int) bool { return i > 0 && i < len(f.Text) && isNameByte(f.Text[i-1]) && isNameByte(f.Text[i]) }
	for at := range f.Offsets(word) {
		if !joinsAt(at) && !joinsAt(at+len(word)) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) }

// gramFilter is a Bloom filter of the runs of four bytes that start at a text's even offsets. Readers look for many
// words in every file, and it rules out most files without a look at their text. A nil one rules out nothing.
type gramFilter []uint64

const gramLength, gramStep = 4, 2

func newGramFilter(text string) gramFilter {
	// One or two bits for each byte are enough, since source code repeats itself.
	filter := make(gramFilter, 1<<bits.Len(uint(len(text)/64)))
	for i := 0; i+gramLength <= len(text); i += gramStep {
		word, bit := filter.place(text[i : i+gramLength])
		*word |= bit
	}
	return filter
}

// mayHave tries a word as if it started at an even offset, and at an odd one.
func (g gramFilter) mayHave(word string) bool {
	return g == nil || g.hasGrams(word, 0) || g.hasGrams(word, 1)
}

func (g gramFilter) hasGrams(text string, start int) bool {
	for i := start; i+gramLength <= len(text); i += gramStep {
		if word, bit := g.place(text[i : i+gramLength]); *word&bit == 0 {
			return false
		}
	}
	return true
}

// place gives the bit for a run of bytes, by Fibonacci hashing.
func (g gramFilter) place(gram string) (word *uint64, bit uint64) {
	hash := uint64(binary.LittleEndian.Uint32([]byte(gram))) * 0x9E3779B97F4A7C15
	return &g[int(hash>>32)&(len(g)-1)], 1 << (hash >> 58)
}
