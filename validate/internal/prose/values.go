package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"toolkit/internal/base/words"
)

var (
	closedListCues = phrasesOf(
		"one of", "either", "must|should be",
		"valid|allowed|possible|supported|available|accepted|permitted values|options|choices|types|modes",
		"options|choices", "choose|select from|between", "可选值|可选项|取值|只能是|必须是|之一|可选：|可选:|枚举",
	)
	openListCues = phrasesOf("e g",
		"eg|ex|etc|example|examples|like|any|custom|other|others|including|usually|typically|often|commonly", "such as",
		"for instance", "and so on", "例如|比如|如|等")
	// A choice is a quoted value or a single word, perhaps with a remark in brackets.
	choiceList = sync.OnceValue(func() *regexp.Regexp {
		const item = "(?:'[^' ]+'|\"[^\" ]+\"|`[^` ]+`|[\\pL\\pN_-]+)(?: ?[(（][^)）]*[)）])?"
		return regexp.MustCompile(item + "(?:(?:,? or |, and |, ?| ?[|/、，或] ?)" + item + ")+")
	})
	choiceSeparator = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?: ?[(（][^)）]*[)）])?(?:,? or |, and |, ?| ?[|/、，或] ?|$)`)
	})
)

// Choices returns the values that a parameter's description lists as the only ones, or nil.
func Choices(description string) []string {
	if !strings.ContainsAny(description, ",|/、，或") && !strings.Contains(description, " or ") {
		return nil
	}
	whole := newClause(description)
	if !strings.ContainsAny(description, "'\"`:：(") && !closedListCues().match(whole) || openListCues().match(whole) {
		return nil
	}
	for _, c := range clauses(withoutRemarks(description)) {
		for _, at := range choiceList().FindAllStringIndex(c.text, -1) {
			after := strings.Trim(c.text[at[1]:], " .)）]")
			if choices := choicesIn(strings.TrimSpace(c.text[:at[0]]), c.text[at[0]:at[1]], after); choices != nil {
				more := moreChoices(description, choices)
				// Several lists that nothing announces are examples.
				if more != nil && !closedListCues().match(whole) && !strings.Contains(c.text, " or ") {
					return nil
				}
				return append(choices, more...)
			}
		}
	}
	return nil
}

// withoutRemarks takes out what is said in brackets after a quoted value, which may have commas and full stops in it.
func withoutRemarks(description string) string { return remark().ReplaceAllString(description, "$1") }

var remark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(\\S['\"`]) ?[(（](?:[^()（）]|\\([^()]*\\))*[)）]")
})

// moreChoices is "..." if a description quotes a value besides those that were read as a list.
func moreChoices(description string, choices []string) []string {
	for _, quoted := range quotedValue().FindAllStringSubmatch(withoutRemarks(description), -1) {
		if !slices.Contains(choices, quoted[1]) {
			return []string{"..."}
		}
	}
	return nil
}

var quotedValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\B['\"`]([^'\"` ]+)['\"`]") })

// choicesIn returns the values of a list if the text around it says that they are the only ones.
func choicesIn(before, row, after string) []string {
	choices, quoted := splitChoices(row)
	said := words.Split(before)
	lead := strings.Join(said[max(len(said)-3, 0):], " ")
	announced := closedListCues().match(newClause(lead+":")) && !strings.Contains(row, "/")
	introduced := before == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：") ||
		strings.HasSuffix(before, "(") || strings.HasSuffix(before, ",")
	alternatives := strings.Contains(row, " or ") || strings.ContainsAny(row, "|或") ||
		strings.Count(row, "/") > 1 && strings.HasSuffix(before, "(") && row == strings.ToLower(row)
	// In "the URL for 'open' or 'go' actions" the values are another parameter's.
	standsAlone := after == "" || !unicode.IsLetter([]rune(after)[0]) || announced
	isQuotedList := quoted && standsAlone &&
		(announced || introduced && (alternatives || !strings.HasSuffix(before, "(")) || strings.HasSuffix(lead, "can be"))
	isBareList := after == "" && areValues(choices) &&
		(announced || introduced && before != "" && !strings.HasSuffix(before, ",") && alternatives)
	if isQuotedList || isBareList {
		return choices
	}
	return nil
}

func splitChoices(row string) (choices []string, quoted bool) {
	quoted = true
	for _, choice := range choiceSeparator().Split(row, -1) {
		if bare := strings.Trim(choice, "'\"`"); bare != "" {
			choices = append(choices, bare)
			quoted = quoted && bare != choice
		}
	}
	return choices, quoted && len(choices) > 1
}

var kindsOfValue = wordSet("id name url uri path file directory folder string number list dict email yyyy dd " +
	"mm ss seconds username absolute relative empty rfc3339 iso unix timestamp fewer less more greater higher " +
	"lower later")

// areValues tells "metric or imperial" from "ID or name", which lists kinds of value.
func areValues(choices []string) bool {
	return len(choices) > 1 && !slices.ContainsFunc(choices, func(choice string) bool {
		choice = strings.ToLower(choice)
		return kindsOfValue()[choice] || strings.Contains(choice, "yyyy")
	})
}

var packingCues = phrasesOf(
	"comma|semicolon|pipe|space|newline|colon separated|delimited",
	"separated|delimited|joined|separate ~ comma|commas|semicolon|semicolons|pipe|pipes",
	"逗号|分号|竖线|空格|逗號 分隔|隔开|分割|连接|分开",
)

var (
	// oneValueCues are in descriptions of one value that has separators in it.
	oneValueCues = phrasesOf("mac|thousands|csv|delimiter|separator|character")
	packedLayout = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|(?:format|form|格式|形如)\S{0,3} ?)['"<]?\pL+>?[|,]<?\pL+(?:$|[^ ])|` +
			`joined (?:by|with) ['"]?[|,;]|json(?:-encoded)? string with (?:the )?(?:keys|fields)`)
	})
)

// PacksFields tells a text such as "city|country|date", whose places have meanings, from a list of like values.
func PacksFields(description string) bool {
	said := newClause(description)
	return fieldCues().match(said) || !packingCues().match(said) && !listCues().match(said)
}

var (
	fieldCues = phrasesOf("length|exactly two|three|four|2|3|4", "in this|that order")
	listCues  = phrasesOf("list|array|several|multiple|each|more", "e g", "列表|多个")
)

// IsPacked reports whether a parameter's description asks for several values in one string.
func IsPacked(description string) bool {
	lower := strings.ToLower(description)
	hasBareSeparator := strings.Count(lower, ",") > strings.Count(lower, ", ") ||
		strings.Count(lower, "|") > strings.Count(lower, "| ")
	if !hasHan(description) && !words.ContainsAny(lower, "separate", "delimited", "joined", "json") && !hasBareSeparator {
		return false
	}
	c := newClause(description)
	showsLayout := (hasBareSeparator || words.ContainsAny(lower, "joined", "json")) &&
		packedLayout().MatchString(description) &&
		Choices(description) == nil
	return (packingCues().match(c) || showsLayout) && !oneValueCues().match(c)
}
