package syntax

func (p *parser) atExpression() bool {
	switch p.kind {
	case tokName, tokNumber, tokString, tokFStringStart, tokLParen, tokLBracket, tokLBrace, tokEllipsis,
		tokPlus, tokMinus, tokTilde, tokStar, kwNone, kwTrue, kwFalse, kwNot, kwLambda, kwAwait:
		return true
	}
	return false
}

// commaList reads one item, or a tuple of them without parentheses.
func (p *parser) commaList(item func() Expr) Expr {
	start := p.start()
	first := item()
	if p.kind != tokComma {
		return first
	}
	items := []Expr{first}
	for p.accept(tokComma) && p.atExpression() {
		items = append(items, item())
	}
	return &Tuple{p.exprFrom(start), items}
}

func (p *parser) expressions() Expr { return p.commaList(p.starExpression) }

func (p *parser) expressionsOrYield() Expr {
	if p.kind != kwYield {
		return p.expressions()
	}
	at := p.span()
	p.next()
	if !p.context.function {
		p.compileError(at, "'yield' outside function")
	}
	node := &Yield{From: p.accept(kwFrom)}
	if node.From {
		node.Value = p.expression()
	} else if p.atExpression() {
		node.Value = p.expressions()
	}
	node.Span = p.from(at.Start)
	return node
}

func (p *parser) starred(operand func() Expr) Expr {
	start := p.start()
	p.next()
	value := operand()
	return &Starred{p.exprFrom(start), value}
}

