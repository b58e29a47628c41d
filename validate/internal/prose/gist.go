package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
)

var (
	// grammar are the words that never tell two tools apart.
	grammar = wordSet(`a an s the this that its their of for in on and or with is are tool function given specified
		specific info information data details detail about up`)
	// readingVerbs all ask for a thing that is already known to be there.
	readingVerbs = wordSet("get fetch retrieve read return give show obtain check")
)

// Gists gives what a tool's name, and what its first sentence, come to without grammar and the choice among synonyms.
// Tools that share a gist are look-alikes.
func Gists(name, description string) (gists []string) {
	named := words.Split(strings.ReplaceAll(name, "2", " to "))
	if gist := gistOf(named); len(gist) > 1 {
		// One gets either a thing or a list of them, but searches for many whatever the name says.
		isPlural := slices.ContainsFunc(named,
			func(word string) bool { return strings.HasSuffix(word, "s") && !grammar()[word] })
		gists = append(gists, fmt.Sprint("name", isPlural && !slices.Contains(gist, "search"), unordered(gist)))
		if len(gist) == 2 && gist[0] == "search" && named[0] != "search" && !isPlural {
			gists = append(gists, fmt.Sprint("name", false, unordered([]string{"get", gist[1]})))
		}
	}
	if gist := openingGist(description); len(gist) > 1 {
		gists = append(gists, fmt.Sprint("text", unordered(gist)))
	}
	return gists
}

// unordered sorts words unless their order has a meaning, as in "Celsius to Fahrenheit".
func unordered(gist []string) []string {
	if slices.ContainsFunc(gist, func(word string) bool { return directionWords()[word] }) {
		return gist
	}
	return slices.Compact(slices.Sorted(slices.Values(gist)))
}

func openingGist(description string) []string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	sentence, _, _ := strings.Cut(words.OneLine(paragraph), ". ")
	sentence, _, _ = strings.Cut(sentence, "。")
	if hasHan(sentence) {
		// One character is often the whole difference, as between an arc and a circle.
		return slices.DeleteFunc(strings.Split(emptyChinese().Replace(sentence), ""),
			func(character string) bool { return !unicode.In([]rune(character)[0], unicode.Letter, unicode.Digit) })
	}
	return gistOf(words.Split(sentence))
}

func gistOf(said []string) (gist []string) {
	for _, word := range said {
		switch {
		case grammar()[word]:
		case isIn(readingVerbs(), word) || readingVerbs()[strings.TrimSuffix(word, "es")]:
			gist = append(gist, "get")
		default:
			gist = append(gist, cmp.Or(synonyms()[stem(word)], Stem(word)))
		}
	}
	return slices.Compact(gist)
}

// opposites are small words that are often the whole difference between two tools.
var opposites = wordSet("left right multiple many single one all first last down alias")

// Differ reports whether the first sentences of two descriptions set their tools apart. They do if each has a word that
// the other lacks, if one is the other reversed, or if only one has a telling word or one such as "left".
func Differ(a, b string, telling []string) bool {
	first, second := openingGist(a), openingGist(b)
	hasOwn := func(gist, other []string) bool {
		return slices.ContainsFunc(gist,
			func(word string) bool { return kindOf(word) == informative && !slices.Contains(other, word) })
	}
	isReversed := slices.Contains(first, "to") && isReordered(first, second)
	if isReversed || hasOwn(first, second) && hasOwn(second, first) {
		return true
	}
	for word := range opposites() {
		telling = append(telling, word)
	}
	return slices.ContainsFunc(gistOf(telling), func(word string) bool {
		return word != "get" && slices.Contains(first, word) != slices.Contains(second, word)
	})
}
