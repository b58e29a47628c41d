package secrets

import (
	"strings"
)

// visitor is told what a scanner finds.
type visitor interface {
	// field is given every value that has a name.
	field(f field, value string, from source)
	// LearnSecret is given the values whose form says that they are credentials.
	LearnSecret(name, value string)
	userInfo(user, secret string)
	learnBasic(token string) bool
}

// scanner finds named values in text. It reads JSON, Python's repr, XML, forms and name=value in one forgiving pass,
// since they come mixed, nested and cut short: JSON in a log line, a link in HTML in an event of a stream.
type scanner struct {
	visitor visitor
	redact  [][]string
	names   map[string]judgedName
	// layers counts the texts within texts that are being read.
	layers     int
	inRedirect bool
}

const (
	// maxLayers bounds the time, since each layer reads its part of the text again.
	maxLayers = 8
	// maxOpen bounds the brackets and elements whose names are kept. Deeper ones count as the last of those.
	maxOpen = 256
)

func newScanner(v visitor, redact []string) scanner {
	s := scanner{visitor: v, names: map[string]judgedName{}}
	for _, entry := range redact {
		if path := strings.FieldsFunc(fold(entry), isPathSeparator); len(path) > 0 {
			s.redact = append(s.redact, path)
		}
	}
	return s
}

// value reports a field's value, and then looks inside it.
func (s *scanner) value(f field, value string, from source) {
	if f.name != "" {
		s.visitor.field(f, value, from)
	}
	if from == number || len(value) < 6 || len(value) < 16 && !strings.ContainsAny(value, ":=") {
		return
	}
	// Only a document within a string carries on the path.
	if startsWithAny(value, "{[<") && f.name != "" {
		outer := f
		s.scanValue(value, outer)
		return
	}
	s.scan(value, nil)
}

// scan reads a text that lies within a field, or within none.
func (s *scanner) scan(text string, parent *field) {
	if s.layers == maxLayers {
		return
	}
	s.layers++
	if isForm(text) {
		s.form(text, parent, quoted)
	} else {
		r := reader{scanner: s, text: text, top: bracket{field: parent}}
		r.read()
	}
	s.layers--
}

// scanValue reads JSON that is the value of a field.
func (s *scanner) scanValue(text string, f field) {
	if startsWithAny(text, "-0123456789") {
		s.value(f, text, number)
	} else if startsWithAny(text, `"`) {
		s.scan("["+text+"]", &f)
	} else {
		s.scan(text, &f)
	}
}

// bracket is an open object, list or call.
type bracket struct {
	// field is the nearest named one around it.
	field *field
	// isList marks a list that is the value of field, so that its items are too.
	isList bool
	pair   pair
	// items counts the strings without a name, and first is the first of them.
	items int
	first string
}

// reader is the state of a scanner in one text.
type reader struct {
	*scanner
	text string
	at   int
	top  bracket
	// outer holds the brackets around top. Ignored counts those beyond maxOpen.
	outer    []bracket
	ignored  int
	elements []element
}

func (r *reader) read() {
	// previous is the last word, for "Bearer TOKEN" and "--token TOKEN".
	previous := ""
	for r.at < len(r.text) {
		c := r.text[r.at]
		if isNameByte(c) {
			previous = r.word(previous)
			continue
		}
		if c != ' ' {
			previous = ""
		}
		switch c {
		case '{', '[', '(':
			r.open(nil)
		case '}', ']', ')':
			r.close()
		case '"', '\'':
			r.quoted()
		case '<':
			r.tag()
		case '?', '#':
			r.query()
		case '\\', '%', '&':
			r.escaped()
		default:
			r.at++
		}
	}
	r.finish(r.top.pair, r.top.field)
}

// open enters the bracket at hand, which is the value of a field if one is given.
func (r *reader) open(f *field) {
	c := r.text[r.at]
	isList := c != '{' && (f != nil || r.top.isList) || c == '[' && r.at == 0
	r.at++
	if len(r.outer) == maxOpen {
		r.ignored++
		return
	}
	if f == nil {
		f = r.top.field
	}
	r.outer = append(r.outer, r.top)
	r.top = bracket{field: f, isList: isList && f != nil}
}

func (r *reader) close() {
	r.at++
	if r.ignored > 0 {
		r.ignored--
	} else if last := len(r.outer) - 1; last >= 0 {
		r.finish(r.top.pair, r.top.field)
		r.top, r.outer = r.outer[last], r.outer[:last]
	}
}

func (r *reader) skipSpace() { r.at += lengthWhile(r.text[r.at:], isSpace) }

// literal reads the string that starts at the quote at hand. One that is cut short ends with its line.
func (r *reader) literal() (text string, isClosed bool) {
	quote, start := r.text[r.at], r.at+1
	end, hasEscapes := start, false
	for ; end < len(r.text) && r.text[end] != quote && r.text[end] != '\n'; end++ {
		if r.text[end] == '\\' {
			end, hasEscapes = end+1, true
		}
	}
	end = min(end, len(r.text))
	text, r.at = r.text[start:end], min(end+1, len(r.text))
	if hasEscapes {
		text = unescape(text, '\\')
	}
	return text, end < len(r.text) && r.text[end] == quote
}

