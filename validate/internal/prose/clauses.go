package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolkit/internal/base/words"
)

// clause is a sentence, an item of a list, or a part of a sentence that stands alone.
type clause struct {
	text string
	// words are in lower case. terms are the stems of the informative ones, and pairs of Chinese characters.
	words, terms []string
	// han is the text less the Chinese words that only look like cues. It is "" if there is no Chinese.
	han string
	// praise counts the words of marketing, and abstract holds the stems of words that could be said of any tool.
	praise   int
	abstract []string
}

func newClause(text string) clause {
	c := clause{text: text}
	latin := text
	if hasHan(text) {
		c.han = withoutTimeWords().Replace(text)
		c.terms, c.praise = chineseTerms(text)
		latin = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Han, r) {
				return ' '
			}
			return r
		}, text)
	}
	c.words = words.Split(withoutSlogans(latin))
	for _, word := range c.words {
		switch kindOf(word) {
		case informative:
			base := stem(word)
			c.terms = append(c.terms, cmp.Or(synonyms()[base], base))
		case abstract:
			c.abstract = append(c.abstract, stem(word))
		case praising:
			c.praise++
		}
	}
	return c
}

// isConcrete finds a number, a quotation or an identifier.
func (c clause) isConcrete() bool {
	return strings.ContainsAny(c.text, "`\"_=“「") || c.praise == 0 && strings.ContainsAny(c.text, "0123456789")
}

// isPadding recognises a sentence that is mostly praise and abstract words.
func (c clause) isPadding() bool {
	return 2*c.praise+len(c.abstract) > 2*len(c.terms) && !c.isConcrete()
}

// clauses splits a text at the ends of sentences and paragraphs, and between the items of a list.
func clauses(text string) (found []clause) {
	var paragraph []string
	flush := func() {
		for _, sentence := range sentences(strings.Join(paragraph, " ")) {
			found = append(found, newClause(sentence))
		}
		paragraph = nil
	}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		underHeading := len(paragraph) > 0 && isHeading(paragraph[len(paragraph)-1])
		if !underHeading && (len(fields) == 0 || strings.ContainsAny(fields[0][:1], "-*#") || isHeading(fields[0])) {
			flush()
		}
		paragraph = append(paragraph, fields...)
	}
	flush()
	return found
}

func isHeading(word string) bool {
	return strings.HasSuffix(word, ":") || strings.HasSuffix(word, "：")
}

// contrasts start a clause of their own within a sentence.
var contrasts = []string{", not ", ", but ", ", never ", "，不", "，但", "，请勿"}

func sentences(paragraph string) (found []string) {
	start := 0
	for i, r := range paragraph {
		ends := false
		switch r {
		case '。', '！', '？', '；':
			ends = true
		case '.', '!', '?', ';':
			isAbbreviation := strings.HasSuffix(paragraph[start:i], "e.g") || strings.HasSuffix(paragraph[start:i], "i.e")
			ends = !isAbbreviation && (strings.HasPrefix(paragraph[i+1:], " ") || startsSentence(paragraph[i+1:]))
		case ',', '，':
			ends = slices.ContainsFunc(contrasts, func(next string) bool { return strings.HasPrefix(paragraph[i:], next) })
		case ' ':
			ends = strings.HasPrefix(paragraph[i:], " but not ") ||
				startsSentenceWithoutStop(paragraph[start:i], paragraph[i+1:])
		}
		if ends {
			found = append(found, strings.TrimSpace(paragraph[start:i]))
			start = i + len(string(r))
		}
	}
	if rest := strings.TrimSpace(paragraph[start:]); rest != "" {
		found = append(found, rest)
	}
	return found
}

// startsSentence reports whether a text starts with a capital and then a small letter.
func startsSentence(text string) bool {
	return len(text) > 1 && text[0] >= 'A' && text[0] <= 'Z' && text[1] >= 'a' && text[1] <= 'z'
}

// startsSentenceWithoutStop recognises a new sentence by its first word, since lines often end without punctuation.
func startsSentenceWithoutStop(before, after string) bool {
	if before == "" {
		return false
	}
	if !startsSentence(after) {
		first, _ := utf8.DecodeRuneInString(after)
		return first > unicode.MaxASCII && strings.ContainsRune("该此本这它", first) && !isHeading(before)
	}
	word, _, _ := strings.Cut(after, " ")
	word = strings.ToLower(strings.TrimSuffix(word, ","))
	// A capitalised word with such an ending is not a proper name.
	isCommon := len(word) > 6 && slices.ContainsFunc([]string{"ed", "ly", "less", "ful", "ous"},
		func(ending string) bool { return strings.HasSuffix(word, ending) })
	return (kindOf(word) == praising || openers()[word] || isCommon) && !isHeading(before) &&
		!strings.HasSuffix(before, ",")
}

var openers = wordSet(
	`this these it its the you your we our they use useful call do don't never when whenever if please note overall returns
	for in as with many most whether feel always only designed built`)
