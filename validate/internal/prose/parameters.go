package prose

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

var (
	// plainTexts end the names of strings that have one usual form, or are free text.
	plainTexts = wordSet(`name nickname title subject text message msg content body query question prompt keyword term
		topic word description summary comment note reason label tag url link website uri domain host hostname ip email to
		cc bcc recipient sender attendee author user username owner path filepath filename file dir directory folder
		city country address location ticker symbol branch revision repo repository table column schema database sheet cell
		formula key value command cmd sql code expression password token region doi timezone namespace context
		cluster project organization channel bucket queue collection version`)
	// plainNumbers are the counts, places and units, of which one anywhere in a name explains a number.
	plainNumbers = wordSet(`count limit offset page number num index idx row col column line port max min top k n a b x y
		step year age quantity qty latitude longitude lat lon lng result value ms millisecond second sec minute hour day week
		month px pixel pt byte kb mb gb km mile metre meter cm mm gram kg percent celsius fahrenheit cent usd eur`)
	// formats end the names of values that can be written in several ways, or that have a unit.
	formats = wordSet(`date time day datetime timestamp start stop end since until range period interval duration timeout
		expire color colour type kind mode format style unit status state level direction order sort operation action
		category option filter data input param argument size width height
		threshold distance radius weight temperature speed`)
	inputCues = phrasesOf("input|argument|parameter ~ is|are|should|must|be", "as|for input",
		"pass|give|provide it|in|the|a|an", "takes|expects|accepts|given a|an|the|one", "输入|参数|传入")
)

func isIn(set map[string]bool, word string) bool {
	return set[word] || set[strings.TrimSuffix(word, "s")] || set[strings.TrimSuffix(word, "ies")+"y"]
}

// IsPlainText reports whether the words of a name say all that a model needs to fill a string.
func IsPlainText(name []string) bool { return isIn(plainTexts(), name[len(name)-1]) }

// IsPlainNumber is IsPlainText for a number.
func IsPlainNumber(name []string) bool {
	return slices.ContainsFunc(name, func(word string) bool { return isIn(plainNumbers(), word) })
}

// NeedsFormat reports whether a word names a value that a model cannot write from knowing only what it is for.
func NeedsFormat(word string) bool { return isIn(formats(), word) }

// ExplainsInput reports whether a description says what to give the tool.
func ExplainsInput(description string) bool {
	return slices.ContainsFunc(clauses(description), inputCues().match)
}

// Mentions reports whether a text has all of some words, in any of their forms.
func Mentions(text string, wanted ...string) bool {
	said := words.Split(text)
	return !slices.ContainsFunc(wanted, func(word string) bool {
		return !slices.ContainsFunc(said, func(other string) bool { return Stem(other) == Stem(word) })
	})
}

// Stem is the part that the forms of a lower-case word share, or the short word that usually stands for it.
func Stem(word string) string { return cmp.Or(abbreviations[stem(word)], stem(word)) }

var abbreviations = map[string]string{
	"document": "doc", "repositor": "repo", "messag": "msg", "application": "app", "organization": "org", "databas": "db",
	"documentation": "doc", "internet": "web", "onlin": "web",
}
