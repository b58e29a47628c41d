package syntax

import (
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

// gramFilter is a Bloom filter of the runs of four bytes in a text. Readers look for about a hundred words in every
// file, and it rules out most files without a look at their text. A nil one rules out nothing.
type gramFilter []uint64

const gramLength = 4

func newGramFilter(text string) gramFilter {
	// One or two bits for each byte are enough, since source code repeats itself.
	filter := make(gramFilter, 1<<bits.Len(uint(len(text)/64)))
	for ; len(text) >= gramLength; text = text[1:] {
		word, bit := filter.place(text)
		*word |= bit
	}
	return filter
}

func (g gramFilter) mayHave(text string) bool {
	for ; g != nil && len(text) >= gramLength; text = text[1:] {
		if word, bit := g.place(text); *word&bit == 0 {
			return false
		}
	}
	return true
}

// place gives the bit for the first bytes of a text, by Fibonacci hashing.
func (g gramFilter) place(text string) (word *uint64, bit uint64) {
	gram := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	hash := uint64(gram) * 0x9E3779B97F4A7C15
	return &g[int(hash>>32)&(len(g)-1)], 1 << (hash >> 58)
}
