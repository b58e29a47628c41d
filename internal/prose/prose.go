// Package prose reads what a tool's description tells a model, in English and Chinese.
package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/python/docstring"
	"toolkit/internal/words"
)

// Reading is what a description says.
type Reading struct {
	// Judged is false for a language that is not known to be English or Chinese. The cues are then unset.
	Judged bool
	// Vague says how the description fails to inform, or is "".
	Vague string
	// When, Boundary and Returns mark cues for when to use the tool, when not to, and what comes back.
	When, Boundary, Returns bool
	// Implementation quotes a sentence on how the tool is built, or is "".
	Implementation string
	// Opening counts the informative terms of the first sentence that has any.
	Opening int
	// Terms are the distinct informative terms of the sentences that are about the tool, in order.
	Terms []string

	first string
}

// Read takes the names of the tool and its parameters to tell what is about the tool from what could be said of any.
func Read(description, name string, params ...string) Reading {
	// Some frameworks send a whole docstring, whose sections on parameters say nothing of its purpose.
	summary := cmp.Or(docstring.Parse(description).Description, strings.TrimSpace(description))
	language := languageOf(summary)
	reading := Reading{Judged: language == english || language == chinese, Vague: vagueness(name, summary, language)}
	subject := map[string]bool{}
	for _, term := range newClause(name + " " + strings.Join(params, " ")).terms {
		subject[term] = true
	}
	inSummary := strings.Join(strings.Fields(summary), " ")
	for _, c := range clauses(description) {
		opening := reading.Opening == 0
		if len(c.terms) == 0 || reading.Judged && c.isPadding() {
			continue
		}
		cued := reading.Judged && reading.noteCues(c, opening, strings.Contains(inSummary, c.text))
		if opening {
			reading.Opening, reading.first = len(c.terms), c.terms[0]
		}
		if opening || cued || !reading.Judged || c.isConcrete() || slices.ContainsFunc(c.terms, func(term string) bool { return subject[term] }) {
			for _, term := range c.terms {
				subject[term] = true
			}
			reading.Terms = append(reading.Terms, c.terms...)
		}
	}
	slices.Sort(reading.Terms)
	reading.Terms = slices.Compact(reading.Terms)
	return reading
}

func (r *Reading) noteCues(c clause, opening, inSummary bool) (cued bool) {
	boundary, returns := boundaryCues().match(c), returnsCues().match(c)
	when := !refusals().match(c) && (whenCues().match(c) || !opening && laterWhenCues().match(c) ||
		inSummary && conditions().match(c) && !outcomes().match(c))
	if r.Implementation == "" && implementationCues().match(c) {
		r.Implementation = c.text
	}
	r.When, r.Boundary, r.Returns = r.When || when, r.Boundary || boundary, r.Returns || returns
	return when || boundary || returns
}

// clause is a sentence, an item of a list, or a part of a sentence that stands alone.
type clause struct {
	text string
	// words are in lower case. Terms are the stems of those that inform, and pairs of Chinese characters.
	words, terms []string
	// han is the text less the Chinese words that only look like cues. It is "" if there is no Chinese.
	han string
	// praise counts the words that sell the tool or could be said of any.
	praise int
}

func newClause(text string) clause {
	c := clause{text: text}
	latin := text
	if hasHan(text) {
		c.han = falseFriends().Replace(text)
		c.terms, c.praise = chineseTerms(text)
		latin = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Han, r) {
				return ' '
			}
			return r
		}, text)
	}
	c.words = words.Split(latin)
	for _, word := range c.words {
		switch kindOf(word) {
		case informative:
			c.terms = append(c.terms, cmp.Or(synonyms()[stem(word)], stem(word)))
		case praising, abstract:
			c.praise++
		}
	}
	return c
}

// isPadding recognises a sentence that is fluent and empty.
func (c clause) isPadding() bool { return c.praise > len(c.terms) && !c.isConcrete() }

// isConcrete finds a number, a quotation or an identifier.
func (c clause) isConcrete() bool { return strings.ContainsAny(c.text, "0123456789`\"_=“「") }

// clauses cuts at the ends of sentences and paragraphs, and before each item of a list but the first.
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

var turns = []string{", not ", ", but ", ", never ", " but not ", "，不", "，但", "，请勿"}

func sentences(paragraph string) (found []string) {
	start := 0
	for i, r := range paragraph {
		ends := false
		switch r {
		case '。', '！', '？', '；':
			ends = true
		case '.', '!', '?', ';':
			before := paragraph[start:i]
			ends = strings.HasPrefix(paragraph[i+1:], " ") && !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e")
		case ',', '，', ' ':
			ends = slices.ContainsFunc(turns, func(turn string) bool { return strings.HasPrefix(paragraph[i:], turn) })
		}
		if ends {
			found, start = append(found, strings.TrimSpace(paragraph[start:i])), i+len(string(r))
		}
	}
	if rest := strings.TrimSpace(paragraph[start:]); rest != "" {
		found = append(found, rest)
	}
	return found
}
