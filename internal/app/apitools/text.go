package apitools

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"toolkit/internal/base/words"
)

// maxTextRead is as much of a description as is looked at. Only its opening is ever used.
const maxTextRead = 8000

type rewrite struct {
	pattern     *regexp.Regexp
	replacement string
}

const (
	blockTags  = `p|div|br|hr|li|ul|ol|dl|dt|dd|tr|table|thead|tbody|blockquote|details|summary|section|aside`
	inlineTags = `a|b|i|u|s|em|strong|code|tt|kbd|span|small|big|sub|sup|font|img|td|th|abbr|mark|var|samp|center|` +
		`caption|nobr|para|note|important|warning|fullname|callout|html|body|q`
	linkTarget = `\((?:[^()\n]|\([^()\n]*\))*\)`
)

// markup turns Markdown and HTML into paragraphs of plain text. Only known tags count, so that "Name <address>" stays.
// A Markdown library would add its start-up time to every command.
var markup = sync.OnceValue(func() (rewrites []rewrite) {
	for _, pair := range [][2]string{
		{`(?is)<!--.*?(-->|$)|<(script|style|pre)\b.*?(</(script|style|pre)>|$)`, "\n\n"},
		{"(?ms)^[ \t]*(```|~~~)[^`\n]*$.*?(^[ \t]*(```|~~~)|\\z)", "\n\n"},
		{`(?m)^[ \t]*(>[ \t]?)+(\[![A-Z]+\])?`, ""},
		// Tables, rules, the targets of reference links, and the fences of admonitions.
		{`(?m)^[ \t]*(\|.*|[-=*_ |:]{3,}|\[[^\]\n]+\]:[ \t]+\S+.*|:::.*|\{%.*%\})[ \t]*$`, "\n"},
		{`(?m)^[ \t]*#{1,6}[ \t]+(.*?)[ \t#]*$`, "\n$1\n"},
		{`(?m)^[ \t]*([-*+]|\d{1,2}\.)[ \t]+`, "\n"},
		{`(?i)</?(` + blockTags + `|h[1-6])(\s[^<>]*)?/?>`, "\n\n"},
		{`(?i)</?(` + inlineTags + `)(\s+[^<>=]+=[^<>]*)?\s*/?>`, ""},
		{`!\[[^\]]*\]` + linkTarget, ""},
		{`(?i)\[(learn|read|see) more[^\]]*\]` + linkTarget + `\.?`, ""},
		{`\[((?:[^\[\]]|\[[^\[\]]*\])+)\]` + linkTarget, "$1"},
		{`(^|\s)\[([^\[\]]+)\]\[[^\[\]]*\]`, "$1$2"},
		{`<(https?://[^<>\s]+)>`, "$1"},
		{`\*\*\*?([^*\s](?:[^*]*[^*\s])?)\s?\*\*\*?`, "$1"},
		{`(^|[\s(])(?:\*([\pL\pN](?:[^*\n]*[^*\s])?)\*|__?([\pL\pN](?:[^_\n]*[^_\s])?)__?)($|[\s).,:;!?])`, "$1$2$3$4"},
		{`\\([\\*_{}\[\]()#+.!|<>-])`, "$1"},
	} {
		rewrites = append(rewrites, rewrite{regexp.MustCompile(pair[0]), pair[1]})
	}
	return rewrites
})

var (
	codeSpan       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`+[^`\n]+`+") })
	paragraphBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[ \t]*\n`) })
)

// codeMark holds the place of a code span while the markup around it is removed. visible keeps it out of any input.
const codeMark = "\uE000"

// plainText gives a description on one line, without markup or anything that a person cannot see.
func plainText(text string) string {
	text = visible(strings.ReplaceAll(text[:min(len(text), maxTextRead)], "\r\n", "\n"))
	if strings.ContainsAny(text, "<>[*_`#|\\&\n") {
		text = withoutMarkup(text)
	}
	text = words.OneLine(text)
	if len(text) < 100 && stopgap().MatchString(text) {
		return ""
	}
	return pointer().ReplaceAllString(text, "$1")
}

// stopgap is what a document's author left in place of a description.
var stopgap = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:todo|tbd|fixme|n/a)(?::| - |\.?$)|no description|description (?:goes )?here)`)
})

// pointer is a sentence that sends its reader elsewhere, where a model cannot go.
var pointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([.!?]"?) (?:For (?:more|further|additional) (?:info|details)|(?:Learn|Read) more|` +
		`See (?:below|above|also|here)|More info)(?:\S*[^\s.]|\s)*(?:\."?|$)`)
})

func withoutMarkup(text string) string {
	var spans []string
	text = codeSpan().ReplaceAllStringFunc(text, func(span string) string {
		spans = append(spans, strings.Trim(span, "`"))
		return codeMark + string(rune(0xF0000+len(spans)-1))
	})
	for _, each := range markup() {
		text = each.pattern.ReplaceAllString(text, each.replacement)
	}
	var paragraphs []string
	for _, paragraph := range paragraphBreak().Split(text, -1) {
		if paragraph = words.OneLine(paragraph); paragraph != "" {
			paragraphs = append(paragraphs, paragraph)
		}
	}
	for i := range len(paragraphs) - 1 {
		paragraphs[i] = sentence(paragraphs[i])
	}
	text = html.UnescapeString(strings.Join(paragraphs, " "))
	for i, span := range spans {
		text = strings.Replace(text, codeMark+string(rune(0xF0000+i)), span, 1)
	}
	return visible(text)
}

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r), r == utf8.RuneError, unicode.Is(unicode.Variation_Selector, r),
			unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
			return -1
		}
		return r
	}, text)
}

// printable gives a document's text as one line that is safe for a terminal.
func printable(text string) string { return words.OneLine(visible(text)) }

// sentence ends a text with a full stop, unless it has some mark there.
func sentence(text string) string {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `")`))
	if text == "" || strings.ContainsRune(".!?:;,…。！？：", last) {
		return text
	}
	return text + "."
}

// opening gives the whole sentences that fit in a length. The first may be twice as long before it is cut.
func opening(text string, length int) string {
	runes := []rune(text)
	if len(runes) <= length {
		return text
	}
	end := 0
	for i := 0; i < min(len(runes), 2*length) && (end == 0 || i < length); i++ {
		if endsSentence(runes, i) {
			end = i + 1
		}
	}
	if end > 0 {
		return string(runes[:end])
	}
	if len(runes) <= 2*length {
		return text
	}
	cut := string(runes[:2*length])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)/2 {
		cut = cut[:space]
	}
	return cut + "…"
}

func endsSentence(runes []rune, at int) bool {
	if strings.ContainsRune("。！？", runes[at]) {
		return true
	}
	if !strings.ContainsRune(".!?", runes[at]) || at+1 < len(runes) && runes[at+1] != ' ' {
		return false
	}
	before := strings.ToLower(string(runes[max(at-4, 0):at]))
	return !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") && !strings.HasSuffix(before, " vs")
}

// joinSentences puts texts one after another, and leaves out the empty ones.
func joinSentences(texts ...string) (joined string) {
	for _, text := range texts {
		if text != "" {
			joined = strings.TrimPrefix(sentence(joined)+" "+text, " ")
		}
	}
	return joined
}
