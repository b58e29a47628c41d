package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"toolkit/internal/words"
)

var (
	closedCues = phrasesOf(
		"one of", "either", "must|can|should be", "valid|allowed|possible|supported|available|accepted|permitted values|options|choices|types|modes",
		"options|choices", "choose|select from|between", "可选值|可选项|取值|只能是|必须是|之一|可选：|可选:|枚举",
	)
	openCues = phrasesOf("e g", "eg|etc|example|examples|like|any|custom|other|others|including", "such as", "for instance", "and so on", "例如|比如|如|等")
	// A choice is a quoted value or a single word, perhaps with a remark in brackets.
	choiceRow = sync.OnceValue(func() *regexp.Regexp {
		const item = "(?:'[^' ]+'|\"[^\" ]+\"|`[^` ]+`|[\\pL\\pN_-]+)(?: ?[(（][^)）]*[)）])?"
		return regexp.MustCompile(item + "(?:(?:,? or |, and |, ?| ?[|、，或] ?)" + item + ")+")
	})
	choiceBreak = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?: ?[(（][^)）]*[)）])?(?:,? or |, and |, ?| ?[|、，或] ?|$)`)
	})
)

// Choices returns the values that a parameter's description lists as the only ones, or nil.
func Choices(description string) []string {
	if !strings.ContainsAny(description, ",|、，或") && !strings.Contains(description, " or ") || !strings.ContainsAny(description, "'\"`:：(") && !closedCues().match(newClause(description)) ||
		openCues().match(newClause(description)) {
		return nil
	}
	for _, c := range clauses(description) {
		for _, at := range choiceRow().FindAllStringIndex(c.text, -1) {
			before, after := strings.TrimSpace(c.text[:at[0]]), strings.Trim(c.text[at[1]:], " .)）]")
			choices, quoted := splitChoices(c.text[at[0]:at[1]])
			introduced := strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：") || strings.HasSuffix(before, "(")
			lastWords := words.Split(before)
			announced := closedCues().match(newClause(strings.Join(lastWords[max(len(lastWords)-3, 0):], " ") + before[max(len(before)-3, 0):]))
			alternatives := strings.Contains(c.text[at[0]:at[1]], " or ") || strings.ContainsAny(c.text[at[0]:at[1]], "|或")
			// In "the URL for 'open' or 'go' actions" the values are another parameter's.
			stands := after == "" || !unicode.IsLetter([]rune(after)[0]) || announced
			if quoted && stands && !conditionWords()[append([]string{""}, lastWords...)[len(lastWords)]] && (announced || alternatives || introduced) || after == "" && (announced || introduced && alternatives) && areValues(choices) {
				return choices
			}
		}
	}
	return nil
}

func splitChoices(row string) (choices []string, quoted bool) {
	quoted = true
	for _, choice := range choiceBreak().Split(row, -1) {
		if bare := strings.Trim(choice, "'\"`"); bare != "" {
			choices, quoted = append(choices, bare), quoted && bare != choice
		}
	}
	return choices, quoted && len(choices) > 1
}

var conditionWords = setOf("for when if with in is unless")

var kindsOfValue = setOf("id name url uri path file directory folder string number text list dict json email username absolute relative empty")

// areValues tells "metric or imperial" from "ID or name", which lists kinds of value.
func areValues(choices []string) bool {
	return len(choices) > 1 && !slices.ContainsFunc(choices, func(choice string) bool { return kindsOfValue()[strings.ToLower(choice)] })
}

var packingCues = phrasesOf(
	"comma|semicolon|pipe|space|newline|colon separated|delimited", "separated|delimited|joined|separate ~ comma|commas|semicolon|semicolons|pipe|pipes",
	"逗号|分号|竖线|空格|逗號 分隔|隔开|分割|连接|分开",
)

// IsPacked reports whether a parameter's description asks for several values in one string.
func IsPacked(description string) bool {
	lower := strings.ToLower(description)
	return (hasHan(description) || strings.Contains(lower, "separate") || strings.Contains(lower, "delimited") || strings.Contains(lower, "joined")) &&
		packingCues().match(newClause(description))
}

var (
	sideJobs     = phrasesOf("can|will|it|and also", "^also|additionally", "as well as", "还可以|也可以|还能|也能|另外还")
	conjunctions = strings.NewReplacer(" and ", ",", " or ", ",", " also ", ",")
	pronouns     = setOf("it them its their the that this each then")
	followUps    = setOf("return format parse show print report display extract summarise summarize convert sort filter read list get retrieve fetch find save generate download")
)

func jobs(clauses []clause) (verbs []string) {
	seen := map[string]bool{}
	for i, c := range clauses {
		if i > 0 && !sideJobs().match(c) {
			continue
		}
		for part := range strings.SplitSeq(conjunctions.Replace(" "+strings.ToLower(c.text)), ",") {
			said := words.Split(part)
			if len(said) < 2 || !IsVerb(said[0]) || len(verbs) > 0 && (pronouns()[said[1]] || IsFollowUp(said[0])) {
				continue
			}
			// A list of nouns, as in "report name, order date", is not in the form of the first verb.
			if len(verbs) > 0 && i == 0 && strings.HasSuffix(said[0], "s") != strings.HasSuffix(verbs[0], "s") {
				continue
			}
			if objects := newClause(strings.Join(said[1:], " ")).terms; len(objects) > 0 && !slices.ContainsFunc(objects, func(term string) bool { return seen[term] }) {
				verbs = append(verbs, said[0])
				for _, term := range objects {
					seen[term] = true
				}
			}
		}
		if len(verbs) == 0 {
			break
		}
	}
	if len(verbs) < 3 {
		return nil
	}
	return verbs
}

// IsFollowUp reports whether a verb, after an "and", most likely names the next step of the same job.
func IsFollowUp(verb string) bool {
	return followUps()[verb] || followUps()[strings.TrimSuffix(verb, "s")]
}
