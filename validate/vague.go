package validate

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/words"
)

// Words that can be in any description, and so tell nothing about one tool.
var (
	emptyEnglish = strings.Fields(`a an the this that it its is are be will can to of for from with in on and or as by you your
		tool function method helper utility wrapper useful use used using simple simply basic generic various some any
		do does doing did done get gets getting fetch fetches retrieve retrieves return returns provide provides
		run runs call calls execute executes perform performs handle handles process processes help helps work works
		stuff thing things something anything everything data info information result results input output
		task tasks operation operations job request given provided specified needed when just very my our all user users`)
	emptyChinese = strings.Fields(`这是 一个 这个 一些 用于 用来 可以 工具 函数 方法 功能 获取 查询 返回 执行 处理 进行 信息 数据 结果 东西 事情 相关 操作 的 做`)
	// placeholderPhrases are left by templates and editors.
	placeholderPhrases = []string{
		"lorem ipsum", "description here", "description goes here", "docstring here", "your description", "_summary_",
		"_description_", "[summary]", "[description]", "insert description", "what this tool is useful for",
		"待补充", "待填写", "待完善", "暂无描述",
	}
	placeholderMarks = []string{"todo", "tbd", "fixme", "xxx", "wip", "placeholder"}
)

func isPlaceholder(text string) bool {
	lower := strings.ToLower(text)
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
			return slices.ContainsFunc([]string{":", "：", "- ", "(", "]", ">", "describe", "write ", "fill ", "add "}, func(next string) bool {
				return strings.HasPrefix(rest, next)
			}) || strings.Trim(rest, ".!") == ""
		}
	}
	return false
}

// vagueness says how a description fails to inform, or returns "". Beyond placeholders it
// judges only English and Chinese.
func vagueness(name, description string) string {
	all := words.Split(description)
	switch {
	case description == "":
		return ""
	case isPlaceholder(description) || len(all) == 0:
		return "is a placeholder"
	case strings.ContainsFunc(description, func(r rune) bool {
		return r > unicode.MaxASCII && unicode.IsLetter(r) && !unicode.Is(unicode.Han, r)
	}):
		return ""
	case strings.ContainsFunc(description, func(r rune) bool { return unicode.Is(unicode.Han, r) }):
		return chineseVagueness(description)
	}
	nameWords := words.Split(name)
	inName := func(word string) bool {
		return slices.ContainsFunc(nameWords, func(other string) bool { return stem(other) == stem(word) })
	}
	telling := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(emptyEnglish, word) })
	switch {
	case len(telling) == 0:
		return "says nothing about it"
	case !slices.ContainsFunc(telling, func(word string) bool { return !inName(word) }):
		return "only repeats its name"
	case len(all) < 3:
		return "is too short"
	}
	return ""
}

// stem is enough to see "searches" in "search" and "creating" in "create".
func stem(word string) string {
	for _, ending := range []string{"ing", "ies", "es", "ed", "s", "e", "y"} {
		if base, found := strings.CutSuffix(word, ending); found && len(base) >= 3 && (ending != "s" || !strings.HasSuffix(base, "s")) {
			return base
		}
	}
	return word
}

// chineseVagueness counts characters, since Chinese has no spaces. Two make about one word.
func chineseVagueness(description string) string {
	for _, word := range emptyChinese {
		description = strings.ReplaceAll(description, word, " ")
	}
	weight := 0
	for _, r := range description {
		if unicode.Is(unicode.Han, r) {
			weight++
		}
	}
	weight += 2 * len(strings.FieldsFunc(description, func(r rune) bool { return r > unicode.MaxASCII || !unicode.In(r, unicode.L, unicode.Nd) }))
	if weight <= 2 {
		return "is too short"
	}
	return ""
}
