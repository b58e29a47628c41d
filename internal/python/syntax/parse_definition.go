package syntax

func (p *parser) decorated() Stmt {
	var decorators []Expr
	for p.accept(tokAt) {
		decorators = append(decorators, p.namedExpression())
		p.expect(tokNewline)
	}
	if p.kind == kwClass {
		return p.class(decorators)
	}
	return p.function(decorators)
}

func (p *parser) function(decorators []Expr) Stmt {
	start := p.start()
	node := &FunctionDef{Decorators: decorators, Async: p.accept(kwAsync)}
	p.expect(kwDef)
	node.Name = p.name()
	node.TypeParams = p.typeParameters()
	if p.kind != tokLParen {
		p.unexpected("'('")
	}
	p.open()
	node.Params = p.parameters(tokRParen)
	p.close(tokRParen)
	node.Returns = p.expressionAfter(tokArrow)
	node.Body = p.blockIn(blockContext{function: true, async: node.Async})
	node.stmt = p.compoundFrom(start)
	return node
}

func (p *parser) class(decorators []Expr) Stmt {
	start := p.start()
	p.next()
	node := &ClassDef{Decorators: decorators, Name: p.name(), TypeParams: p.typeParameters()}
	if p.kind == tokLParen {
		node.Bases, node.Keywords = p.arguments()
	}
	node.Body = p.blockIn(blockContext{})
	node.stmt = p.compoundFrom(start)
	return node
}

// parameters reads up to the closer: ")" for a function, ":" for a lambda, which has no annotations.
func (p *parser) parameters(closer kind) (params []*Param) {
	kind := Ordinary
	defaulted := false
	for p.kind != closer {
		at := p.span()
		if len(params) > 0 && params[len(params)-1].Kind == VarKeyword {
			p.failHere("parameters cannot follow **%s", params[len(params)-1].Name)
		}
		switch {
		case p.accept(tokSlash):
			if len(params) == 0 || kind != Ordinary || params[0].Kind == PositionalOnly {
				p.fail(at, "'/' must come once, after a parameter and before '*'")
			}
			for _, param := range params {
				param.Kind = PositionalOnly
			}
		case p.accept(tokStar):
			if kind == KeywordOnly {
				p.fail(at, "'*' may appear only once")
			}
			kind = KeywordOnly
			if p.kind == tokName {
				params = p.parameter(params, VarPositional, closer)
			} else if p.kind != tokComma || p.peek() != tokName {
				p.fail(at, "named parameters must follow a bare '*'")
			}
		case p.accept(tokPower):
			params = p.parameter(params, VarKeyword, closer)
		default:
			params = p.parameter(params, kind, closer)
			if last := params[len(params)-1]; last.Default != nil {
				defaulted = true
			} else if defaulted && kind == Ordinary && (p.kind == tokComma || p.kind == closer) {
				p.fail(last.Span, "parameter without a default follows parameter with a default")
			}
		}
		if !p.accept(tokComma) {
			break
		}
	}
	return params
}

func (p *parser) parameter(params []*Param, paramKind ParamKind, closer kind) []*Param {
	start := p.start()
	param := p.params.new(Param{Name: p.identifier(), Kind: paramKind})
	if closer != tokColon && p.accept(tokColon) {
		if paramKind == VarPositional {
			param.Annotation = p.starExpression()
		} else {
			param.Annotation = p.expression()
		}
	}
	param.Span = p.from(start)
	equals := p.span()
	if p.accept(tokAssign) {
		if paramKind == VarPositional || paramKind == VarKeyword {
			p.fail(equals, "a starred parameter cannot have a default value")
		}
		if p.kind == tokComma || p.kind == tokRParen {
			p.fail(equals, "expected a default value after '='")
		}
		param.Default = p.expression()
	}
	p.checkChain(len(params))
	for _, other := range params {
		if other.Name == param.Name {
			p.compileError(param.Span, "duplicate parameter '%s' in function definition", param.Name)
			break
		}
	}
	return append(params, param)
}

func (p *parser) typeParameters() (params []*TypeParam) {
	if p.kind != tokLBracket {
		return nil
	}
	p.open()
	for more := true; more; more = p.accept(tokComma) && p.kind != tokRBracket {
		start := p.start()
		starred := p.accept(tokStar) || p.accept(tokPower)
		param := &TypeParam{Name: p.identifier()}
		if !starred {
			param.Bound = p.expressionAfter(tokColon)
		}
		if p.accept(tokAssign) {
			param.Default = p.starExpression()
		}
		param.Span = p.from(start)
		params = append(params, param)
	}
	p.close(tokRBracket)
	return params
}
