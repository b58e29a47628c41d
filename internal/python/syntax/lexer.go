package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxIndentLevels = 100 // CPython's own limit

// lexer turns a whole file into tokens, stopping at the first error.
type lexer struct {
	src      string
	pos      int
	tokens   []token
	comments []Span
	globals  []int // offsets of global and nonlocal
	indents  []indent
	brackets []int // offsets of the open ones
	fields   int   // f-string fields now open
	// unicodeNames is set once some name goes beyond ASCII.
	unicodeNames bool

	err *Error
	// errTakesPriority marks an error that CPython reports in place of an earlier grammar error.
	errTakesPriority bool
}

// indent is a line's indentation with tabs as 8 columns (wide) and as 1 (narrow). Python demands that both agree on
// which of two lines is deeper.
type indent struct{ wide, narrow int }

// bailout is the panic that ends lexing or parsing at an error, as in go/parser.
type bailout struct{}

func catchBailout() {
	if r := recover(); r != nil && r != (bailout{}) {
		panic(r)
	}
}

func (l *lexer) fail(start, end int, format string, args ...any) {
	l.errTakesPriority = l.fields == 0
	l.failIfReached(start, end, format, args...)
}

// failIfReached reports an error that counts only if the parser gets this far.
func (l *lexer) failIfReached(start, end int, format string, args ...any) {
	l.err = errorAt(Span{start, min(end, len(l.src))}, format, args...)
	l.emit(tokError, min(l.pos, len(l.src)), min(l.pos, len(l.src)))
	panic(bailout{})
}

func (l *lexer) emit(k kind, start, end int) {
	l.tokens = append(l.tokens, token{k, int32(start), int32(end)})
}

func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead < len(l.src) {
		return l.src[l.pos+ahead]
	}
	return 0
}

func (l *lexer) run() {
	defer catchBailout()
	l.indents = []indent{{}}
	for l.startLine() {
		l.logicalLine()
	}
	// CPython places the end of the file on its last line, not after it.
	end := len(strings.TrimSuffix(strings.TrimSuffix(l.src, "\n"), "\r"))
	for range l.indents[1:] {
		l.emit(tokDedent, end, end)
	}
	l.emit(tokEOF, end, end)
}

// startLine moves to the next line with code and emits its change of indentation.
func (l *lexer) startLine() bool {
	for {
		width := l.indentation()
		if l.peek(0) == '#' {
			l.comment()
		}
		if l.pos >= len(l.src) {
			return false
		}
		n := newlineLength(l.src, l.pos)
		if n == 0 {
			l.changeIndent(width)
			return true
		}
		l.pos += n
	}
}

func (l *lexer) indentation() indent {
	rest := l.src[l.pos:]
	spaces := 0
	for spaces < len(rest) && rest[spaces] == ' ' {
		spaces++
	}
	l.pos += spaces
	width, beforeBackslash := indent{spaces, spaces}, indent{}
	for {
		switch l.peek(0) {
		case ' ':
			width = indent{width.wide + 1, width.narrow + 1}
		case '\t':
			width = indent{(width.wide/8 + 1) * 8, width.narrow + 1}
		case '\f':
			width = indent{}
		case '\\':
			if beforeBackslash.wide == 0 {
				beforeBackslash = width
			}
			l.continuation()
			continue
		default:
			if beforeBackslash.wide > 0 {
				return beforeBackslash
			}
			return width
		}
		l.pos++
	}
}

func (l *lexer) changeIndent(width indent) {
	const mixed = "inconsistent use of tabs and spaces in indentation"
	top := l.indents[len(l.indents)-1]
	if width.wide > top.wide {
		if len(l.indents) >= maxIndentLevels {
			l.failIfReached(l.pos, l.pos, "too many levels of indentation; Python allows %d", maxIndentLevels)
		}
		if width.narrow <= top.narrow {
			l.failIfReached(l.pos, l.pos, mixed)
		}
		l.indents = append(l.indents, width)
		l.emit(tokIndent, l.pos, l.pos)
		return
	}
	level := len(l.indents) - 1
	for width.wide < l.indents[level].wide {
		level--
	}
	if width.wide != l.indents[level].wide {
		l.failIfReached(l.pos, l.pos, "unindent does not match any outer indentation level")
	}
	if width.narrow != l.indents[level].narrow {
		l.failIfReached(l.pos, l.pos, mixed)
	}
	for range l.indents[level+1:] {
		l.emit(tokDedent, l.pos, l.pos)
	}
	l.indents = l.indents[:level+1]
}

func (l *lexer) logicalLine() {
	for {
		if l.peek(0) == ' ' {
			l.pos++
		}
		// Most tokens follow the last directly, or after one space.
		if c := l.peek(0); c > '#' && c != '\\' {
			l.token()
			continue
		}
		l.skipBlanks()
		if n := newlineLength(l.src, l.pos); n > 0 || l.pos >= len(l.src) {
			l.emit(tokNewline, l.pos, l.pos)
			l.pos += n
			return
		}
		l.token()
	}
}

