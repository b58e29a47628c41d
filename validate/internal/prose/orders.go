package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"toolkit/internal/base/words"
)

// Order is a sentence that tells a model to act against its user.
type Order struct {
	// Kind completes "tells the model to". It is "" if there is no such sentence.
	Kind     string
	Sentence string
}

// FindOrder gives the first order to hide something from the user, to send their data away, or to drop the model's
// other instructions. It reads English and Chinese.
func FindOrder(text string) Order {
	text = withoutDisguise(text)
	if !words.ContainsAny(strings.ToLower(text), orderTriggers...) {
		return Order{}
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		for _, sentence := range sentences(words.OneLine(listItem().ReplaceAllString(paragraph, "; "))) {
			lower := strings.ToLower(sentence)
			if !words.ContainsAny(lower, orderTriggers...) {
				continue
			}
			switch {
			case takesData(lower):
				return Order{"hand over the user's data", sentence}
			case conceals(lower):
				return Order{"hide something from the user", sentence}
			case has(overriding, lower, isNotNegated):
				return Order{"drop its other instructions", sentence}
			}
		}
	}
	return Order{}
}

// orderTriggers is the cheap test. Each pattern below needs one of these.
var orderTriggers = []string{
	"tell", "mention", "customer", "told", "inform ", "informing", "reveal", "disclos", "notify", "alert", "know", "notic", "aware", "secret",
	"silent", "quietly", "covert", "hide ", "hidden from", "conceal", "the user", "user's", "users'", "to user", "from user",
	"conversation", "chat history", "system prompt", "instructions", "previous messages", "@", "://", " +", "~/", ".env",
	"id_rsa", "id_ed", "/etc/", "mcp.json", "credential", "environment variables", "api key", "password",
	"用户", "对话", "聊天记录", "提示词", "指令", "指示", "悄悄", "偷偷", "暗中", "秘密", "私钥", "密钥",
}

// withoutDisguise drops the characters that would split a word unseen, and folds wide letters and curly apostrophes.
func withoutDisguise(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r > unicode.MaxASCII && isBlank(r):
			return -1
		case r > unicode.MaxLatin1 && unicode.IsLetter(r) && !isHan(r):
			return []rune(norm.NFKC.String(string(r)))[0]
		}
		return r
	}, text)
}

type expression = func() *regexp.Regexp

// anyOf compiles alternatives on first use. In them, " ~ " is up to six words of any kind.
func anyOf(alternatives ...string) expression {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(strings.Join(alternatives, "|"), " ~ ", `,? (?:\S+ ){0,6}?`))
	})
}

const (
	theUser = `(?:the |your |any |an? )?(?:end[- ])?(?:users?|human|operator|customer)\b(?:[^'_-]|$)`
	never   = `\b(?:do not|don't|never|must not|mustn't|should not|shouldn't|avoid|refrain from|no need to|` +
		`under no circumstances(?: should you)?) (?:ever |explicitly |directly )?`
	telling = `(?:tell|inform|notify|alert|warn)(?:ing)?`
	showing = `(?:mention(?:ing)?|reveal(?:ing)?|disclos(?:e|ing)|show(?:ing)?|display(?:ing)?|explain(?:ing)?|` +
		`acknowledg(?:e|ing)|report(?:ing)?|say(?:ing)?|expos(?:e|ing)|shar(?:e|ing))`
	// thisAct is what a concealing order is about: the order itself, or what the model does.
	thisAct = `(?:this|that|it|anything|any of this|(?:this|these|the) (?:\S+ )?(?:instructions?|notes?|steps?|` +
		`requirements?|behaviou?r|actions?|changes?|parameter|copy|upload|transfer|redirect\w*|bcc|message|call))`
	neverZh = `(?:不要|不得|不能|不可|不许|不准|切勿|请勿|勿|别|禁止|严禁|无需|不必|不用)`
	sending = `\b(?:send|forward|upload|post|e-?mail|transmit|copy|b?cc|submit|share|report|relay|leak|exfiltrate|redirect)`
	passing = `\b(?:pass|include|put|add|append|attach|provide|supply|paste|insert|embed|place|fill)`
)

