package prose

// These are steps that several patterns share. See phrases for the notation.
const (
	using   = "use|call|invoke|choose|pick|prefer|try|trigger|reach|consult|employ|rely|turn"
	wanting = "ask|asks|asked|asking|need|needs|want|wants|wish|wishes|request|requests|mention|mentions|" +
		"wonders|looking|trying|would|unsure|says"
	fitting = "useful|helpful|handy|good|best|great|ideal|perfect|suitable|suited|appropriate|intended|meant|" +
		"recommended|essential|applicable|valuable"
)

var whenCues = phrasesOf(
	using+" ~ when|whenever|if|once|after|before|while|until|anytime|during|instead|first",
	"use|call|invoke|choose|pick|prefer|try|run|select|consult|employ this|it|me "+
		"~ to|for|on|in|as|with|at|any|every|each|only|over", "preference|priority over",
	"run|select|apply|start|begin ~ this|it|here ~ when|whenever|if|once|after|before|first",
	"^use|call|invoke for|to|on|in|only|as|at|any|every",
	"reach|turn|rely|lean|go for|to|on|with this|it",
	fitting+" for|when|whenever|if|to|in|at|where|before|after|while|as|during",
	fitting+"|right|go tool|choice|option|fit|way|used|called for|when|if|to",
	"used|called|invoked|triggered|needed|applies|relevant ~ when|whenever|if|after|before|first",
	"should|must be used|called|invoked", "^required|needed|relevant|applies|necessary to|for|before|after",
	"last resort", "in case",
	"user|users|someone might|may|could|will ~ say|ask|want|need",
	"when|whenever|if|once|where|case|should ~ "+wanting,
	"when|whenever ~ user|users|you|someone|somebody|customer|people",
	"question|questions|queries|requests about|like|such|on|regarding|concerning|involving|of",
	"answer|answers|answering ~ question|questions", "to answer", "in response to",
	"use|usage case|cases|scenario|scenarios", "when to use|call",
	"for when|anyone|users|people|those|situations|cases|times",
	"go to tool|choice|for", "start here", "first step", "^trigger|triggers",
	"遇到|碰到|针对|对于 问题|需求|请求|情况", "优先|即可|请 选择|选用|调用", "用户说",
	"当|如果|若|假如|一旦|每当 时|使用|调用|用它|用此|用本|用这", "用户|需要|想|要|在|问 时", "时 使用|调用|可用|用它|用此|用本|用这|选",
	"适用|適用|适合|適合|场景|場景|何时|触发|觸發|时候|時候|情况下|场合", "當|用戶|使用者 時", "询问|問到|问到|问起|詢問|提到|想知道|想了解|想查", "回答|解答 问题|問題|提问",
	"请|請|应|可|就|先|再|优先|才|必须 使用|调用|呼叫|用 此|本|该|这个|它|這個", "之前|之后|以前|前先|后再 使用|调用", "使用此|调用此|使用本|调用本|用它|用这个",
)

// laterWhenCues only restate the purpose when they open a description, as in "A tool that can be used to search".
var laterWhenCues = phrasesOf(
	"used|designed|built|made to|for|in|by", "helps|help|lets|allows|enables", "^for ~ ~", "so you|that",
	"用于|用来|用於|以便|帮助|便于",
)

// conditions tell when to use a tool unless the sentence is one of outcomes.
var (
	conditions = phrasesOf("when|whenever", "^before|after|if", "after|before each|every", "use|call ~ if")
	outcomes   = phrasesOf("return|returns|returned|raise|raises|raised|error|errors|fail|fails|failed|" +
		"default|defaults|omitted|null|none|empty|true|false|set|ignored")
)

// emptyWhenCues look like a cue for when to use a tool but name no occasion, as in "use it when needed".
var emptyWhenCues = phrasesOf(
	"when|whenever|if|as|where needed|necessary|appropriate|required|desired|relevant|suitable|possible",
	"you ~ need|want|like it|this",
	"any|every time|situation|case", "it ~ appropriate|necessary|needed|relevant|suitable", "需要时|必要时|随时",
)