// quoted reads a string that follows no name: a key, an item of a list or a quotation.
func (r *reader) quoted() {
	start := r.at
	isApostrophe := start > 0 && isAlphanumeric(r.text[start-1]) && r.text[start-1] != 'b'
	if isApostrophe {
		r.at++
		return
	}
	text, isClosed := r.literal()
	rest := r.text[r.at:]
	rest = rest[lengthWhile(rest, isSpace):]
	// A stray quote must not take the one that opens a value for its end.
	if !isClosed || endsWithAny(text, "=") && r.at < len(r.text) && isAlphanumeric(r.text[r.at]) {
		r.at = start + 1
		return
	}
	// So is a key assigned to in code: headers["X-Api-Key"] = "...".
	if strings.HasPrefix(rest, "] = ") {
		r.close()
		rest = rest[2:]
	}
	if startsWithAny(rest, ":=") {
		r.value(field{}, text, quoted)
		r.at = len(r.text) - len(rest)
		r.member(text, start)
		return
	}
	r.item(text, quoted)
}

// item takes a value that has no name of its own.
func (r *reader) item(text string, from source) {
	var f field
	if r.top.isList {
		f = *r.top.field
	}
	r.top.items++
	if r.top.items == 1 {
		r.top.first = text
	}
	// Headers are also written as lists of (name, value).
	if r.top.items == 2 && startsWithAny(r.text[r.at:], ")]") && (hasDigit(text) || hasScheme(text)) && !IsShort(text) {
		r.finish(pair{name: r.top.first, value: text}, nil)
	}
	r.value(f, text, from)
}

// member reads what follows a name, which started at a place, from its ":" or "=" on.
func (r *reader) member(name string, start int) {
	separator := r.at
	r.at++
	if startsWithAny(r.text[r.at:], ">") && r.text[separator] == '=' {
		r.at++
	}
	if startsWithAny(r.text[start:], `"'`) {
		r.skipSpace()
	} else {
		r.at += lengthWhile(r.text[r.at:], func(c byte) bool { return c == ' ' || c == '\t' })
	}
	rest := r.text[r.at:]
	if len(rest) > 1 && startsWithAny(rest, "bu") && startsWithAny(rest[1:], `"'`) {
		r.at, rest = r.at+1, rest[1:]
	}
	f := r.enter(r.top.field, name)
	// In a connection string, braces quote a value.
	isBraced := f.kind == password && strings.HasPrefix(r.text[separator:], "={") && endsWithAny(r.text[:start], ";")
	switch {
	case startsWithAny(rest, `"'`):
		text, _ := r.literal()
		r.top.pair.note(f.folded, text, quoted)
		r.value(f, text, quoted)
	case isBraced:
		text := before(rest[1:], "}\n")
		r.at += 1 + len(text)
		r.value(f, text, quoted)
	case startsWithAny(rest, "{[") || startsWithAny(rest, "(") && startsWithAny(rest[1:], `"'`):
		inner := f
		r.open(&inner)
	case startsWithAny(r.text[start:], `"'`):
		if size := numberLength(rest); size > 0 {
			r.at += size
			r.top.pair.note(f.folded, rest[:size], number)
			r.value(f, rest[:size], number)
		}
	case f.kind >= possible || f.isRedacted:
		r.unquoted(f, start, separator)
	}
}

// numberLength measures the number of JSON that a text starts with, or gives 0.
func numberLength(text string) int {
	size := lengthWhile(text, func(c byte) bool { return isDigit(c) || strings.IndexByte("-+.eE", c) >= 0 })
	if size == 0 || !isDigit(text[size-1]) || size < len(text) && isNameByte(text[size]) {
		return 0
	}
	return size
}

// word reads a run of letters and digits, and returns it unless it was the name of a value.
func (r *reader) word(previous string) string {
	start := r.at
	r.at += lengthWhile(r.text[start:], isNameByte)
	word, rest := r.text[start:r.at], r.text[r.at:]
	if strings.Contains(word, pemBegin) && r.privateKey(start+strings.Index(word, pemBegin)) {
		return ""
	}
	if len(word) >= shortestIssued {
		r.issued(word)
	}
	if previous != "" && r.announced(previous, start) {
		return ""
	}
	switch {
	case strings.HasPrefix(rest, "://"):
		r.address()
	case strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, " ==") || strings.HasPrefix(rest, "::"):
	case startsWithAny(rest, ":=") && !isDigit(word[0]):
		r.member(word, start)
	case strings.HasPrefix(rest, " = ") || strings.HasPrefix(rest, " : "):
		r.at++
		r.member(word, start)
	case r.top.isList && numberLength(word) == len(word):
		r.item(word, number)
	default:
		return word
	}
	return ""
}

// escaped reads a stretch that is escaped although no string was seen to open, as one that is quoted in part.
func (r *reader) escaped() {
	rest := r.text[r.at:]
	mark := rest[0]
	run := max(backslashesAt(rest), 1)
	c, size := escapeAt(rest[run-1:])
	if size == 0 || mark != '%' && c != '"' && c != '\'' && c != '<' && c != '/' {
		r.at += run - 1 + max(size, 1)
		return
	}
	stops := "\n"
	if mark == '%' {
		stops = " \n\"'<>&"
	}
	start := r.at
	// The word before it may be the name, or the scheme of a URL.
	for start > max(r.at-maxName, 0) && (isNameByte(r.text[start-1]) || strings.IndexByte("{=:", r.text[start-1]) >= 0) {
		start--
	}
	r.at += len(before(rest, stops))
	r.scan(unescape(r.text[start:r.at], mark), r.top.field)
}
