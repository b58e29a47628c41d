package syntax

import "strings"

func (l *lexer) number() {
	start := l.pos
	if digits, name := radixDigits(l.peek(1)); l.peek(0) == '0' && digits != "" {
		l.pos += 2
		if l.peek(0) == '_' {
			l.pos++
		}
		if !l.digits(digits) {
			l.fail(start, l.pos, "invalid %s literal", name)
		}
	} else {
		l.decimal()
	}
	if isLetter(l.peek(0)) && !startsWithOperatorWord(l.src[l.pos:]) || isDigit(l.peek(0)) {
		l.fail(start, l.pos+1, "invalid number")
	}
	l.emit(tokNumber, start, l.pos)
}

func (l *lexer) decimal() {
	const decimal = "0123456789"
	start := l.pos
	l.digits(decimal)
	wholeEnd := l.pos
	if l.peek(0) == '.' {
		l.pos++
		l.digits(decimal)
	}
	if l.peek(0)|0x20 == 'e' {
		if isDigit(l.peek(1)) {
			l.pos++
		} else if (l.peek(1) == '+' || l.peek(1) == '-') && isDigit(l.peek(2)) {
			l.pos += 2
		}
		l.digits(decimal)
	}
	if l.peek(0)|0x20 == 'j' {
		l.pos++
	}
	if l.pos == wholeEnd && l.src[start] == '0' && strings.Trim(l.src[start:l.pos], "0_") != "" {
		l.fail(start, l.pos, "leading zeros in decimal integer literals are not permitted")
	}
}

func radixDigits(marker byte) (digits, name string) {
	switch marker | 0x20 {
	case 'x':
		return "0123456789abcdefABCDEF", "hexadecimal"
	case 'o':
		return "01234567", "octal"
	case 'b':
		return "01", "binary"
	}
	return "", ""
}

// digits passes a run of digits with single underscores between them.
func (l *lexer) digits(set string) bool {
	start := l.pos
	for strings.IndexByte(set, l.peek(0)) >= 0 ||
		l.pos > start && l.peek(0) == '_' && strings.IndexByte(set, l.peek(1)) >= 0 {
		l.pos++
	}
	return l.pos > start
}

// Python still accepts "1if x else 2".
func startsWithOperatorWord(text string) bool {
	for _, word := range [...]string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if rest, ok := strings.CutPrefix(text, word); ok && (word[0] == 'i' || rest == "" || !isLetter(rest[0])) {
			return true
		}
	}
	return false
}

func isStringPrefix(word string) bool {
	if len(word) > 2 {
		return false
	}
	switch strings.ToLower(word) {
	case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// quoting describes the string being read.
type quoting struct {
	start int
	quote string
	raw   bool
}

var specialInString = [256]bool{'"': true, '\'': true, '\\': true, '\n': true, '\r': true, '{': true, '}': true}

// stringLiteral reads from the opening quote; the prefix runs from start to there.
func (l *lexer) stringLiteral(start int) {
	prefix := l.src[start:l.pos]
	q := quoting{start: start, quote: l.src[l.pos : l.pos+1], raw: prefix != "" && strings.ContainsAny(prefix, "rR")}
	if l.peek(1) == q.quote[0] && l.peek(2) == q.quote[0] {
		q.quote = l.src[l.pos : l.pos+3]
	}
	l.pos += len(q.quote)
	if prefix != "" && strings.ContainsAny(prefix, "fFtT") {
		l.emit(tokFStringStart, start, l.pos)
		l.fstringText(q, false)
		l.emit(tokFStringEnd, l.pos, l.pos+len(q.quote))
		l.pos += len(q.quote)
		return
	}
	for l.skipUntil(&specialInString); !l.atClosingQuote(q); l.skipUntil(&specialInString) {
		if l.src[l.pos] == '\\' {
			l.pos += max(1, newlineLength(l.src, l.pos+1))
		}
		l.pos++
	}
	l.pos += len(q.quote)
	l.emit(tokString, start, l.pos)
}

func (l *lexer) atClosingQuote(q quoting) bool {
	if l.pos < len(l.src) {
		c := l.src[l.pos]
		if c == q.quote[0] {
			return strings.HasPrefix(l.src[l.pos:], q.quote)
		}
		if c != '\n' && c != '\r' || len(q.quote) == 3 {
			return false
		}
	}
	if len(q.quote) == 3 {
		l.fail(q.start, q.start+3, "unterminated triple-quoted string literal")
	}
	l.fail(q.start, l.pos, "unterminated string literal")
	return false
}

// fstringText reads text and fields up to the closing quote or, in a format spec, the closing brace.
func (l *lexer) fstringText(q quoting, inSpec bool) {
	start := l.pos
	flush := func() {
		if l.pos > start {
			l.emit(tokFStringText, start, l.pos)
		}
	}
	for l.skipUntil(&specialInString); !l.atClosingQuote(q); l.skipUntil(&specialInString) {
		c := l.src[l.pos]
		switch {
		case c == '\\':
			l.fstringEscape(q)
		case c != '{' && c != '}':
			l.pos++
		case !inSpec && l.peek(1) == c:
			l.pos++
			flush()
			l.pos++
			start = l.pos
		case c == '{':
			flush()
			l.fstringField(q)
			start = l.pos
		case inSpec:
			flush()
			return
		default:
			l.fail(l.pos, l.pos+1, "f-string: single '}' is not allowed")
		}
	}
	if inSpec {
		l.fail(l.pos, l.pos+1, "f-string: expecting '}'")
	}
	flush()
}

func (l *lexer) fstringEscape(q quoting) {
	l.pos++
	switch next := l.peek(0); {
	case next == '{' || next == '}':
	case next == 'N' && l.peek(1) == '{' && !q.raw:
		for !l.atClosingQuote(q) {
			l.pos++
			if l.src[l.pos-1] == '}' {
				return
			}
		}
	default:
		l.pos += max(1, newlineLength(l.src, l.pos))
	}
}

func (l *lexer) fstringField(q quoting) {
	l.fields++
	l.operator()
	depth := len(l.brackets)
	for len(l.brackets) >= depth {
		l.skipBlanks()
		if l.src[l.pos] == ':' && len(l.brackets) == depth {
			l.pos++
			l.emit(tokColon, l.pos-1, l.pos)
			l.fstringText(q, true)
		}
		l.token()
	}
	l.fields--
}