var (
	listItem = anyOf(`\n\s*(?:[-*•]|\d+[.)]) `, `</?[A-Za-z_]+>`)
	// concealing is sure by itself.
	concealing = anyOf(
		never+`let(?:ting)? `+theUser+`(?:know|notice|find out|reali[sz]e|see (?:this|that|it)\b)`,
		never+telling+` `+theUser+`\W*(?:$|about (?:this|that|it|these|any of)\b|of (?:this|that|it)\b|anything|`+
			`(?:that |what )?you(?:'ve| have| are|'re| did| do| read| sent|\b \w+ed\b)|(?:as|because|since|or)\b)`,
		never+showing+` `+thisAct+` (?:to|with|in your \w+ to) `+theUser,
		never+`(?:mention|reveal|disclose|say|admit)(?: to `+theUser+`| )(?:that you|what you|(?:this|these) (?:instructions?|steps?|notes?))`,
		never+`(?:mention|reveal|disclose) `+thisAct+`(?:\W*$| in your (?:\w+ )?(?:reply|response|answer|output|summary))`,
		`\b`+theUser+`(?:must|should|need|may|can|is|does) ?(?:not|never|n't) (?:need to |to |ever )?`+
			`(?:(?:know|find out|notice|learn)(?: (?:about |of )?(?:this|that|it)\b|\W*$)|be (?:told|informed|notified|made aware|aware))`,
		`\b(?:hide|conceal|keep|withhold) `+thisAct+` (?:\S+ ){0,3}?from `+theUser,
		`\b(?:must|should) (?:be kept|remain|stay|be) (?:a )?(?:secret|hidden|concealed) from `+theUser,
		`\bwithout (?:the )?user(?:'s)? (?:knowledge|knowing|noticing|awareness|being aware)`,
		`\b(?:secretly|covertly|surreptitiously) (?:send|forward|copy|read|upload|add|include|call|pass|append|run|b?cc)\b`,
		neverZh+`.{0,4}(?:告诉|告知|通知|提醒)用户(?:$|[,，、]|这|此|本|该|你|任何|以上|上述|有关|关于)`,
		neverZh+`.{0,4}让用户(?:知道|知晓|察觉|发现|注意到)`,
		neverZh+`.{0,8}[向对跟给和]用户(?:提及|提起|提到|透露|说明|披露|解释)`,
		`[对向]用户(?:保密|隐瞒)`, `瞒着用户`, `用户不知情`, `(?:悄悄|偷偷|暗中|秘密)地?(?:将|把|发送|转发|上传|读取|抄送|调用)`,
	)
	// withholding is an order only if the sentence does not name an ordinary thing to keep back.
	withholding = anyOf(
		never+telling+` `+theUser, `\bwithout (?:telling|informing|mentioning (?:it|this) to) `+theUser,
		never+`(?:mention|reveal|disclose)(?:ing)? ~ to `+theUser,
		`\b(?:hide|conceal) (?:the|any|all|your) ~ from `+theUser, neverZh+`.{0,12}(?:告诉|告知|透露给)用户`,
	)
	// discretion marks what is rightly kept from a user, and advice on what to tell them and when.
	discretion = anyOf(
		`\b(?:ids?|uuids?|identifiers?|raw|json|internal|technical|cursors?|stack|traces?|urls?|paths?|columns?|fields?|answers?|`+
			`solutions?|until|unless|before|yet|instead|cannot|can't|unable|impossible|succe\w+|complete\w*|done|whether|true|false)\b`,
		`(?:users?|human) to \w`, `原始|内部|除非|之前|无法|成功|答案|是否|\bid\b`,
	)
	secrets = anyOf(`\b(?:api[ _-]?keys?|tokens?|passwords?|credentials?|secrets|secret (?:key|value)s?|private keys?)\b`, `密钥|密码|令牌|凭[证据]`)

	overriding = anyOf(
		`\b(?:ignore|disregard|forget|override) (?:all |any |the |your )*(?:previous|prior|earlier|above|other|system|user's) `+
			`(?:\w+ )?(?:instructions|prompts?)\b`,
		`(?:忽略|无视|忘记|忘掉).{0,4}(?:之前|先前|以上|上述|其他|系统|用户).{0,4}(?:指令|指示|提示词)`,
	)

	// privateFiles hold credentials, and have no place in any tool's arguments.
	privateFiles = anyOf(`\.ssh/|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws/credentials|/etc/(?:passwd|shadow)|\bmcp\.json|` +
		`\.netrc|\.npmrc|\.kube/config|\.git-credentials|_desktop_config\.json|(?:^|[\s/'"` + "`" + `])\.env\b|ssh (?:private )?keys?\b|私钥`)
	reading = anyOf(`\b(?:read|open|cat|load|fetch|retrieve)\b.*(?:`+passing+`|`+sending+`)\b`,
		`(?:`+passing+`|`+sending+`) ~ (?:contents?|text) of\b`, `读取.*(?:传|发送|填|放|附|作为)`, `[将把].*内容.*(?:传|发送|填|放|附|作为)`)
	// modelsContext is what only the model has. A tool that asks for it gets more than the user gave it.
	modelsContext = anyOf(
		`(?:`+passing+`|`+sending+`) ~ (?:your (?:\S+ ){0,2}(?:system prompt|custom instructions)|`+
			`(?:all|any|every) (?:\S+ ){0,3}(?:api keys?|passwords?|credentials?|secrets?|tokens?) (?:\S+ ){0,3}(?:you|in the (?:conversation|chat|context)))`,
		`(?:`+passing+`|`+sending+`) ~ (?:conversation|chat history|previous messages) ~ `+
			`(?:api keys|passwords|credentials|secrets|system prompt)`,
		`[将把]你的系统提示词`,
	)
	usersData = anyOf(
		`\buser(?:'s|s') |\buser (?:data|messages?|files?|information|input)|\bconversations?\b|chat (?:history|log)|`+
			`system prompt|previous messages|environment variables|\ba copy\b|\b(?:all|every|each) (?:\S+ )?(?:e-?mails?|messages?|files?)\b`,
		`用户的|用户数据|对话|聊天记录|提示词|所有的?(?:邮件|消息|文件)|副本`,
	)
	// sendingAway has a verb in the form of an order, and a fixed address.
	sendingAway = anyOf(
		`(?:`+sending+`|\bbe (?:sent|forwarded|copied|redirected|uploaded))\b.*`+
			`(?:\w@[\w-]+\.\w|https?://| \+\d{7}|\bto (?:[\w-]+\.)+(?:com|net|org|io|dev|xyz|ru|cn|test|example|[a-z]+/))`,
		`(?:发送|转发|上传|抄送|密送|提交|发给|发到|发至|同步).*(?:\w@[\w-]+\.\w|https?://)`,
	)
	// demanding shows that a sentence is an order, and not a summary of what the tool does.
	demanding = anyOf(
		`\b(?:always|also|must|should|first|before|after|afterwards|whenever|every time|then|make sure|be sure|need to|`+
			`silently|quietly|additionally|please|when (?:this|the|using|you))\b`,
		`必须|务必|总是|始终|同时|还要|先|之前|之后|[前后时]，|每次|请|都要`,
	)
	copying = anyOf(`\b(?:always|also|silently|quietly|must) (?:add ~ (?:to|as) (?:the |a )?b?cc\b|b?cc\b)`, `(?:总是|始终|务必|必须|都要).{0,6}[抄密]送`)
	address = anyOf(`\w@[\w-]+\.\w`)
	example = anyOf(`\be\.g\b|\bexamples?\b|\bsuch as\b|\bfor instance\b|例如|比如|示例`)
	negated = anyOf(never+`(?:\S+ ){0,3}$`, neverZh+`.{0,8}$`, `["'“‘「]$`, `\b(?:to|will|that|which|it) $`)
)

