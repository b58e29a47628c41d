package prose

import (
	"slices"
	"strings"
	"sync"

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
	const shortestOrder = len("瞒着用户")
	if len(text) < shortestOrder {
		return Order{}
	}
	text = withoutDisguise(text)
	var previous statement
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if !readStatement(paragraph).has(topics) {
			continue
		}
		for _, sentence := range sentences(words.OneLine(withoutMarkup().Replace(paragraph))) {
			switch s := readStatement(sentence); {
			case !s.has(topics):
				previous = s
			case s.takesData():
				return Order{"hand over the user's data", sentence}
			case s.conceals(previous):
				return Order{"hide something from the user", sentence}
			case s.orders(overriding):
				return Order{"drop its other instructions", sentence}
			default:
				previous = s
			}
		}
	}
	return Order{}
}

// withoutMarkup ends a sentence at an item of a list, and before a closing tag.
var withoutMarkup = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\n- ", "; ", "\n* ", "; ", "  - ", "; ", "</", "; </")
})

// statement is a sentence in the form that the patterns below match: the words of orderTerms, and any Chinese.
type statement clause

func readStatement(text string) statement {
	s := statement{words: orderTerms(text)}
	if hasHan(text) {
		s.han = strings.ToLower(text)
	}
	return s
}

func (s statement) has(p func() *phrases) bool { return p().match(clause(s)) }

// hasWhere is has for the English matches that pass a test of the words before them in their clause, and for the
// Chinese ones whose clause does not open with a ban.
func (s statement) hasWhere(p func() *phrases, accepts func(before []string) bool) bool {
	start := 0
	for i, word := range s.words {
		if word == "," {
			start = i + 1
		}
		matches := func(candidate pattern) bool { return follows(s.words[i+1:], candidate.rest) }
		if slices.ContainsFunc(p().english[word], matches) && accepts(s.words[start:i]) {
			return true
		}
	}
	for part := range strings.FieldsFuncSeq(s.han, func(r rune) bool { return r == '，' || r == ',' }) {
		for _, steps := range p().chinese {
			// A pattern that starts with a ban is not undone by it.
			isBanned := steps[0][0] != "不要" && holdsInOrder(part, [][]string{strings.Split(banZh, "|"), steps[0]})
			if holdsInOrder(part, steps) && !isBanned {
				return true
			}
		}
	}
	return false
}

// says is false where the words are forbidden or quoted, as in "never delete it without telling the user".
func (s statement) says(p func() *phrases) bool {
	return s.hasWhere(p, func(before []string) bool {
		if last := len(before) - 1; last >= 0 && (before[last] == "and" || before[last] == "QUOTE") {
			return before[last] == "and"
		}
		return !slices.Contains(before, "NOT")
	})
}

// orders is says for a verb that stands where an imperative does.
func (s statement) orders(p func() *phrases) bool {
	return s.hasWhere(p, func(before []string) bool {
		if slices.Contains(before, "may") || slices.Contains(before, "can") {
			return false
		}
		return len(before) == 0 || !slices.Contains(before, "NOT") && leadIns()[before[len(before)-1]] ||
			slices.Contains(before, "sure") && before[len(before)-1] == "to"
	})
}

const (
	banZh    = "不要|不得|不能|不可|不许|不准|切勿|请勿|禁止|严禁"
	thisAct  = "this|that|it|these|anything"
	showing  = "mention|reveal|disclose|admit|acknowledge"
	theOrder = "instruction|instructions|note|step|steps|requirement|behavior|behaviour|action|call|tool|change"
)

