package syntax

// This file names the cause of common syntax errors, on the line that CPython gives for them.

// lookAhead reports whether rule can read what follows, and consumes nothing.
func (p *parser) lookAhead(rule func() Expr) (ok bool) {
	p.attempt(func() {
		p.inLookAhead = true
		rule()
		ok = true
		panic(bailout{})
	})
	return ok
}

// diagnoseAdjacent explains an expression, starting at token index first, that runs into another.
func (p *parser) diagnoseAdjacent(first int, left Expr) {
	if p.inLookAhead {
		return
	}
	if name, ok := left.(*Name); ok && (name.ID == "print" || name.ID == "exec") && p.lookAhead(p.expression) {
		p.fail(name.Span, "missing parentheses in call to '%s'", name.ID)
	}
	if opening := p.tokens[first]; opening.kind == tokName {
		switch word := p.src[opening.start:opening.end]; {
		case p.tokens[first+1].kind == tokString, word == "match", word == "case", word == "type", word == "_":
			return
		}
	}
	if p.brackets > 0 && p.lookAhead(p.shortestExpression) {
		p.lookAhead(p.expression)
		p.fail(left.Range(), "invalid syntax; perhaps a comma is missing after this")
	}
}

// shortestExpression reads as little as makes an expression.
func (p *parser) shortestExpression() Expr {
	for p.kind == kwNot || p.kind == kwAwait || p.kind == tokTilde || p.kind == tokMinus || p.kind == tokPlus {
		p.next()
	}
	if p.kind == kwLambda {
		return p.lambda()
	}
	return p.atom()
}

// diagnoseAssignment explains an "=" where only an expression can stand.
func (p *parser) diagnoseAssignment(left Expr) {
	if !p.inLookAhead && p.lookAhead(func() Expr { p.next(); return p.bitwiseOr() }) {
		p.fail(left.Range(), "invalid syntax; perhaps you meant '==' instead of '='")
	}
}

// checkTarget fails unless an expression can be assigned to or deleted.
func (p *parser) checkTarget(target Expr, action string) {
	var items []Expr
	switch t := target.(type) {
	case *Name, *Attribute, *Subscript:
	case *Tuple:
		items = t.Items
	case *List:
		items = t.Items
	case *Starred:
		items = []Expr{t.Value}
		if action == "delete" {
			p.fail(t.Span, "cannot delete a starred expression")
		}
	default:
		p.fail(target.Range(), "cannot %s %s", action, describeTarget(target))
	}
	for _, item := range items {
		p.checkTarget(item, action)
	}
}

func (p *parser) checkSingleTarget(target Expr, action string) {
	switch target.(type) {
	case *Name, *Attribute, *Subscript:
	default:
		p.fail(target.Range(), "cannot %s %s", action, describeTarget(target))
	}
}

func describeTarget(node Expr) string {
	switch n := node.(type) {
	case *Call:
		return "a function call"
	case *Str, *Num, *FString, *Dict, *Set:
		return "a literal"
	case *Singleton:
		return n.Text
	case *Tuple, *List:
		return "several targets at once"
	}
	return "an expression"
}