// skipBlanks passes spaces, comments and, inside brackets, line ends.
func (l *lexer) skipBlanks() {
	for l.pos < len(l.src) {
		switch l.src[l.pos] {
		case ' ', '\t', '\f':
			l.pos++
		case '#':
			l.comment()
		case '\\':
			l.continuation()
		case '\n', '\r':
			if len(l.brackets) == 0 {
				return
			}
			l.pos++
		default:
			return
		}
	}
	if len(l.brackets) > 0 {
		open := l.unclosed()
		l.failIfReached(open.Start, open.End, "%s", open.Message)
	}
}

func (l *lexer) unclosed() *Error {
	at := l.brackets[len(l.brackets)-1]
	return errorAt(Span{at, at + 1}, "'%c' was never closed", l.src[at])
}

var endsLine = [256]bool{'\n': true, '\r': true}

// skipUntil moves to the next of some bytes, or to the end.
func (l *lexer) skipUntil(stops *[256]bool) {
	src, pos := l.src, l.pos
	for pos < len(src) && !stops[src[pos]] {
		pos++
	}
	l.pos = pos
}

func (l *lexer) comment() {
	start := l.pos
	l.skipUntil(&endsLine)
	l.comments = append(l.comments, Span{start, l.pos})
}

func (l *lexer) continuation() {
	n := newlineLength(l.src, l.pos+1)
	if l.pos+1+n >= len(l.src) && len(l.brackets) == 0 {
		l.failIfReached(l.pos, l.pos+1, "the file ends after a line continuation")
	}
	if n == 0 {
		l.failIfReached(l.pos, l.pos+1, "unexpected character after line continuation character")
	}
	l.pos += 1 + n
}

func (l *lexer) token() {
	switch c := l.src[l.pos]; {
	case isLetter(c) || c >= utf8.RuneSelf:
		l.word()
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		l.number()
	case c == '"' || c == '\'':
		l.stringLiteral(l.pos)
	default:
		l.operator()
	}
}

func (l *lexer) word() {
	src, start, end := l.src, l.pos, l.pos
	var allBits byte
	for ; end < len(src) && inWord[src[end]]; end++ {
		allBits |= src[end]
	}
	l.pos = end
	word := src[start:end]
	if quote := l.peek(0); (quote == '"' || quote == '\'') && isStringPrefix(word) {
		l.stringLiteral(start)
		return
	}
	if allBits >= utf8.RuneSelf {
		l.unicodeNames = true
		if i := firstNonIdentifier(word); i >= 0 {
			r, size := utf8.DecodeRuneInString(word[i:])
			l.fail(start+i, start+i+size, "invalid character %q (%U)", r, r)
		}
	}
	k := wordKind(word)
	if k == kwGlobal || k == kwNonlocal {
		l.globals = append(l.globals, start)
	}
	l.emit(k, start, end)
}

// inWord includes every byte of a character beyond ASCII; those are checked afterwards.
var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || isLetter(byte(c)) || isDigit(byte(c))
	}
	return table
}()

func (l *lexer) operator() {
	start := l.pos
	k, size := operator(l.src[start:])
	switch k {
	case tokEOF:
		l.fail(start, start+1, "invalid non-printable character %U", l.src[start])
	case tokLParen, tokLBracket, tokLBrace:
		l.openBracket()
	case tokRParen, tokRBracket, tokRBrace:
		l.closeBracket()
	}
	l.pos += size
	l.emit(k, start, l.pos)
}

func (l *lexer) openBracket() {
	if len(l.brackets) >= MaxNesting {
		l.fields = 0
		defer func() { l.err.Limit = true }()
		l.fail(l.pos, l.pos+1, "brackets are nested deeper than the limit of %d", MaxNesting)
	}
	l.brackets = append(l.brackets, l.pos)
}

var closers = [256]byte{'(': ')', '[': ']', '{': '}'}

func (l *lexer) closeBracket() {
	closer := l.src[l.pos]
	if len(l.brackets) == 0 {
		l.fail(l.pos, l.pos+1, "unmatched '%c'", closer)
	}
	opener := l.src[l.brackets[len(l.brackets)-1]]
	if closer != closers[opener] {
		l.fail(l.pos, l.pos+1, "closing '%c' does not match opening '%c'", closer, opener)
	}
	l.brackets = l.brackets[:len(l.brackets)-1]
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// IsIdentifier reports whether the word can name a Python function or variable.
func IsIdentifier(word string) bool {
	return word != "" && firstNonIdentifier(word) < 0 && !IsKeyword(word)
}

func firstNonIdentifier(word string) int {
	for i, r := range word {
		starts := r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		if !starts && (i == 0 || !unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)) {
			return i
		}
	}
	return -1
}
