package code

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/validate/internal/lint"
)

// purpose is what a tool is for, as far as that says whether it should keep state.
type purpose int

const (
	acting      purpose = iota // none of the others
	reading                    // it answers a question, so it should leave nothing behind
	storing                    // it keeps records, though not in its own defaults
	configuring                // it exists to change later calls
)

var verbsOf = map[purpose][]string{
	reading: strings.Fields("get search find list lookup look query fetch read show view describe calculate compute " +
		"estimate convert translate check count filter summarize summarise browse scrape crawl retrieve recommend " +
		"suggest quote format render compare forecast build draft plan generate pick preview extract parse detect " +
		"analyze analyse classify identify scan split sort match rank score validate verify inspect explain collect"),
	storing: strings.Fields("add create save store update append record register put insert edit modify log note write " +
		"book reserve mark track assign rename move delete remove push upload import"),
	configuring: strings.Fields("set configure switch select choose use connect disconnect login authenticate init " +
		"initialize initialise change enable disable toggle remember reset cd start stop open close load adjust activate"),
}

var (
	// storeWords name state that is meant to last.
	storeWords = strings.Fields("cache cached caches memo store registry history log logs audit count counts counter " +
		"stats metrics usage seen visited state last latest current active previous recent memory pool queue pending jobs " +
		"db database conn connection connections client clients session sessions")
	// defaultsWords name what each call should start from, and requestWords what one call builds.
	defaultsWords = strings.Fields("default defaults base template templates common standard preset presets")
	requestWords  = strings.Fields("headers params filters filter options opts payload query kwargs args body " +
		"request settings config criteria")
)

func purposeOf(t *lint.Tool) purpose {
	if words.ContainsAny(strings.ToLower(words.OneLine(t.Description)), "subsequent call", "later call", "future call",
		"following call", "next call", "across calls", "between calls", "from now on", "until changed", "remembered",
		"remembers", "后续调用") {
		return configuring
	}
	for _, word := range words.Split(t.Name) {
		for _, candidate := range []purpose{reading, storing, configuring} {
			if slices.Contains(verbsOf[candidate], word) {
				return candidate
			}
		}
	}
	if t.Sent().Annotations.Get("readOnlyHint") == true {
		return reading
	}
	return acting
}

// isStoreByName reports whether state is named as a cache, a session or the like. The headers of a session are not.
func isStoreByName(s *stored) bool {
	return hasWord(storeWords, s.path...) && !hasWord(defaultsWords, s.path[0]) &&
		(len(s.path) == 1 || !hasWord([]string{"headers", "params"}, s.path[1]))
}

func hasWord(among []string, names ...string) bool {
	return slices.ContainsFunc(words.Split(strings.Join(names, " ")),
		func(word string) bool { return slices.Contains(among, word) })
}
