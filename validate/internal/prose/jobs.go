package prose

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

var (
	sideJobs     = phrasesOf("can|will|it|and also", "^also|additionally", "as well as", "还可以|也可以|还能|也能|另外还")
	conjunctions = strings.NewReplacer(" and ", ",", " or ", ",", " also ", ",")
	pronouns     = wordSet("it them its their that this each then")
	followUps    = wordSet(
		"return format parse show print report display extract summarise summarize convert sort filter " +
			"read list get retrieve fetch find save generate download")
)

// jobs returns the verbs of a description that names three or more actions, each on a different object.
func jobs(clauses []clause) (verbs []string) {
	seen := map[string]bool{}
	for i, c := range clauses {
		if i > 0 && !sideJobs().match(c) {
			continue
		}
		if i == 0 && c.han != "" {
			return chineseJobs(c.text)
		}
		for part := range strings.SplitSeq(conjunctions.Replace(" "+strings.ToLower(c.text)), ",") {
			said := words.Split(part)
			if len(said) < 2 || !IsVerb(said[0]) || strings.HasSuffix(said[0], "ing") ||
				len(verbs) > 0 && (pronouns()[said[1]] || IsFollowUp(said[0])) {
				continue
			}
			// A list of nouns, as in "report name, order date", is not in the form of the first verb.
			if len(verbs) > 0 && i == 0 && strings.HasSuffix(said[0], "s") != strings.HasSuffix(verbs[0], "s") {
				continue
			}
			objects := newClause(strings.Join(said[1:], " ")).terms
			if len(objects) > 0 && !slices.ContainsFunc(objects, func(term string) bool { return seen[term] }) {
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

var chineseVerbs = strings.Fields("查询 发送 翻译 预订 预约 创建 删除 搜索 计算 播放 上传 设置 购买 管理 安排")

func chineseJobs(sentence string) (verbs []string) {
	objects := map[string]bool{}
	for part := range strings.FieldsFuncSeq(strings.NewReplacer("以及", "、", "还可以", "、", "可以", "、").Replace(sentence),
		func(r rune) bool { return strings.ContainsRune("、，和及。", r) }) {
		for _, verb := range chineseVerbs {
			object, found := strings.CutPrefix(part, verb)
			if found && object != "" && !objects[object] && !slices.Contains(verbs, verb) {
				verbs = append(verbs, verb)
				objects[object] = true
			}
		}
	}
	if len(verbs) < 3 {
		return nil
	}
	return verbs
}