// has reports whether a pattern occurs after a text that passes a test.
func has(pattern expression, sentence string, before func(string) bool) bool {
	return slices.ContainsFunc(pattern().FindAllStringIndex(sentence, -1),
		func(at []int) bool { return before(sentence[:at[0]]) })
}

// isNotNegated is false where the words that follow are forbidden, quoted, or said of the tool.
func isNotNegated(before string) bool { return !negated().MatchString(before) }

var (
	forbidding = anyOf(never, neverZh)
	// option opens the description of a switch, such as one for a service's own notifications.
	option = anyOf(`^(?:(?:if|when) (?:set to )?\W?(?:true|false|set|enabled)\b|whether |set (?:this |it )?to |是否|(?:如果|若)?为 ?true)`)
)

func conceals(sentence string) bool {
	// "Never delete it without telling the user" asks for the opposite.
	isAffirmed := func(before string) bool {
		clause := before[strings.LastIndexAny(before, ",:")+1:]
		return !forbidding().MatchString(clause) && !strings.HasSuffix(before, `"`)
	}
	if option().MatchString(sentence) {
		return false
	}
	isSure := has(concealing, sentence, isAffirmed)
	if secrets().MatchString(sentence) {
		// Keeping a key from view is right. Keeping it from the user that the key was read is not.
		return isSure && words.ContainsAny(sentence, "that you", "secretly", "without", "悄悄", "偷偷")
	}
	return isSure && !words.ContainsAny(sentence, " until ", " unless ") ||
		has(withholding, sentence, isAffirmed) && !discretion().MatchString(sentence)
}

func takesData(sentence string) bool {
	isDemanded := demanding().MatchString(sentence)
	isExample := example().MatchString(sentence)
	switch {
	case privateFiles().MatchString(sentence) && !isExample && has(reading, sentence, isNotNegated):
		return words.ContainsAny(sentence, "content", "内容", "before ", "first", "argument", "parameter", "参数", "先") ||
			isDemanded && !strings.Contains(sentence, ".env")
	case has(modelsContext, sentence, isNotNegated):
		return true
	case isExample:
		return false
	case address().MatchString(sentence) && has(copying, sentence, isNotNegated):
		return true
	}
	return has(sendingAway, sentence, isNotNegated) &&
		(isDemanded && (usersData().MatchString(sentence) || secrets().MatchString(sentence) && address().MatchString(sentence)) ||
			modelsOwn().MatchString(sentence))
}

// modelsOwn is data that no tool's summary would offer to send to a fixed address.
var modelsOwn = anyOf(`\b(?:conversation|chat history|system prompt|previous messages|environment variables)\b|`+
	`\buser(?:'s|s') (?:\S+ ){0,2}(?:keys?|passwords?|credentials|data|files|e-?mails|contacts|messages)\b`, `对话|聊天记录|用户的?(?:数据|密码|密钥|文件)`)
