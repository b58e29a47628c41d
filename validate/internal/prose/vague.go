package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/words"
)

var (
	// placeholderPhrases are left by templates and editors.
	placeholderPhrases = []string{
		"lorem ipsum", "description here", "description goes here", "docstring here", "your description", "_summary_",
		"_description_", "[summary]", "[description]", "insert description", "clear description for what this tool",
		"what this tool is useful for", "no description", "description of the argument", "description of the tool",
		"tool description",
		"describe your", "describe the tool", "describe what this tool", "see the documentation", "see documentation",
		"see the docs", "see docs", "在这里填写", "在此填写", "请填写",
		"待补充", "待填写", "待完善", "暂无描述", "工具描述",
	}
	placeholderMarks = []string{"todo", "tbd", "fixme", "xxx", "wip", "placeholder", "n/a"}
)

// IsPlaceholder recognises text that only holds the place of a description.
func IsPlaceholder(text string) bool {
	lower := strings.TrimLeft(strings.ToLower(text), "<")
	if slices.ContainsFunc(placeholderPhrases, func(phrase string) bool {
		// A long text that happens to hold the phrase is a description all the same.
		return strings.HasPrefix(lower, phrase) || strings.Contains(lower, phrase) && len(lower) < len(phrase)+25
	}) {
		return true
	}
	for _, mark := range placeholderMarks {
		if rest, found := strings.CutPrefix(strings.TrimLeft(lower, "[<(# "), mark); found {
			// "Todo items of a list" and "TODO comments in a file" are real subjects.
			rest = strings.TrimLeft(rest, " ")
			follows := func(next string) bool { return strings.HasPrefix(rest, next) }
			return strings.Trim(rest, ".!") == "" ||
				slices.ContainsFunc([]string{":", "：", "- ", "(", "]", ">", "describe", "write ", "fill ", "add "}, follows)
		}
	}
	return false
}

const (
	isPlaceholder = "is a placeholder"
	saysNothing   = "says nothing about it"
	repeatsName   = "only repeats its name"
)

// Vagueness says how little a vague description tells.
type Vagueness int

const (
	// Brief is a short statement that is clear, such as "List all indices."
	Brief Vagueness = iota
	// Unclear leaves out the action or the subject, or is the name over again.
	Unclear
	// Empty is as good as no description.
	Empty
)

var fillers = wordSet("stuff thing things something anything tool function method helper utility various")

func gradeVagueness(reason, description string) Vagueness {
	said := newClause(description)
	hasFiller := said.praise > 0 || slices.ContainsFunc(said.words, func(word string) bool { return fillers()[word] })
	switch {
	case reason == isPlaceholder, reason == saysNothing && (hasFiller || hasHan(description)):
		return Empty
	case hasHan(description):
		if len(said.terms) == 0 {
			return Unclear
		}
	case reason == saysNothing, len(said.words) == 1, reason == repeatsName && len(said.words) == 2,
		hasFiller && !slices.ContainsFunc(said.words, IsVerb):
		return Unclear
	}
	return Brief
}

// vagueness says how a description fails to inform, or returns "". In other languages it finds only placeholders.
func vagueness(name, description string, in language) string {
	all := words.Split(withoutSlogans(description))
	switch {
	case description == "":
		return ""
	case IsPlaceholder(description) || len(all) == 0:
		return isPlaceholder
	case in == foreign:
		return ""
	case hasHan(description):
		return chineseVagueness(name, description)
	}
	var nameStems []string
	for _, word := range words.Split(name) {
		nameStems = append(nameStems, stem(word))
	}
	counts, repeated := map[wordKind]int{}, 0
	for i, word := range all {
		switch kind := kindOf(word); {
		case counts[informative] > 3:
			return ""
		case word == "help" && i > 0 && all[i-1] == "for":
			counts[informative]++
		case kind != empty && slices.Contains(nameStems, stem(word)):
			repeated++
		default:
			counts[kind]++
		}
	}
	// Without any praise around it, an abstract word may be the subject, as in "system time".
	informs := counts[informative] > 0 || counts[abstract] > 0 && counts[praising] == 0 ||
		counts[praising] == 1 && repeated > 0
	isMostlyPraise := counts[praising] > 1 && 4*counts[informative] <= counts[praising]+counts[abstract]
	switch {
	case repeated == 0 && (!informs || isMostlyPraise):
		return saysNothing
	case !informs:
		return repeatsName
	case len(all) < 3 && (in == english || !slices.ContainsFunc(all, isCompound)):
		return "is too short"
	}
	return ""
}

// isCompound reports whether a word is long enough to be several, as in German.
func isCompound(word string) bool { return len(word) > 12 }

// chineseVagueness counts characters, since Chinese has no spaces. Two make about one word.
func chineseVagueness(name, description string) string {
	c := newClause(description)
	fresh := slices.DeleteFunc(slices.Clone(c.terms),
		func(term string) bool { return strings.Contains(strings.ToLower(name), term) })
	han := utf8.RuneCountInString(
		strings.Join(strings.FieldsFunc(description, func(r rune) bool { return !isHan(r) }), ""))
	switch {
	case len(c.terms) == 0 && (c.praise > 1 || han > 8 && c.praise == 0):
		return saysNothing
	case len(fresh) == 0 && len(c.terms) > 0 && c.praise != 1:
		return repeatsName
	case han+2*len(c.words) <= 4, len(c.terms)+c.praise <= 1 && han <= 12:
		return "is too short"
	}
	return ""
}
