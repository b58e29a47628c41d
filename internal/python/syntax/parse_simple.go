package syntax

import "strings"

// simpleStatements pushes one line of statements separated by semicolons.
func (p *parser) simpleStatements() {
	for {
		p.stmts.push(p.simpleStatement())
		if !p.accept(tokSemicolon) || p.kind == tokNewline {
			break
		}
	}
	if !p.accept(tokNewline) {
		p.unexpected("")
	}
}

func (p *parser) simpleStatement() Stmt {
	at := p.span()
	switch p.kind {
	case kwPass, kwBreak, kwContinue:
		if p.kind != kwPass && !p.context.loop {
			p.compileError(at, "'%s' outside loop", p.text())
		}
		return &Simple{stmt{at}, p.next()}
	case kwReturn:
		p.next()
		if !p.context.function {
			p.compileError(at, "'return' outside function")
		}
		var value Expr
		if p.atExpression() {
			value = p.expressions()
		}
		return p.returns.new(Return{p.stmtFrom(at.Start), value})
	case kwRaise:
		var exception, cause Expr
		p.next()
		if p.atExpression() {
			exception = p.expression()
			cause = p.expressionAfter(kwFrom)
		}
		return &Raise{p.stmtFrom(at.Start), exception, cause}
	case kwAssert:
		p.next()
		test := p.expression()
		message := p.expressionAfter(tokComma)
		return &Assert{p.stmtFrom(at.Start), test, message}
	case kwDel:
		return p.deletion()
	case kwGlobal, kwNonlocal:
		node := &Global{Nonlocal: p.next() == "nonlocal"}
		for more := true; more; more = p.accept(tokComma) {
			node.Names = append(node.Names, p.identifier())
		}
		node.Span = p.from(at.Start)
		return node
	case kwImport:
		node := &Import{}
		p.next()
		for more := true; more; more = p.accept(tokComma) {
			node.Names = append(node.Names, p.alias(p.dottedName))
		}
		node.Span = p.from(at.Start)
		return node
	case kwFrom:
		return p.importFrom()
	}
	if p.atWord("type") && p.peek() == tokName {
		return p.typeAlias()
	}
	return p.assignmentOrExpression()
}

// expressionAfter reads an optional expression that the given token introduces.
func (p *parser) expressionAfter(introducer kind) Expr {
	if !p.accept(introducer) {
		return nil
	}
	return p.expression()
}

func (p *parser) deletion() Stmt {
	start := p.start()
	p.next()
	var targets []Expr
	for more := true; more; more = p.accept(tokComma) && p.atExpression() {
		target := p.starExpression()
		p.checkTarget(target, "delete")
		targets = append(targets, target)
	}
	return &Delete{p.stmtFrom(start), targets}
}

func (p *parser) dottedName() string {
	name := p.identifier()
	if p.kind != tokDot {
		return name
	}
	parts := append(make([]string, 0, 8), name)
	for p.accept(tokDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

func (p *parser) alias(name func() string) *Alias {
	start := p.start()
	alias := p.aliases.new(Alias{Name: name()})
	if p.accept(kwAs) {
		alias.As = p.identifier()
	}
	alias.Span = p.from(start)
	return alias
}

func (p *parser) importFrom() Stmt {
	start := p.start()
	p.next()
	node := &ImportFrom{}
	for p.kind == tokDot || p.kind == tokEllipsis {
		node.Level += len(p.next())
	}
	if node.Level == 0 || p.kind != kwImport {
		node.Module = p.dottedName()
	}
	p.expect(kwImport)
	at := p.span()
	if p.accept(tokStar) {
		node.Names = []*Alias{{Span: at, Name: "*"}}
		if p.context.function {
			p.compileError(at, "import * is only allowed at module level")
		}
	} else {
		enclosed := p.accept(tokLParen)
		for more := true; more; more = p.accept(tokComma) && (!enclosed || p.kind != tokRParen) {
			node.Names = append(node.Names, p.alias(p.identifier))
		}
		if enclosed {
			p.expect(tokRParen)
		}
	}
	node.Span = p.from(start)
	return node
}

func (p *parser) typeAlias() Stmt {
	start := p.start()
	p.next()
	name := p.name()
	params := p.typeParameters()
	p.expect(tokAssign)
	value := p.expression()
	return &TypeAlias{p.stmtFrom(start), name, params, value}
}

func (p *parser) assignmentOrExpression() Stmt {
	start := p.start()
	first := p.expressionsOrYield()
	switch p.kind {
	case tokColon:
		p.next()
		annotation := p.expression()
		p.checkSingleTarget(first, "annotate")
		var value Expr
		if p.accept(tokAssign) {
			value = p.expressionsOrYield()
		}
		return &AnnAssign{p.stmtFrom(start), first, annotation, value}
	case tokAugAssign:
		op := strings.TrimSuffix(p.next(), "=")
		value := p.expressionsOrYield()
		p.checkSingleTarget(first, "assign to")
		return &AugAssign{p.stmtFrom(start), first, op, value}
	case tokAssign:
		targets := p.exprs.mark()
		value := first
		for p.accept(tokAssign) {
			p.checkTarget(value, "assign to")
			p.exprs.push(value)
			value = p.expressionsOrYield()
		}
		return p.assigns.new(Assign{p.stmtFrom(start), p.exprs.finish(targets), value})
	}
	return p.exprStmts.new(ExprStmt{p.stmtFrom(start), first})
}
