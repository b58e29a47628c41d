package syntax

import (
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"
)

type parser struct {
	*arena
	src          string
	tokens       []token
	comments     []Span
	unicodeNames bool
	at           int  // index of the current token
	kind         kind // its kind
	// furthest is the last token that a failed attempt reached. CPython reports a generic error there.
	furthest int
	depth    int // of nesting other than brackets, such as not not x
	brackets int
	context  blockContext
	// inLookAhead turns off the diagnoses that themselves parse ahead.
	inLookAhead bool

	err *Error
	// errIsGeneric is set if err is a plain "invalid syntax", with no known cause.
	errIsGeneric bool
	// compileErrors holds what CPython refuses only after parsing, such as return outside a function.
	compileErrors []*Error
}

// blockContext is what encloses the statement being read.
type blockContext struct{ function, async, loop bool }

// run lexes a file's text and parses it with a rule.
func run(file *File, rule func(*parser)) *Error {
	memory := arenas.Get().(*arena)
	// The buffers for a huge file are not worth keeping.
	if len(file.Text) < 1<<20 {
		defer arenas.Put(memory)
	}
	// Code seldom has more than one token in four bytes.
	l := lexer{src: file.Text, tokens: slices.Grow(memory.tokens[:0], len(file.Text)/4)}
	l.run()
	file.Comments, file.globals = l.comments, l.globals
	memory.tokens = l.tokens
	memory.callEntries = memory.callEntries[:0]

	p := &parser{arena: memory, src: file.Text, tokens: l.tokens, comments: l.comments, kind: l.tokens[0].kind,
		unicodeNames: l.unicodeNames}
	if !p.attempt(func() { rule(p) }) {
		file.Body = nil
		return p.chooseError(file, &l)
	}
	if len(p.compileErrors) > 0 {
		file.Body = nil
		return p.compileErrors[0]
	}
	return nil
}

// chooseError chooses between the parser's error and the lexer's, as CPython does.
func (p *parser) chooseError(file *File, l *lexer) *Error {
	last := p.tokens[p.furthest]
	if p.errIsGeneric && last.start > int32(p.err.Start) {
		p.err = &Error{Span: last.span(), Message: "invalid syntax"}
	}
	switch {
	case l.err == nil || p.err.Limit:
		return p.err
	case last.kind == tokError:
		return l.err
	case p.errIsGeneric && (last.kind == tokIndent || last.kind == tokDedent):
		return p.err
	case l.errTakesPriority:
		return l.err
	case len(l.brackets) > 0 && l.fields == 0:
		open := l.unclosed()
		openLine, _ := file.Position(open.Start)
		if line, _ := file.Position(int(last.start)); line > openLine {
			return open
		}
	}
	return p.err
}

// attempt runs rule, and on a syntax error puts the parser back where it was.
func (p *parser) attempt(rule func()) (ok bool) {
	before := *p
	exprs, stmts, keywords := p.exprs.mark(), p.stmts.mark(), p.keywordLists.mark()
	defer func() {
		if !ok {
			before.furthest = max(p.furthest, p.at)
			before.err, before.errIsGeneric = p.err, p.errIsGeneric
			*p = before
			p.exprs.drop(exprs)
			p.stmts.drop(stmts)
			p.keywordLists.drop(keywords)
		}
	}()
	defer catchBailout()
	rule()
	return true
}

func (p *parser) fail(at Span, format string, args ...any) {
	p.err, p.errIsGeneric = errorAt(at, format, args...), false
	panic(bailout{})
}

func (p *parser) failHere(format string, args ...any) { p.fail(p.span(), format, args...) }

// unexpected fails at the current token, for no more particular reason.
func (p *parser) unexpected(expected string) {
	message := "invalid syntax"
	switch {
	case p.kind == tokIndent:
		message = "unexpected indent"
	case p.kind == tokDedent:
		message = "unexpected unindent"
	case expected != "":
		message += ": expected " + expected
	}
	p.err, p.errIsGeneric = &Error{Span: p.span(), Message: message}, true
	panic(bailout{})
}

// compileError records an error and goes on, since a later syntax error takes priority.
func (p *parser) compileError(at Span, format string, args ...any) {
	p.compileErrors = append(p.compileErrors, errorAt(at, format, args...))
}

func (p *parser) failLimit(format string, limit int) {
	p.err, p.errIsGeneric = &Error{Span: p.span(), Message: fmt.Sprintf(format, limit), Limit: true}, false
	panic(bailout{})
}

// nested reads with rule, one level deeper.
func (p *parser) nested(rule func() Expr) Expr {
	p.depth++
	if p.depth > MaxNesting {
		p.failLimit("the expression is nested deeper than the limit of %d", MaxNesting)
	}
	inner := rule()
	p.depth--
	return inner
}

func (p *parser) checkChain(length int) {
	if length > MaxChain {
		p.failLimit("the chain is longer than the limit of %d links", MaxChain)
	}
}

func (p *parser) span() Span { return p.tokens[p.at].span() }
func (p *parser) start() int { return int(p.tokens[p.at].start) }

func (p *parser) text() string {
	t := p.tokens[p.at]
	return p.src[t.start:t.end]
}

// from spans everything read since start.
func (p *parser) from(start int) Span     { return Span{start, int(p.tokens[p.at-1].end)} }
func (p *parser) exprFrom(start int) expr { return expr{p.from(start)} }
func (p *parser) stmtFrom(start int) stmt { return stmt{p.from(start)} }

func (p *parser) peek() kind { return p.tokens[min(p.at+1, len(p.tokens)-1)].kind }

// next passes the current token and returns its text.
func (p *parser) next() string {
	text := p.text()
	p.advance()
	return text
}

func (p *parser) advance() {
	if p.at+1 < len(p.tokens) {
		p.at++
		p.kind = p.tokens[p.at].kind
	}
}

func (p *parser) accept(k kind) bool {
	if p.kind != k {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(k kind) {
	if !p.accept(k) {
		p.unexpected(expectedNames[k])
	}
}

// open passes an opening bracket, and close demands the closing one.
func (p *parser) open() {
	p.brackets++
	p.next()
}

func (p *parser) close(k kind) {
	p.expect(k)
	p.brackets--
}

func (p *parser) atWord(word string) bool { return p.kind == tokName && p.text() == word }

func (p *parser) identifier() string {
	if p.kind >= kwFalse {
		p.unexpected(fmt.Sprintf("a name, and '%s' is a keyword", p.text()))
	}
	text := p.text()
	p.expect(tokName)
	if p.unicodeNames {
		return norm.NFKC.String(text)
	}
	return text
}

func (p *parser) name() *Name {
	at := p.span()
	return p.names.new(Name{expr{at}, p.identifier()})
}
