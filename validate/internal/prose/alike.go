package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// synonyms maps the stems of verbs that mean one thing to the first of them.
var synonyms = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for row := range strings.SplitSeq("search find look lookup query locate,create add,delete remove,update modify edit "+
		"change,calculate compute,show display", ",") {
		for word := range strings.FieldsSeq(row) {
			all[stem(word)] = stem(strings.Fields(row)[0])
		}
	}
	return all
})

// Alike reports whether two descriptions say the same. A word or two may differ, but not the first or a number.
func Alike(a, b Reading) bool {
	if len(a.Terms) > len(b.Terms) {
		a, b = b, a
	}
	if 4*len(a.Terms) < 3*len(b.Terms) || a.relations != b.relations {
		return false
	}
	var different []string
	for _, pair := range [][2][]string{{a.Terms, b.Terms}, {b.Terms, a.Terms}} {
		for _, term := range pair[0] {
			if _, shared := slices.BinarySearch(pair[1], term); !shared {
				different = append(different, term)
			}
			if len(different) > min(len(b.Terms)/3, 2) {
				return false
			}
		}
	}
	return !isReordered(a.opening, b.opening) && !slices.ContainsFunc(different, func(term string) bool {
		return term == a.opening[0] || term == b.opening[0] || strings.ContainsFunc(term, unicode.IsDigit) || hasHan(term)
	})
}

// IsSynonym reports whether a word says nothing that another would not, such as "find" beside "search".
func IsSynonym(word string) bool { return synonyms()[stem(word)] != "" || kindOf(word) == empty }

// directionWords are small words that can reverse a meaning, as in "flights to" and "flights from".
var directionWords = wordSet("to from not no without before after into out")

// directionsIn joins those of a clause, and the signs that tell C from C++ and C#.
func directionsIn(c clause) (relations string) {
	for _, word := range c.words {
		if directionWords()[word] {
			relations += word + " "
		}
	}
	return relations + strings.Repeat("+", strings.Count(c.text, "+")) + strings.Repeat("#", strings.Count(c.text, "#"))
}

// isReordered tells "Celsius to Fahrenheit" from its reverse.
func isReordered(a, b []string) bool {
	return len(a) == len(b) && !slices.Equal(a, b) && !slices.ContainsFunc(a,
		func(term string) bool { return !slices.Contains(b, term) })
}
