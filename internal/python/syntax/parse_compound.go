package syntax

func (p *parser) module() []Stmt {
	mark := p.stmts.mark()
	for p.kind != tokEOF {
		p.statement()
	}
	body := p.stmts.finish(mark)
	p.checkFutureImports(body)
	return body
}

func (p *parser) checkFutureImports(body []Stmt) {
	atTop := true
	for i, statement := range body {
		switch s := statement.(type) {
		case *ImportFrom:
			if s.Module == "__future__" && s.Level == 0 {
				if !atTop {
					p.compileError(s.Span, "from __future__ imports must occur at the beginning of the file")
				}
				continue
			}
		case *ExprStmt:
			if _, docstring := s.Value.(*Str); docstring && i == 0 {
				continue
			}
		}
		atTop = false
	}
}

// statement pushes the statements of one line, or one compound statement.
func (p *parser) statement() {
	if compound := p.compoundStatement(); compound != nil {
		p.stmts.push(compound)
	} else {
		p.simpleStatements()
	}
}

// compoundStatement returns nil if none starts here.
func (p *parser) compoundStatement() Stmt {
	start := p.start()
	lead := p.kind
	if lead == kwAsync {
		lead = p.peek()
		if lead != kwDef && !p.context.async {
			p.compileError(p.span(), "'async' statement outside async function")
		}
	}
	switch {
	case lead == kwDef:
		return p.function(nil)
	case lead == kwFor:
		return p.forStatement()
	case lead == kwWith:
		return p.withStatement()
	case p.kind == tokAt:
		return p.decorated()
	case p.kind == kwClass:
		return p.class(nil)
	case p.kind == kwIf:
		return p.ifStatement(0)
	case p.kind == kwTry:
		return p.tryStatement()
	case p.accept(kwWhile):
		node := &While{Test: p.namedExpression(), Body: p.loopBlock(), Else: p.blockAfter(kwElse)}
		node.stmt = p.compoundFrom(start)
		return node
	case p.atWord("match"):
		return p.matchStatement()
	}
	return nil
}

// compoundFrom spans a statement up to its last token with text.
func (p *parser) compoundFrom(start int) stmt {
	last := p.at - 1
	for p.tokens[last].kind == tokNewline || p.tokens[last].kind == tokDedent {
		last--
	}
	return stmt{Span{start, int(p.tokens[last].end)}}
}

func (p *parser) block() []Stmt {
	body := p.stmts.mark()
	p.expect(tokColon)
	if !p.accept(tokNewline) {
		p.simpleStatements()
		return p.stmts.finish(body)
	}
	if !p.accept(tokIndent) {
		p.failHere("expected an indented block")
	}
	for !p.accept(tokDedent) {
		p.statement()
	}
	return p.stmts.finish(body)
}

func (p *parser) blockIn(context blockContext) []Stmt {
	outer := p.context
	p.context = context
	body := p.block()
	p.context = outer
	return body
}

func (p *parser) loopBlock() []Stmt {
	context := p.context
	context.loop = true
	return p.blockIn(context)
}

func (p *parser) blockAfter(keyword kind) []Stmt {
	if !p.accept(keyword) {
		return nil
	}
	return p.block()
}

func (p *parser) ifStatement(links int) Stmt {
	p.checkChain(links)
	start := p.start()
	p.next()
	node := p.ifs.new(If{Test: p.namedExpression(), Body: p.block()})
	if p.kind == kwElif {
		node.Else = []Stmt{p.ifStatement(links + 1)}
	} else {
		node.Else = p.blockAfter(kwElse)
	}
	node.stmt = p.compoundFrom(start)
	return node
}

func (p *parser) forStatement() Stmt {
	start := p.start()
	async := p.accept(kwAsync)
	p.next()
	node := &For{Async: async, Target: p.loopTarget(), Iter: p.expressions(), Body: p.loopBlock()}
	node.Else = p.blockAfter(kwElse)
	node.stmt = p.compoundFrom(start)
	return node
}

func (p *parser) withStatement() Stmt {
	start := p.start()
	node := &With{Async: p.accept(kwAsync)}
	p.next()
	// An opening parenthesis may enclose the items or merely begin the first one.
	enclosed := p.kind == tokLParen && p.attempt(func() {
		p.open()
		node.Items = p.withItems(true)
		p.close(tokRParen)
		if p.kind != tokColon {
			p.unexpected("':'")
		}
	})
	if !enclosed {
		node.Items = p.withItems(false)
	}
	node.Body = p.block()
	node.stmt = p.compoundFrom(start)
	return node
}

func (p *parser) withItems(enclosed bool) (items []WithItem) {
	for more := true; more; more = p.accept(tokComma) && (!enclosed || p.kind != tokRParen) {
		item := WithItem{Context: p.expression()}
		if p.accept(kwAs) {
			item.Target = p.target()
			p.checkTarget(item.Target, "assign to")
		}
		items = append(items, item)
	}
	return items
}

func (p *parser) tryStatement() Stmt {
	start := p.start()
	p.next()
	node := &Try{Body: p.block()}
	if p.kind != kwExcept && p.kind != kwFinally {
		p.failHere("expected 'except' or 'finally' block")
	}
	for p.kind == kwExcept {
		handlerStart := p.start()
		p.next()
		star := p.accept(tokStar)
		if n := len(node.Handlers); n > 0 && star != node.Star {
			p.fail(p.from(handlerStart), "cannot have both 'except' and 'except*' on the same 'try'")
		} else if n > 0 && node.Handlers[n-1].Type == nil {
			p.compileError(node.Handlers[n-1].Span, "default 'except:' must be last")
		}
		node.Star = star
		node.Handlers = append(node.Handlers, p.handler(handlerStart, star))
	}
	node.Else = p.blockAfter(kwElse)
	node.Finally = p.blockAfter(kwFinally)
	node.stmt = p.compoundFrom(start)
	return node
}

func (p *parser) handler(start int, star bool) *Handler {
	handler := &Handler{}
	if star || p.atExpression() {
		typeStart := p.start()
		several := false
		handler.Type = p.commaList(func() Expr {
			item := p.expression()
			several = several || p.kind == tokComma
			return item
		})
		if p.accept(kwAs) {
			handler.Name = p.identifier()
			if several {
				p.fail(p.from(typeStart), "multiple exception types must be parenthesized when using 'as'")
			}
		}
	}
	handler.Body = p.block()
	handler.Span = p.compoundFrom(start).Span
	return handler
}
