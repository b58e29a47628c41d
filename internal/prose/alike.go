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
	for row := range strings.SplitSeq("search find look lookup query locate,create add,delete remove,update modify edit change,calculate compute,show display", ",") {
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
	if 4*len(a.Terms) < 3*len(b.Terms) {
		return false
	}
	var different []string
	for _, pair := range [][2][]string{{a.Terms, b.Terms}, {b.Terms, a.Terms}} {
		for _, term := range pair[0] {
			if _, shared := slices.BinarySearch(pair[1], term); !shared {
				if different = append(different, term); len(different) > min(len(b.Terms)/3, 2) {
					return false
				}
			}
		}
	}
	return !slices.ContainsFunc(different, func(term string) bool {
		return term == a.first || term == b.first || strings.ContainsFunc(term, unicode.IsDigit) || hasHan(term)
	})
}

// IsSynonym reports whether a word is one of several for the same thing, so that the choice of it tells nothing.
func IsSynonym(word string) bool { return synonyms()[stem(word)] != "" || kindOf(word) == empty }
