package syntax

// matchStatement returns nil when "match" turns out to be an ordinary name.
func (p *parser) matchStatement() Stmt {
	start := p.start()
	node := &Match{}
	isMatch := p.attempt(func() {
		p.next()
		node.Subject = p.commaList(p.starNamedExpression)
		p.expect(tokColon)
		p.expect(tokNewline)
	})
	if !isMatch {
		return nil
	}
	if !p.accept(tokIndent) {
		p.failHere("expected an indented block")
	}
	for !p.accept(tokDedent) {
		if !p.atWord("case") {
			p.unexpected("'case'")
		}
		p.next()
		c := MatchCase{Pattern: p.openPattern()}
		if p.accept(kwIf) {
			c.Guard = p.namedExpression()
		}
		c.Body = p.block()
		node.Cases = append(node.Cases, c)
	}
	node.stmt = p.compoundFrom(start)
	return node
}

// openPattern reads a pattern, or a sequence of them without brackets.
func (p *parser) openPattern() *Pattern {
	start := p.start()
	first := p.sequenceItem()
	if p.kind != tokComma {
		return first
	}
	items := []*Pattern{first}
	for p.accept(tokComma) && p.kind != tokColon && p.kind != kwIf {
		items = append(items, p.sequenceItem())
	}
	return &Pattern{Span: p.from(start), Kind: MatchSequence, Patterns: items}
}

func (p *parser) sequenceItem() *Pattern {
	start := p.start()
	if !p.accept(tokStar) {
		return p.pattern()
	}
	name := p.captureName()
	return &Pattern{Span: p.from(start), Kind: MatchStar, Name: name}
}

func (p *parser) captureName() string {
	if name := p.identifier(); name != "_" {
		return name
	}
	return ""
}

func (p *parser) pattern() *Pattern {
	start := p.start()
	pattern := p.closedPattern()
	if p.kind == tokPipe {
		choices := []*Pattern{pattern}
		for p.accept(tokPipe) {
			choices = append(choices, p.closedPattern())
		}
		pattern = &Pattern{Span: p.from(start), Kind: MatchOr, Patterns: choices}
	}
	if !p.accept(kwAs) {
		return pattern
	}
	name := p.identifier()
	return &Pattern{Span: p.from(start), Kind: MatchAs, Name: name, Patterns: []*Pattern{pattern}}
}

func (p *parser) closedPattern() *Pattern {
	start := p.start()
	node := &Pattern{}
	switch {
	case p.kind == tokLParen || p.kind == tokLBracket:
		closer := p.kind + 1
		node.Kind = MatchSequence
		sawComma := p.patternList(closer, func() { node.Patterns = append(node.Patterns, p.sequenceItem()) })
		if closer == tokRParen && !sawComma && len(node.Patterns) == 1 {
			return node.Patterns[0]
		}
	case p.kind == tokLBrace:
		node.Kind = MatchMapping
		p.patternList(tokRBrace, func() { p.mappingItem(node) })
	case p.kind == tokName && p.peek() != tokDot && p.peek() != tokLParen:
		node.Kind, node.Name = MatchAs, p.captureName()
	default:
		named := p.kind == tokName
		node.Values = []Expr{p.patternValue()}
		if named && p.kind == tokLParen {
			node.Kind = MatchClass
			p.patternList(tokRParen, func() {
				if p.kind == tokName && p.peek() == tokAssign {
					p.next()
					p.next()
				}
				node.Patterns = append(node.Patterns, p.pattern())
			})
		}
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) patternList(closer kind, item func()) (sawComma bool) {
	p.open()
	for p.kind != closer {
		item()
		if !p.accept(tokComma) {
			break
		}
		sawComma = true
	}
	p.close(closer)
	return sawComma
}

func (p *parser) mappingItem(mapping *Pattern) {
	if p.accept(tokPower) {
		mapping.Name = p.identifier()
		return
	}
	mapping.Values = append(mapping.Values, p.patternValue())
	p.expect(tokColon)
	mapping.Patterns = append(mapping.Patterns, p.pattern())
}

// patternValue reads a literal or a dotted name.
func (p *parser) patternValue() Expr {
	start := p.start()
	switch p.kind {
	case tokName:
		var value Expr = p.name()
		for links := 0; p.accept(tokDot); links++ {
			p.checkChain(links)
			attr := p.identifier()
			value = &Attribute{p.exprFrom(start), value, attr}
		}
		return value
	case tokNumber, tokMinus:
		return p.binary(precedence[tokPlus])
	case tokString, kwNone, kwTrue, kwFalse:
		return p.atom()
	}
	p.unexpected("a pattern")
	return nil
}
