package syntax

import "slices"

func (p *parser) atom() Expr {
	at := expr{p.span()}
	switch p.kind {
	case tokName:
		return p.name()
	case tokNumber:
		return p.nums.new(Num{at, p.next()})
	case kwNone, kwTrue, kwFalse, tokEllipsis:
		return p.singletons.new(Singleton{at, p.next()})
	case tokString, tokFStringStart:
		return p.adjacentStrings()
	case tokLParen:
		return p.parenthesized()
	case tokLBracket:
		return p.list()
	case tokLBrace:
		return p.setOrDict()
	}
	p.unexpected("")
	return nil
}

func (p *parser) parenthesized() Expr {
	start := p.start()
	p.open()
	var first Expr
	switch p.kind {
	case tokRParen:
	case kwYield:
		first = p.expressionsOrYield()
		p.close(tokRParen)
		return first
	default:
		first = p.starNamedExpression()
		if p.atForClause() {
			return p.enclosedComprehension(start, tokRParen, nil, first)
		}
		if p.kind != tokComma {
			p.close(tokRParen)
			if _, starred := first.(*Starred); starred {
				p.fail(first.Range(), "cannot use starred expression here")
			}
			return first
		}
	}
	items := p.remainingItems(first, tokRParen)
	return &Tuple{p.exprFrom(start), items}
}

func (p *parser) list() Expr {
	start := p.start()
	p.open()
	var first Expr
	if p.kind != tokRBracket {
		first = p.starNamedExpression()
		if p.atForClause() {
			return p.enclosedComprehension(start, tokRBracket, nil, first)
		}
	}
	items := p.remainingItems(first, tokRBracket)
	return &List{p.exprFrom(start), items}
}

// remainingItems finishes a display whose first item, if any, is already read.
func (p *parser) remainingItems(first Expr, closer kind) []Expr {
	items := p.exprs.mark()
	if first != nil {
		p.exprs.push(first)
		for p.accept(tokComma) && p.kind != closer {
			p.exprs.push(p.starNamedExpression())
		}
		if p.atForClause() && closer != tokRParen {
			p.fail(first.Range(), "did you forget parentheses around the comprehension target?")
		}
	}
	p.close(closer)
	return p.exprs.finish(items)
}

func (p *parser) setOrDict() Expr {
	start := p.start()
	p.open()
	dict := &Dict{}
	for p.kind != tokRBrace {
		var key, value Expr
		switch {
		case p.accept(tokPower):
			value = p.bitwiseOr()
		case len(dict.Keys) > 0:
			key = p.laterDictKey()
			value = p.dictValue()
		default:
			key = p.starNamedExpression()
			if p.atForClause() {
				return p.enclosedComprehension(start, tokRBrace, nil, key)
			}
			if _, starred := key.(*Starred); starred || p.kind != tokColon {
				items := p.remainingItems(key, tokRBrace)
				return &Set{p.exprFrom(start), items}
			}
			value = p.dictValue()
			if p.atForClause() {
				return p.enclosedComprehension(start, tokRBrace, key, value)
			}
		}
		dict.Keys, dict.Values = append(dict.Keys, key), append(dict.Values, value)
		if !p.accept(tokComma) {
			break
		}
	}
	p.close(tokRBrace)
	dict.Span = p.from(start)
	return dict
}

func (p *parser) laterDictKey() Expr {
	outer := p.inLookAhead
	p.inLookAhead = true
	key := p.expression()
	p.inLookAhead = outer
	if p.kind != tokColon {
		p.fail(key.Range(), "':' expected after dictionary key")
	}
	return key
}

func (p *parser) dictValue() Expr {
	colon := p.span()
	p.next()
	if p.kind == tokComma || p.kind == tokRBrace {
		p.fail(colon, "expression expected after dictionary key and ':'")
	}
	return p.expression()
}

func (p *parser) atForClause() bool {
	return p.kind == kwFor || p.kind == kwAsync && p.peek() == kwFor
}

func (p *parser) enclosedComprehension(start int, closer kind, key, item Expr) Expr {
	node := p.comprehension(p.src[start], key, item)
	p.close(closer)
	node.Span = p.from(start)
	return node
}

func (p *parser) comprehension(bracket byte, key, item Expr) *Comprehension {
	if _, starred := item.(*Starred); starred {
		p.fail(item.Range(), "iterable unpacking cannot be used in a comprehension")
	}
	node := &Comprehension{Bracket: bracket, Key: key, Item: item}
	for p.atForClause() {
		clause := ForClause{Async: p.accept(kwAsync)}
		p.next()
		clause.Target = p.loopTarget()
		clause.Iter = p.disjunction()
		for p.accept(kwIf) {
			clause.Ifs = append(clause.Ifs, p.disjunction())
		}
		node.Clauses = append(node.Clauses, clause)
	}
	if bracket == '(' {
		// A generator expression is its own coroutine, so it may await in any function.
		inside := len(p.compileErrors)
		for inside > 0 && p.compileErrors[inside-1].Start >= item.Range().Start {
			inside--
		}
		kept := slices.DeleteFunc(p.compileErrors[inside:], func(e *Error) bool { return e.Message == awaitOutsideAsync })
		p.compileErrors = p.compileErrors[:inside+len(kept)]
	}
	return node
}

// loopTarget reads the targets after "for", and the "in".
func (p *parser) loopTarget() Expr {
	target := p.commaList(p.target)
	p.checkTarget(target, "assign to")
	p.expect(kwIn)
	return target
}

func (p *parser) target() Expr {
	if p.kind == tokStar {
		return p.starred(p.bitwiseOr)
	}
	return p.bitwiseOr()
}
