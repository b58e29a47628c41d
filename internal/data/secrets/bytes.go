package secrets

import "strings"

// The classes of bytes. Every byte of a result is looked up, and a table has no branches to mispredict.
const (
	letter = 1 << iota
	digit
	inName
	inBase64
)

var classes = func() (classes [256]uint8) {
	for c := range byte(26) {
		classes['a'+c], classes['A'+c] = letter|inName|inBase64, letter|inName|inBase64
		classes['0'+c%10] = digit | inName | inBase64
	}
	classes['_'], classes['-'], classes['.'] = inName|inBase64, inName|inBase64, inName
	classes['+'], classes['/'] = inBase64, inBase64
	return classes
}()

func isDigit(c byte) bool          { return classes[c]&digit != 0 }
func isLetter(c byte) bool         { return classes[c]&letter != 0 }
func isAlphanumeric(c byte) bool   { return classes[c]&(letter|digit) != 0 }
func inBase64Alphabet(c byte) bool { return classes[c]&inBase64 != 0 }
func isSpace(c byte) bool          { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// isNameByte reports whether a byte may be part of a field's name or of a token.
func isNameByte(c byte) bool { return classes[c]&inName != 0 }

func startsWithAny(text, set string) bool { return text != "" && isIn(text[0], set) }
func endsWithAny(text, set string) bool   { return text != "" && isIn(text[len(text)-1], set) }

// isIn is for sets so small that a loop beats strings.IndexByte.
func isIn(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// lengthWhile measures the start of a text whose bytes all pass a test.
func lengthWhile(text string, passes func(byte) bool) (n int) {
	for n < len(text) && passes(text[n]) {
		n++
	}
	return n
}

// before returns a text up to the first of some bytes, or all of it.
func before(text, stops string) string {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}
