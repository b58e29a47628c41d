package syntax

import (
	"sort"
	"strings"
)

// stringParts gathers adjacent literals into text and fields.
type stringParts struct {
	parts   []Expr
	pieces  []string
	pending Str
}

func (s *stringParts) addText(text string, at Span, inexact bool) {
	if len(s.pieces) == 0 {
		s.pending = Str{expr: expr{at}}
	}
	s.pieces = append(s.pieces, text)
	s.pending.End = at.End
	s.pending.Inexact = s.pending.Inexact || inexact
}

func (s *stringParts) takeText() Str {
	text := s.pending
	text.Value = strings.Join(s.pieces, "")
	s.pieces = s.pieces[:0]
	s.pending = Str{}
	return text
}

func (s *stringParts) flush() []Expr {
	if text := s.takeText(); text.Value != "" {
		s.parts = append(s.parts, new(text))
	}
	return s.parts
}

func (p *parser) adjacentStrings() Expr {
	if plain := p.plainString(); plain != nil {
		return plain
	}
	start := p.start()
	var s stringParts
	var count, bytes, templates, formatted int
	for ; p.kind == tokString || p.kind == tokFStringStart; count++ {
		at := p.span()
		isFormatted := p.kind == tokFStringStart
		text := p.next()
		quote := strings.IndexAny(text, `"'`)
		prefix := strings.ToLower(text[:quote])
		style := literalStyle{raw: strings.Contains(prefix, "r"), bytes: strings.Contains(prefix, "b")}
		bytes += strings.Count(prefix, "b")
		templates += strings.Count(prefix, "t")
		if isFormatted {
			formatted++
			style.quote = text[quote:]
			p.fstringParts(&s, style)
			p.expect(tokFStringEnd)
			continue
		}
		p.addLiteral(&s, unquote(text[quote:]), at, style)
	}
	if bytes != 0 && bytes != count {
		p.failHere("cannot mix bytes and nonbytes literals")
	}
	if templates != 0 && templates != count {
		p.fail(p.from(start), "cannot mix t-string literals with other strings")
	}
	if formatted > 0 {
		return &FString{p.exprFrom(start), s.flush(), templates > 0}
	}
	node := p.strs.new(s.takeText())
	node.Bytes = bytes > 0
	return node
}

// plainString reads the usual literal, which has no prefix and no neighbour. It returns nil for any other.
func (p *parser) plainString() *Str {
	at := p.span()
	next := p.peek()
	if isLetter(p.src[at.Start]) || next == tokString || next == tokFStringStart {
		return nil
	}
	value, inexact, err := literalStyle{}.decode(unquote(p.next()))
	if err != nil {
		p.fail(at, "%v", err)
	}
	return p.strs.new(Str{expr: expr{at}, Value: value, Inexact: inexact})
}

func unquote(literal string) string {
	if len(literal) >= 6 && literal[1] == literal[0] {
		return literal[3 : len(literal)-3]
	}
	return literal[1 : len(literal)-1]
}

func (p *parser) addLiteral(s *stringParts, body string, at Span, style literalStyle) {
	value, inexact, err := style.decode(body)
	if err != nil {
		p.fail(at, "%v", err)
	}
	s.addText(value, at, inexact)
}

func (p *parser) fstringParts(s *stringParts, style literalStyle) {
	for {
		switch p.kind {
		case tokFStringText:
			at := p.span()
			p.addLiteral(s, p.next(), at, style)
		case tokLBrace:
			p.fstringField(s, style)
		default:
			return
		}
	}
}

func (p *parser) fstringField(s *stringParts, style literalStyle) {
	start := p.start()
	p.open()
	if p.kind == tokRBrace {
		p.failHere("f-string: valid expression required before '}'")
	}
	field := p.fields.new(FormattedValue{Value: p.expressionsOrYield(), Quote: style.quote})
	echoed := p.accept(tokAssign)
	if echoed {
		at := Span{start + 1, p.start()}
		p.addLiteral(s, p.withoutComments(at), at, literalStyle{raw: true})
	}
	if p.accept(tokBang) {
		if !p.atWord("r") && !p.atWord("s") && !p.atWord("a") {
			p.failHere("f-string: invalid conversion character; expected 's', 'r' or 'a'")
		}
		field.Conversion = p.next()[0]
	}
	specStart := p.start()
	if p.accept(tokColon) {
		var spec stringParts
		p.fstringParts(&spec, style)
		field.Spec = &FString{expr: p.exprFrom(specStart), Parts: spec.flush()}
	} else if echoed && field.Conversion == 0 {
		field.Conversion = 'r'
	}
	p.close(tokRBrace)
	field.Span = p.from(start)
	s.parts = append(s.flush(), field)
}

// withoutComments gives the text that f"{x = }" repeats.
func (p *parser) withoutComments(at Span) string {
	var text strings.Builder
	first := sort.Search(len(p.comments), func(i int) bool { return p.comments[i].Start >= at.Start })
	for _, comment := range p.comments[first:] {
		if !at.Contains(comment) {
			break
		}
		text.WriteString(p.src[at.Start:comment.Start])
		at.Start = comment.End
	}
	return text.String() + p.src[at.Start:at.End]
}
