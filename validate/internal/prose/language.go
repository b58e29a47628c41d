package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"toolkit/internal/base/words"
)

type language uint8

const (
	// undecided is for ASCII text with no word that shows its language.
	undecided language = iota
	english
	chinese
	foreign
)

// wordSet makes a set of the words in a list, when it is first used.
func wordSet(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

var (
	englishMarkers = wordSet(
		`the of and for with to from by this that it its using given when which into about your you are can
		all new current specific specified two between`)
	// These are common in Spanish, Portuguese, French, Italian, German, Dutch, the Nordic languages, Polish, Turkish or
	// Indonesian.
	foreignMarkers = wordSet(
		`el la los las del de una un para por con que y en um uma da dos na em le les des du une et pour dans avec sur il di
		della tra gli che der die das den dem und ein eine einen einer mit von zu im nach aus het een van voor naar och att og
		til dla jest bir ve ile yang dan untuk dari dengan obtiene obtener devuelve busca buscar calcula retorna retourne
		renvoie cherche recherche obtient calcule restituisce cerca liefert gibt sucht holt berechnet sendet haalt geeft
		zwraca mencari mendapatkan`)
	verbs = wordSet(
		`add analyse analyze append book build calculate call cancel change check clean clear close compare compress compute
		convert copy count crawl create delete deploy describe detect download draw edit email estimate evaluate execute
		export extract fetch filter find format generate get import insert install invoke launch list load look manage merge
		modify move notify open order parse perform play plot post print publish query read record remove rename render
		replace report reserve resize restart retrieve return run save scan schedule scrape search send set show sort split
		start stop store submit summarise summarize sync transcribe translate update upload validate verify view write`)
)

// IsVerb reports whether a word is, in any of its forms, one of the verbs that tools are named by.
func IsVerb(word string) bool {
	base := stem(word)
	return verbs()[word] || verbs()[base] || verbs()[base+"e"] || verbs()[base+"y"]
}

func languageOf(text string) language {
	han, other := 0, 0
	for _, r := range text {
		switch {
		case r <= unicode.MaxASCII:
		case isHan(r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul) && han > 0:
			return foreign
		case unicode.IsLetter(r):
			other++
		}
	}
	englishWords, foreignWords := 0, 0
	all := words.Split(text)
	for i, word := range all {
		if englishMarkers()[word] || i == 0 && IsVerb(word) {
			englishWords++
		} else if foreignMarkers()[word] {
			foreignWords++
		}
	}
	switch {
	case han > other && han > 2*englishWords:
		return chinese
	case foreignWords > 0 && foreignWords >= englishWords, other > 0 && (englishWords < 2 || other > len(all)):
		return foreign
	case englishWords > 0, len(all) > 2 && 2*foreignEndings(all) < len(all):
		return english
	}
	return undecided
}

// foreignEndings counts the longer words that end as few English words do.
func foreignEndings(all []string) (count int) {
	for _, word := range all {
		if len(word) > 3 && slices.ContainsFunc([]string{"a", "i", "o", "u", "en", "ung", "kan"},
			func(ending string) bool { return strings.HasSuffix(word, ending) }) {
			count++
		}
	}
	return count
}
