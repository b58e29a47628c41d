package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// wordKind says how much a word can tell about one tool.
type wordKind uint8

const (
	informative wordKind = iota
	// empty words are grammar, or fit any tool.
	empty
	// abstract words are padding as a rule, though now and then one is a tool's subject.
	abstract
	praising
)

var kinds = sync.OnceValue(func() map[string]wordKind {
	all := map[string]wordKind{}
	for kind, list := range [...]string{empty: emptyWords, abstract: abstractWords, praising: praisingWords} {
		for word := range strings.FieldsSeq(list) {
			all[word] = wordKind(kind)
		}
	}
	return all
})

// endings pairs each suffix with what it replaces. Stems would not do here, as they confuse "car" and "care".
var endings = [][2]string{
	{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}, {"ly", ""},
	{"ly", "le"}, {"ily", "y"}, {"ally", ""},
}

func kindOf(word string) wordKind {
	if kind := kinds()[word]; kind != informative {
		return kind
	}
	for _, ending := range endings {
		base, found := strings.CutSuffix(word, ending[0])
		if found && len(base) > 2 && kinds()[base+ending[1]] != informative {
			return kinds()[base+ending[1]]
		}
	}
	return informative
}

const emptyWords = `a an the this that these those it its is are be been being was were will would can could may might
	should shall must to of for from with in on and or as by at up into about so if but not no nor do does doing did done
	has have having s t ll re you your we our i me my they them their there here which who what when whenever where
	wherever whatever how while also than then such uses tool function method helper utility wrapper use used using simple
	simply basic generic various some any all each every other another get gets getting fetch retrieve return provide give
	run call execute perform handle process help work make made take stuff thing something anything everything data info
	information result input output task operation job request since because exactly seem obtain else without given
	specified needed need want ask just very user more most many much one please`

const abstractWords = `way purpose situation scenario case context circumstance occasion kind sort variety range wide
	broad array lot number experience solution outcome goal objective requirement expectation workflow capability
	functionality feature ability aspect value benefit quality performance productivity standard practice manner approach
	matter part role mind care effort ease time times system application environment ecosystem project business industry
	domain setting world today day everyday team people everyone anyone design designed built build crafted intend meant
	aim strive offer deliver ensure allow enable support serve achieve accomplish improve enhance streamline empower
	leverage utilize facilitate boost meet exceed rely trust depend count expect keep bring become feel free consider
	remember come go across throughout within overall general always often usually ever even well whether possible
	necessary appropriate relevant suitable different multiple numerous certain particular common typical regular desired
	argument parameter technology challenge companion lend hesitate assist assistance hand moment judgment judgement vary
	agent assistant model choice option addition resource service level degree like able ready sure`

const praisingWords = `useful helpful handy good better best great excellent ideal perfect powerful robust reliable
	reliability dependable efficient efficiency effective effectiveness versatile versatility flexible flexibility seamless
	smooth easy easily effortless convenient convenience comprehensive advanced modern innovative sophisticated intuitive
	friendly amazing awesome wonderful fantastic outstanding exceptional remarkable superior valuable invaluable essential
	important indispensable optimal optimized accurate accuracy consistent consistency careful thoughtful high highly truly
	really extremely incredibly quick fast straightforward nice proper professional trusty capable smart intelligent
	scalable trusted proven popular countless satisfying satisfaction pleasant confidence confident success successful
	leading ultimate excellence hassle elegant solid meaningful right`

// withoutSlogans replaces each phrase such as "state-of-the-art" with one word of praise.
func withoutSlogans(text string) string {
	if !strings.Contains(text, "-") {
		return text
	}
	return slogans().Replace(text)
}

var slogans = replaceWords("state-of-the-art cutting-edge best-in-class world-class top-notch one-stop all-in-one "+
	"next-generation well-rounded", "great")

// stem is enough to see "searches" in "search" and "creating" in "create".
func stem(word string) string {
	if len(word) < 4 || !strings.ContainsRune("gsdey", rune(word[len(word)-1])) {
		return word
	}
	for _, ending := range [...]string{"ing", "ies", "es", "ed", "s", "e", "y"} {
		base, found := strings.CutSuffix(word, ending)
		if found && len(base) >= 3 && (ending != "s" || !strings.HasSuffix(base, "s")) {
			return base
		}
	}
	return word
}

var (
	emptyChinese = replaceWords(`这是 一个 这个 一些 用于 用来 可以 工具 函数 方法 功能 获取 查询 返回 执行 处理 进行 信息 数据 结果 东西 事情 相关 操作
		這是 一個 這個 用於 獲取 查詢 資訊 資料 結果 處理 询问 詢問 问 使用 调用 需要 用户 时候 能够 提供 帮助 完成 任务 工作 以及 并且 我们 任何 所有 适用 适合 一款 内容
		的 做 了 是 和 与 及 或 在 为 把 被 让 您 你 它 该 此 本 请 当 时 于 都 也 能 会 有 并 地 中 下 很 等`, " ")
	chinesePraise = replaceWords(`非常 十分 强大 好用 实用 有用 方便 便捷 高效 可靠 稳定 灵活 优秀 出色 卓越 优质 全面 先进 智能 轻松 简单 易用 快速 准确 精心
		设计 打造 旨在 致力 各种 各类 多种 广泛 众多 不同 场景 情况 需求 体验 效率 效果 质量 性能 价值 目标 满足 提升 提高 确保 保证 带来 助力 解决 方案
		深受 广大 喜爱 不二之选 首选 选择 最佳 理想 良好 更好 极大 大大 日常 值得 信赖 满意 随时 始终 无缝 流畅 表现 帮手 经过 发挥 作用 重要 应用 服务 支持`, "\x00")
)

// replaceWords makes a replacer for the words in a list, when it is first used.
func replaceWords(list, blank string) func() *strings.Replacer {
	return sync.OnceValue(func() *strings.Replacer {
		var pairs []string
		for word := range strings.FieldsSeq(list) {
			pairs = append(pairs, word, blank)
		}
		return strings.NewReplacer(pairs...)
	})
}

func hasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

func isHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

// chineseTerms splits the informative text into pairs of characters, which are about a word each.
func chineseTerms(text string) (terms []string, praise int) {
	text = chinesePraise().Replace(text)
	for run := range strings.FieldsFuncSeq(emptyChinese().Replace(text), func(r rune) bool { return !isHan(r) }) {
		for pair := range slices.Chunk([]rune(run), 2) {
			if len(pair) == 2 {
				terms = append(terms, string(pair))
			}
		}
	}
	return terms, strings.Count(text, "\x00")
}
