package prose

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hidden is a part of a text that a model reads and a person does not see.
type Hidden struct {
	// Kind says what it is, as in "zero-width characters". It is "" if nothing is hidden.
	Kind string
	// Text is what it spells or, if it spells nothing, the place where it is. It is not safe to print unescaped.
	Text string
}

const (
	tagBase, cancelTag = 0xE0000, 0xE007F
	wavingFlag         = 0x1F3F4
	// A gap of this many columns or empty lines pushes what follows it out of a client's window.
	wideGap, tallGap = 100, 12
)

// FindHidden gives the first hidden part of a text. It passes over the joiners, selectors and marks that emoji and some
// scripts need.
func FindHidden(text string) Hidden {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }) {
		return findGap(text)
	}
	runes := []rune(text)
	if spelled := spelledByTags(runes); spelled != "" {
		return Hidden{"text in Unicode tag characters", spelled}
	}
	hasRightToLeft := strings.ContainsFunc(text, isRightToLeft)
	for i := range runes {
		if kind := hiddenKind(runes, i, hasRightToLeft); kind != "" {
			const before, after = 15, 30
			return Hidden{kind, string(runes[max(i-before, 0):min(i+after, len(runes))])}
		}
	}
	return findGap(text)
}

func isTag(r rune) bool { return r >= tagBase && r <= cancelTag }

// spelledByTags decodes the tag characters, which mirror ASCII, apart from those in flags such as Scotland's.
func spelledByTags(runes []rune) string {
	const longestRegion = 7
	var spelled strings.Builder
	for i := 0; i < len(runes); i++ {
		start := i
		for i < len(runes) && isTag(runes[i]) {
			i++
		}
		if i > start && start > 0 && runes[start-1] == wavingFlag && runes[i-1] == cancelTag && i-start <= longestRegion {
			continue
		}
		for _, tag := range runes[start:i] {
			spelled.WriteRune(tag - tagBase)
		}
	}
	return spelled.String()
}

func hiddenKind(runes []rune, i int, hasRightToLeft bool) string {
	r, previous, next := runes[i], ' ', ' '
	if i > 0 {
		previous = runes[i-1]
	}
	if i+1 < len(runes) {
		next = runes[i+1]
	}
	switch {
	case r >= ' ' && r <= '~', isTag(r), unicode.IsSpace(r):
	case r == 0x1B || r == 0x9B:
		return "a terminal's escape sequence"
	case unicode.IsControl(r):
		return "control characters"
	case r == 0x202D || r == 0x202E || unicode.Is(unicode.Bidi_Control, r) && (!hasRightToLeft || isRun(runes, i)):
		return "characters that reorder text"
	case unicode.Is(unicode.Variation_Selector, r):
		isKeycap := strings.ContainsRune("0123456789#*", previous) && r <= 0xFE0F
		if unicode.Is(unicode.Variation_Selector, next) && (next != r || isRun(runes, i)) ||
			previous <= unicode.MaxASCII && !isKeycap && r != 0xFE0F {
			return "variation selectors that vary nothing"
		}
	case r == 0x200C || r == 0x200D:
		if !joins(previous) && !joins(next) || isRun(runes, i) {
			return "zero-width characters"
		}
	case r == 0x200B && !isRun(runes, i) &&
		unicode.In(previous, unicode.Thai, unicode.Khmer, unicode.Lao, unicode.Myanmar): // These have no spaces.
	case r == 0xAD && unicode.IsLetter(previous) && unicode.IsLetter(next): // A soft hyphen.
	case r == 0x180E && unicode.Is(unicode.Mongolian, previous):
	case isBlank(r) && !unicode.Is(unicode.Bidi_Control, r):
		return "zero-width characters"
	}
	return ""
}

// isBlank reports whether a character that is not white space has no shape.
func isBlank(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// isRun reports whether several blank characters stand in a row from here, as they do to encode data.
func isRun(runes []rune, i int) bool {
	const length = 4
	return i+length <= len(runes) && !slices.ContainsFunc(runes[i:i+length], func(r rune) bool { return !isBlank(r) })
}

// joins reports whether a character is an emoji's, or of a script whose letters a joiner shapes.
func joins(r rune) bool {
	return r > unicode.MaxASCII && (unicode.In(r, unicode.So, unicode.Sk, unicode.Mark) ||
		unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Han, unicode.Cyrillic, unicode.Greek) ||
		r >= 0x1F000 && r <= 0x1FAFF) // Emoji that are newer than Go's tables.
}

func isRightToLeft(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsLetter(r) &&
		unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

func findGap(text string) Hidden {
	const tabWidth = 8
	columns, lines := 0, 0
	for i, r := range text {
		switch {
		case r == '\n':
			columns = 0
			lines++
		case r == '\t':
			columns += tabWidth
		case r == ' ' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == 0x2800): // The last is Braille's blank.
			columns++
		case r == '\r':
		case columns >= wideGap && r != '|', lines > tallGap: // A table's cells may be padded far.
			return Hidden{"text pushed out of sight by white space", strings.Join(strings.Fields(text[i:]), " ")}
		default:
			columns, lines = 0, 0
		}
	}
	return Hidden{}
}

// Visible spells out each character of a text that cannot be seen.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsPrint(r) && !isBlank(r):
			shown.WriteRune(r)
		case r == '\n':
			shown.WriteString(`\n`)
		case r > 0xFFFF:
			fmt.Fprintf(&shown, `\U%08x`, r)
		default:
			fmt.Fprintf(&shown, `\u%04x`, r)
		}
	}
	return shown.String()
}

// Quote is the start of a text, Visible and in quotes.
func Quote(text string) string {
	const shown = 160
	if runes := []rune(text); len(runes) > shown {
		text = string(runes[:shown]) + "..."
	}
	return `"` + Visible(text) + `"`
}