func (p *parser) starExpression() Expr {
	if p.kind == tokStar {
		return p.starred(p.bitwiseOr)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() Expr {
	if p.kind == tokStar {
		return p.starred(p.bitwiseOr)
	}
	return p.namedExpression()
}

func (p *parser) namedExpression() Expr {
	value := p.argumentValue()
	if p.kind == tokAssign {
		p.diagnoseAssignment(value)
	}
	return value
}

// argumentValue is an expression that may use :=.
func (p *parser) argumentValue() Expr {
	if p.kind != tokName || p.peek() != tokWalrus {
		return p.expression()
	}
	target := p.name()
	p.next()
	value := p.expression()
	return &NamedExpr{p.exprFrom(target.Start), target, value}
}

var isOneToken = [256]bool{tokName: true, tokString: true, tokNumber: true, kwNone: true, kwTrue: true, kwFalse: true}

// endsExpression lets a lone name or constant, the commonest expressions, skip the levels of precedence.
var endsExpression = [256]bool{
	tokComma: true, tokRParen: true, tokRBracket: true, tokRBrace: true, tokColon: true, tokAssign: true, tokNewline: true,
}

func (p *parser) expression() Expr {
	if p.kind == kwLambda {
		return p.nested(p.lambda)
	}
	if isOneToken[p.kind] && endsExpression[p.peek()] {
		return p.atom()
	}
	first, start := p.at, p.start()
	body := p.disjunction()
	if !p.accept(kwIf) {
		if p.atExpression() {
			p.diagnoseAdjacent(first, body)
		}
		return body
	}
	test := p.disjunction()
	if p.kind == tokColon {
		p.unexpected("'else'")
	}
	if !p.accept(kwElse) {
		p.fail(p.from(body.Range().Start), "expected 'else' after 'if' expression")
	}
	otherwise := p.nested(p.expression)
	return &IfExp{p.exprFrom(start), body, test, otherwise}
}

func (p *parser) lambda() Expr {
	start := p.start()
	p.next()
	params := p.parameters(tokColon)
	p.expect(tokColon)
	outer := p.context
	p.context = blockContext{function: true}
	body := p.expression()
	p.context = outer
	return &Lambda{p.exprFrom(start), params, body}
}

func (p *parser) disjunction() Expr {
	start := p.start()
	node := p.conjunction()
	if p.kind == kwOr {
		return p.boolean(start, node, p.conjunction)
	}
	return node
}

func (p *parser) conjunction() Expr {
	start := p.start()
	node := p.inversion()
	if p.kind == kwAnd {
		return p.boolean(start, node, p.inversion)
	}
	return node
}

// boolean reads the rest of a run of "and", or of "or", from its first operator.
func (p *parser) boolean(start int, first Expr, operand func() Expr) Expr {
	op := p.kind
	text := p.text()
	values := p.exprs.mark()
	p.exprs.push(first)
	for p.accept(op) {
		p.exprs.push(operand())
	}
	return &BoolOp{p.exprFrom(start), text, p.exprs.finish(values)}
}

func (p *parser) inversion() Expr {
	if p.kind == kwNot {
		return p.prefixed(p.inversion)
	}
	start := p.start()
	first := p.bitwiseOr()
	op := p.comparisonOperator()
	if op == "" {
		return first
	}
	node := p.compares.new(Compare{})
	operands := p.exprs.mark()
	p.exprs.push(first)
	for ; op != ""; op = p.comparisonOperator() {
		node.Ops = append(node.Ops, op)
		p.exprs.push(p.bitwiseOr())
	}
	node.Operands = p.exprs.finish(operands)
	node.Span = p.from(start)
	return node
}

func (p *parser) prefixed(rule func() Expr) Expr {
	start := p.start()
	op := p.next()
	operand := p.nested(rule)
	return &UnaryOp{p.exprFrom(start), op, operand}
}

func (p *parser) comparisonOperator() string {
	switch {
	case p.kind == tokCompare || p.kind == kwIn:
		return p.next()
	case p.kind == kwNot && p.peek() == kwIn:
		p.next()
		p.next()
		return "not in"
	case !p.accept(kwIs):
		return ""
	case p.accept(kwNot):
		return "is not"
	}
	return "is"
}

var precedence = [256]uint8{
	tokPipe: 1, tokCaret: 2, tokAmpersand: 3, tokShift: 4, tokPlus: 5, tokMinus: 5,
	tokStar: 6, tokSlash: 6, tokFloorDiv: 6, tokPercent: 6, tokAt: 6,
}

func (p *parser) bitwiseOr() Expr { return p.binary(1) }

func (p *parser) binary(lowest uint8) Expr {
	start := p.start()
	left := p.factor()
	for links := 1; precedence[p.kind] >= lowest; links++ {
		p.checkChain(links)
		level := precedence[p.kind]
		op := p.next()
		right := p.binary(level + 1)
		left = &BinOp{p.exprFrom(start), left, op, right}
	}
	return left
}

func (p *parser) factor() Expr {
	if p.kind == tokPlus || p.kind == tokMinus || p.kind == tokTilde {
		return p.prefixed(p.factor)
	}
	at := p.span()
	awaited := p.accept(kwAwait)
	base := p.primary()
	if awaited {
		base = &Await{p.exprFrom(at.Start), base}
		if !p.context.async {
			p.compileError(at, awaitOutsideAsync)
		}
	}
	if !p.accept(tokPower) {
		return base
	}
	exponent := p.nested(p.factor)
	return &BinOp{p.exprFrom(at.Start), base, "**", exponent}
}

const awaitOutsideAsync = "'await' outside async function"

func (p *parser) primary() Expr {
	start := p.start()
	node := p.atom()
	for links := 0; ; links++ {
		p.checkChain(links)
		switch p.kind {
		case tokDot:
			p.next()
			attr := p.identifier()
			node = p.attributes.new(Attribute{p.exprFrom(start), node, attr})
		case tokLParen:
			args, keywords := p.arguments()
			call := p.calls.new(Call{p.exprFrom(start), node, args, keywords})
			p.callEntries = append(p.callEntries, CallEntry{KeyOfCalls(LastName(node)), call})
			node = call
		case tokLBracket:
			index := p.subscript()
			node = p.subscripts.new(Subscript{p.exprFrom(start), node, index})
		default:
			return node
		}
	}
}

func (p *parser) subscript() Expr {
	p.open()
	start := p.start()
	index := p.slice()
	if _, starred := index.(*Starred); starred || p.kind == tokComma {
		items := []Expr{index}
		for p.accept(tokComma) && p.kind != tokRBracket {
			items = append(items, p.slice())
		}
		index = &Tuple{p.exprFrom(start), items}
	}
	p.close(tokRBracket)
	return index
}

func (p *parser) slice() Expr {
	if p.kind == tokStar {
		return p.starred(p.expression)
	}
	start := p.start()
	var lower Expr
	if p.kind != tokColon {
		lower = p.namedExpression()
		if p.kind != tokColon {
			return lower
		}
	}
	p.next()
	node := &Slice{Lower: lower}
	if p.atExpression() {
		node.Upper = p.expression()
	}
	if p.accept(tokColon) && p.atExpression() {
		node.Step = p.expression()
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) arguments() ([]Expr, []*Keyword) {
	opening := p.start()
	args, keywords := p.exprs.mark(), p.keywordLists.mark()
	p.open()
	positionalAfterKeyword := false
	for p.kind != tokRParen {
		start := p.start()
		switch {
		case p.kind == tokStar:
			p.exprs.push(p.starred(p.expression))
		case p.kind == tokPower || p.kind == tokName && p.peek() == tokAssign:
			p.keywordLists.push(p.keywordArgument(p.keywordLists.since(keywords)))
		default:
			value := p.argumentValue()
			if p.kind == tokAssign {
				p.fail(p.from(start), `expression cannot contain assignment; perhaps you meant "=="`)
			}
			if p.atForClause() {
				generator := p.comprehension('(', nil, value)
				if p.exprs.mark() > args || p.keywordLists.mark() > keywords || p.kind == tokComma {
					p.fail(p.from(start), "a generator expression must be parenthesized")
				}
				p.close(tokRParen)
				generator.Span = p.from(opening)
				return []Expr{generator}, nil
			}
			if p.keywordLists.mark() > keywords {
				positionalAfterKeyword = true
			}
			p.exprs.push(value)
		}
		if !p.accept(tokComma) {
			break
		}
	}
	if positionalAfterKeyword {
		p.failHere("positional argument follows keyword argument")
	}
	p.close(tokRParen)
	return p.exprs.finish(args), p.keywordLists.finish(keywords)
}

func (p *parser) keywordArgument(earlier []*Keyword) *Keyword {
	at := p.span()
	keyword := p.keywords.new(Keyword{})
	if p.kind == tokName {
		keyword.Name = p.identifier()
	}
	p.next()
	if keyword.Name != "" && (p.kind == tokComma || p.kind == tokRParen) {
		p.fail(at, "expected a value after '='")
	}
	keyword.Value = p.expression()
	keyword.Span = p.from(at.Start)
	p.checkChain(len(earlier))
	for _, other := range earlier {
		if other.Name == keyword.Name && other.Name != "" {
			p.compileError(at, "keyword argument repeated: %s", keyword.Name)
			break
		}
	}
	return keyword
}