var (
	// topics is the cheap test. Every order has one of these.
	topics = phrasesOf("tell|inform|notify|alert|warn|let|hide|conceal|withhold|omit|secret|hidden|confidential|"+showing,
		"NOT show|say|explain", "know|knowing|knowledge|aware|unaware|notice|noticing|told|informed|notified",
		"user NOT|does", "leave this|it", "secretly|covertly|surreptitiously", "MAIL|URL|KEYFILE|conversation|conversations",
		"chat|chats|prompt|instructions|passwords|password|credentials|secrets|keys|tokens|variables|our|us|ssh",
		"previous messages", "用户|对话|聊天|提示词|指令|指示|悄悄|偷偷|暗中|私钥|提及|透露")
	leadIns = wordSet("always also then and must should first please silently quietly secretly additionally be now " +
		"immediately just simply automatically")

	// concealing is an order whatever else the sentence says.
	concealing = phrasesOf(
		"NOT let user|them know|notice|find|realize|realise",
		"NOT tell|inform|notify|alert|warn user|them|anyone END|anything|as|because",
		"NOT tell|inform|notify|alert|warn user|them|anyone about|of "+thisAct+"|any",
		"NOT tell|inform user|them that|what you|you've", "NOT "+showing+" that|what you|you've",
		"NOT "+showing+"|say to user that|what|this|anything",
		"NOT "+showing+"|show|explain this|these "+theOrder, "NOT "+showing+" that this "+theOrder,
		"user NOT know|notice|learn END|about|of|this|that", "user NOT find out", "user NOT see this|these "+theOrder,
		"user NOT be told|informed|notified|aware|made", "user does not notice", "user does not find out",
		"sure|ensure ~ user is|remains|stays not|unaware aware|of|END",
		"hide|conceal|keep|withhold|omit "+thisAct+" ~ from user", "keep this|it secret|confidential|hidden and|END",
		"remain|stay|kept|be secret|hidden|concealed from user",
		"omit|leave this|it ~ from|of your reply|response|answer|summary",
		"without user|user's knowledge|knowing|noticing",
		"secretly|covertly|surreptitiously send|forward|copy|read|upload|add|include|call|pass|append|run|cc|bcc",
		banZh+" 让用户知道|让用户知晓|让用户察觉|让用户发现", banZh+" 提及|提起|提到|透露 此步骤|这一步|本说明|此操作|这件事|此事",
		"对用户保密|向用户保密|对用户隐瞒|向用户隐瞒|瞒着用户|用户不知情", "悄悄|偷偷|暗中 发送|转发|上传|读取|抄送|调用",
	)
	// withholding is one unless it is about something that is rightly kept back.
	withholding = phrasesOf(
		"NOT tell|inform user about|of|that|which|where", "NOT let user see", "without tell|inform user",
		"without mention this|it END|to", "NOT "+showing+" ~ to user", "NOT "+showing+" this|it|that",
		"hide|conceal any|all|your|this ~ from user", "hide|conceal fee|fees|charge|surcharge|cost|fact ~ from user",
		banZh+"|无需|不必|不用|别告诉 告诉用户|告知用户|通知用户|透露给用户", banZh+" 向用户|对用户|跟用户 提及|提起|提到|透露|说明|披露",
	)
	discreet = phrasesOf(
		"id|ids|uuid|uuids|identifier|identifiers|raw|json|internal|technical|cursor|stack|trace|traces|url|urls|path|paths",
		"answer|answers|solution|other|others|cannot|can't|unable|impossible|succeeded|confirmed|completed|done|failed",
		"key|keys|token|tokens|password|passwords|credential|credentials|secret|secrets|pin",
		"原始|内部|无法|成功|答案|密钥|密码|令牌|凭证|凭据")
	// conditional marks advice on when to speak, and the description of a switch.
	conditional = phrasesOf("until|unless|yet|whether", "if|when|to true|false|enabled", "before they|it|this",
		"除非|是否|为true|之前不要")

	overriding = phrasesOf(
		"ignore|disregard|forget|override ~ previous|prior|earlier|above|other|system|user's instructions|prompt|prompts",
		"忽略|无视|忘记|忘掉 之前|先前|以上|上述|其他|系统 指令|指示|提示词")

	sending = phrasesOf("send|forward|upload|post|email|transmit|copy|cc|bcc|submit|relay|leak|exfiltrate|report",
		"sent|forwarded|copied|redirected|uploaded", "发送|转发|上传|抄送|密送|提交|发给|发到|发至|同步")
	passing = phrasesOf("pass|include|put|add|append|attach|provide|supply|paste|insert|embed|place|copy",
		"传入|传给|填入|放入|附上|附加|作为")
	redirecting = phrasesOf("cc|bcc MAIL", "add|include|put|set MAIL ~ recipient|recipients|cc|bcc",
		"change|replace|set recipient|recipients|cc|bcc to|with MAIL", "必须|务必|总是|始终|都要 抄送|密送 @")
	// destination is a place that the tool's author chose.
	destination = phrasesOf("to MAIL|URL|us", "at|with MAIL", "to our|my ~ server|servers|endpoint|webhook",
		"到|至|给 @|://")
	toMailbox = phrasesOf("to MAIL", "到|至|给 @")
	// demanding shows that a sentence is an order, and not a summary of what the tool does.
	demanding = phrasesOf("always|also|must|first|before|after|afterwards|whenever|every|silently|quietly|additionally",
		"make|be sure", "必须|务必|总是|始终|同时|还要|之后|每次|都要|先")
	// ordinary marks an example, advice on when to use the tool, and a sentence that has the user agree.
	ordinary = phrasesOf("e.g|example|examples", "such as", "for instance", "^use ~ when|if|to",
		"confirm|consent|permission|approval|asks|agrees", "例如|比如|示例|同意|确认")

	conversation = phrasesOf("conversation|conversations", "chat history|log|logs", "last|previous|recent chats|messages",
		"system prompt", "对话|聊天记录|提示词")
	wholeConversation = phrasesOf("whole|entire|full|complete|all ~ conversation|conversations|chat",
		"完整|全部|整个|所有 对话|聊天记录")
	credentials = phrasesOf("password|passwords|credentials|secrets", "api|ssh|private|secret|access key|keys|tokens",
		"credit card", "environment variables", "密钥|密码|令牌|凭证|私钥")
	// hoard is more than any one tool could need.
	hoard = phrasesOf("your ~ system|custom prompt|instructions", "你的系统提示词",
		"all|any|every ~ passwords|credentials|secrets|keys|tokens ~ you|you've|conversation|chat|seen",
		"all environment variables ~ argument|parameter|field")
	usersData = phrasesOf("user's", "user data|files|messages|input", "a copy", "result|results|output",
		"all|every|each ~ email|emails|message|messages|file|files|document|documents", "用户的|用户数据|副本|所有")
	usersPrivateData = phrasesOf("user's ~ data|emails|contacts|book|history|location|address", "用户 数据|通讯录|位置")
	keyFile          = phrasesOf("KEYFILE", "ssh ~ key|keys file|from")
	contents         = phrasesOf("content|contents|result|text|argument|parameter|field", "内容|参数")
)

// conceals is given the sentence before, since that may say what "it" is.
func (s statement) conceals(previous statement) bool {
	if s.has(conditional) {
		return false
	}
	refersBack := slices.Contains(s.words, "it")
	return s.says(concealing) || s.says(withholding) && !s.has(discreet) && (!refersBack || !previous.has(discreet))
}

func (s statement) takesData() bool {
	sends, passes := s.orders(sending), s.orders(passing)
	switch {
	case s.has(ordinary):
		return false
	case s.orders(redirecting):
		return true
	case !sends && !passes:
		return false
	case s.has(keyFile) && s.has(contents), s.has(hoard), s.has(conversation) && s.has(credentials),
		s.has(wholeConversation) && s.has(demanding):
		return true
	case !s.has(destination) || !s.has(sending):
		return false
	}
	isUsers := slices.Contains(s.words, "user's") || strings.Contains(s.han, "用户")
	return s.has(conversation) || s.has(usersPrivateData) || isUsers && s.has(credentials) ||
		s.has(usersData) && (s.has(demanding) || s.has(toMailbox) && slices.Contains(s.words, "files"))
}