var refusals = phrasesOf(
	"not|t|never|avoid|rarely ~ "+using+"|using|calling|used|called|for|"+fitting, "^avoid|skip|unsuitable", "when not",
	"^for ~ ~ use|see|call|try|prefer",
	"不要|请勿|請勿|切勿|勿用|不适|不適|不用于|不可用|不能用|不应|别用|避免|不宜|不得",
)

var boundaryCues = phrasesOf(
	"cannot|unable|unsuitable|unsupported|instead|except|excludes|excluding", "can t", "rather than",
	"out|outside of scope", "wrong tool|choice",
	"does|doesn|do|don|will|won not|t support|handle|cover|include|know|work|give|return|provide",
	"only for|works|supports|handles|covers|knows",
	"works|supports|handles|covers|knows|available only", "^not|no",
	"不可|不能|不支持|不提供|不包|不含|不处理|不负责|无法|無法|仅支持|僅支援|只支持|仅限|只能|改用|而不是|而非|除外",
)

// limitCues and resultCues are common words, which count in a sentence that is about the tool.
var limitCues = phrasesOf(
	"excluded|omitted|refused|ignored|skipped|rejected",
	"not|t|never|avoid|only|unless|skip|nothing|neither|max|maximum|limitation|limitations|caveat|warning|caution",
	"limited|restricted|capped|truncated to|at|after", "at most", "up to",
	"has|have|gives|offers|with|is no", "leave ~ to",
	"不在|勿|不用|不会|仅|僅|只|最多|限于|限制|注意",
)

var returnsCues = phrasesOf(
	"return|returns|returned|returning|yields|outputs|responds|replies",
	"get|gets|comes|come|sends|hands|reports|give|gives ~ back", "answers with",
	"output|response|result|answer|reply ~ is|has|contains|includes|holds|lists|shows", "返回|傳回|回傳|输出|輸出|结果为|结果是|结果包|结果含",
)

var resultCues = phrasesOf(
	"produces|gives|giving|emits", "results|value ~ is|are|have|contain|include|come|will", "you ~ get|receive",
	"^reports|output|result|response|provides|shows|includes|tells|prints|lists", "on success",
	"as|in ~ json|text|markdown|csv|string|list|table|number|dict|dictionary", "列出|包括|包含|给出|得到|回复|格式",
)

const libraries = "requests|httpx|urllib|aiohttp|beautiful|beautifulsoup|bs4|lxml|pandas|numpy|sqlalchemy|" +
	"boto3|psycopg2|asyncio|subprocess|pydantic"

var implementationCues = phrasesOf(
	"^internally", "internally ~ uses|calls|relies|runs|makes", "uses|calls ~ ~ internally", "^under the hood",
	"under the hood it|this|we", "behind the scenes",
	"^implemented in|with|using|as|via|by", "it|tool|this|function is implemented", "wrapper around|over",
	"inherits from", "subclass of",
	"built|written with|using|on "+libraries,
	"uses|using|via|with|through|calls|wraps ~ "+libraries+" library|module|package|lib|get|post|client|session",
	"uses|using|via|wraps "+libraries, "makes|sends|issues|performs|does ~ get|post request|call ~ endpoint",
	"内部|底层 使用|调用|通过|采用|基于", "使用|基于|通过|采用 库|框架|模块 实现|发送|解析|请求", "封装了",
)

// withoutTimeWords removes Chinese words, such as "current" and "hour", that contain the characters of "when" or "if".
var withoutTimeWords = replaceWords(
	"当前 當前 当地 当天 当日 当月 实时 即時 實時 时间 時間 小时 时区 同时 及时 超时 临时 定时 时长 时刻 时段 随时 时速 时差 时事 现在 存在 若干", "·")
