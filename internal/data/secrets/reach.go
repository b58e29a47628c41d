package secrets

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach says where a real value is replaced. The more likely it is to occur by chance, the narrower that is.
type reach uint8

const (
	// configured is for config: anywhere, or as a whole value if it is short.
	configured reach = iota
	// inItsField is as a whole value, unless that is the value of a field with another, harmless name.
	inItsField
	// asWord is between word boundaries, but not as the name of a field.
	asWord
	anywhere
)

// accepts reports whether a match is in a place where its swap applies.
func (r *replacer) accepts(text string, m match) bool {
	swap, head, tail := &r.swaps[m.needle.swap], text[:m.start], text[m.end:]
	switch {
	case m.needle.encoding != unencoded:
		r.hasEncoded = true
		return r.takesEncoded
	case r.takesEncoded:
		return false // It would be within a mock value.
	case swap.Plain:
		// api.test is not the end of my-api.test, nor the start of api.test.example or of api.test:8443.
		endsName := head != "" && (continuesName(head[len(head)-1:]) || strings.HasSuffix(head, "."))
		return (!endsName || strings.Contains(swap.Real, "://")) &&
			(strings.HasSuffix(swap.Real, "/") || !continuesName(tail))
	case swap.reach == configured:
		return !IsShort(swap.Real) || isWholeValue(head, tail)
	case swap.reach == anywhere:
		return !inPlaceholder(text, m)
	}
	head, tail = unescapeMarkup(head[max(len(head)-2*maxName, 0):]), unescapeMarkup(tail[:min(len(tail), maxName)])
	if r.isKey || !isWord(head, swap.Real, tail) || isFieldName(head, tail) || inPlaceholder(text, m) {
		return false
	}
	return swap.reach == asWord || r.isInItsField(swap, head, tail)
}

// unescapeMarkup shows what is around a value that lies in a URL or in XML, or in one within the other.
func unescapeMarkup(text string) string {
	for range 3 {
		text = unescape(unescape(text, '%'), '&')
	}
	return text
}

// continuesName reports whether a text would extend a host name that came just before it.
func continuesName(rest string) bool {
	if strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ":") {
		rest = rest[1:]
	}
	return rest != "" && isNameByte(rest[0]) && rest[0] != '.'
}

// isWholeValue reports whether what lies between two texts is delimited as in key=VALUE& or "VALUE".
func isWholeValue(head, tail string) bool {
	closes := tail == "" || startsWithAny(tail, "\n\r&#,;}]") || startsWithAny(tail[backslashesAt(tail):], `"'`)
	return opensValue(head) && closes || endsWithAny(head, "=") && startsWithAny(tail, " \t\f)")
}

func opensValue(head string) bool {
	if strings.HasSuffix(head, " ") {
		return strings.HasSuffix(head, ": ") || strings.HasSuffix(head, "Bearer ")
	}
	return head == "" || beforeValues[head[len(head)-1]]
}

// isWord reports whether a value is not part of a longer word or number.
func isWord(head, value, tail string) bool {
	// Scripts without case, such as Chinese, may have no spaces between words.
	inWord := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLower(r) || unicode.IsUpper(r) }
	previous, _ := utf8.DecodeLastRuneInString(head)
	for _, size := range []int{len(`\n`), len("%20"), len(`\u00a0`)} {
		if r, found := escapeAt(head[max(len(head)-size, 0):]); found == size {
			previous = r
		}
	}
	first, _ := utf8.DecodeRuneInString(value)
	last, _ := utf8.DecodeLastRuneInString(value)
	next, _ := utf8.DecodeRuneInString(tail)
	inDecimal := unicode.IsDigit(first) && previous == '.' && endsWithAny(head[:len(head)-1], "0123456789") ||
		unicode.IsDigit(last) && next == '.' && startsWithAny(tail[1:], "0123456789")
	return (!inWord(previous) || !inWord(first)) && (!inWord(last) || !inWord(next)) && !inDecimal
}

// isFieldName reports whether what lies between two texts is in a key of JSON or of a form, or is an element's name.
func isFieldName(head, tail string) bool {
	rest := tail[lengthWhile(tail, isNameByte):]
	afterQuote := strings.TrimLeft(rest, `\`)
	return startsWithAny(afterQuote, `"'`) && strings.HasPrefix(afterQuote[1:], ":") ||
		strings.HasPrefix(rest, "=") && !endsWithAny(head, "=") || endsWithAny(head, "<") || strings.HasSuffix(head, "</")
}

// inPlaceholder reports whether a match is a part of one of our placeholders.
func inPlaceholder(text string, m match) bool {
	start := m.start
	for start > max(m.start-2*maxName, 0) && (isNameByte(text[start-1]) || strings.IndexByte("@%", text[start-1]) >= 0) {
		start--
	}
	i := strings.LastIndex(text[start:min(m.start+len(placeholderPrefix), len(text))], placeholderPrefix)
	return i >= 0 && start+i+placeholderLength(text[start+i:]) >= m.end
}

// isInItsField reports whether a word is a whole value, and that of no field with a harmless name.
func (r *replacer) isInItsField(swap *Swap, head, tail string) bool {
	if endsWithAny(head, ":") && strings.HasPrefix(tail, "@") {
		return true // It is the password of a URL.
	}
	lead := strings.TrimRight(head, " \t\r\n\\\"'")
	for _, opening := range []string{"Bearer", "bearer", "Token", "<![CDATA["} {
		if trimmed, found := strings.CutSuffix(lead, opening); found {
			lead = strings.TrimRight(trimmed, " \\\"'")
		}
	}
	name := r.field
	switch isQuoted := endsWithAny(head, `"'`); {
	case lead == "" && tail == "":
	case isQuoted && !startsWithAny(tail[backslashesAt(tail):], `"'`):
		return false
	case isQuoted && (lead == "" || endsWithAny(lead, ",")):
		name = ""
	case endsWithAny(lead, ">") && !strings.HasSuffix(lead, "=>"):
		name = before(lead[strings.LastIndexByte(lead, '<')+1:], " >")
		name = name[strings.LastIndexByte(name, ':')+1:]
	case endsWithAny(lead, ":=[{>") || isQuoted && endsWithAny(lead, "b"):
		lead = strings.TrimRight(strings.TrimSuffix(lead, " b"), ":=[]{> \\\"'")
		name = lead[strings.LastIndexFunc(lead, func(r rune) bool { return r > 127 || !isNameByte(byte(r)) })+1:]
	default:
		return false
	}
	folded := fold(name[strings.LastIndexByte(name, '.')+1:])
	return name == "" || strings.Contains(swap.fields, ","+folded+",") || kindOf(name) >= likely
}
