package syntax

import "github.com/bromo-vm/bromo/internal/java/scan"

func (p *parser) block() *Block {
	start := p.tok.Pos
	p.want(scan.LBrace)
	stmts := p.statements()
	if p.at(scan.Case) || p.at(scan.Default) {
		p.syntaxError(p.tok.Pos, "orphaned "+p.tok.Kind.String())
		p.caseGroups(false)
	}
	p.want(scan.RBrace)
	return &Block{p.header(start, start), stmts}
}

func endsStatements(kind scan.Kind) bool {
	return kind == scan.RBrace || kind == scan.Case || kind == scan.Default || kind == scan.EOF
}

func (p *parser) statements() []Stmt {
	mark, resumed := p.stmts.mark(), noMatch
	for !endsStatements(p.tok.Kind) {
		if p.blockStatement(); p.index == resumed {
			break // most likely a member, after a missing brace
		}
		if p.lost() {
			p.skip(atMember | atName | atStatement)
			resumed = p.index
		}
	}
	return p.stmts.since(mark)
}

// blockStatement adds to the open list, because one declaration can make several nodes (JLS 14.2).
func (p *parser) blockStatement() {
	p.enter()
	defer p.leave()
	start := p.tok.Pos
	p.links = 0
	sealing, _ := p.contextualModifier()
	switch kind := p.tok.Kind; {
	case kind == scan.Final, kind == scan.At, kind == scan.Abstract, kind == scan.Strictfp, sealing != 0, p.atClass():
		switch mods := p.modifiers(); {
		case p.atClass():
			p.stmts.add(p.class(start, mods))
		case kind == scan.Final || kind == scan.At:
			p.localVariables(start, mods, p.anyType())
			p.want(scan.Semi)
		default:
			p.notAClass()
			p.stmts.add(&Empty{p.header(start, start)})
		}
	case kind == scan.LBrace:
		p.stmts.add(p.block())
	default:
		if s := p.keywordStatement(); s != nil {
			*s.Head() = p.header(start, start)
			p.stmts.add(s)
		} else if x, declares := p.typeOrExpression(); declares {
			p.localVariables(start, Modifiers{}, x)
			p.want(scan.Semi)
		} else {
			s := p.expressionStatement(x)
			p.want(scan.Semi)
			s.End = max(s.End, p.prevEnd)
			p.stmts.add(s)
		}
	}
}

// typeOrExpression parses the start of what is a variable declaration or an expression, and says if it is the former.
func (p *parser) typeOrExpression() (x Expr, declares bool) {
	if !p.at(scan.Void) && p.atVariable() || p.atOnlyType() {
		x = p.anyType()
	} else {
		x = p.expression()
	}
	return x, isName(p.tok.Kind) && isType(x)
}

// statement parses the body of another statement, where a declaration is an error.
func (p *parser) statement() Stmt {
	pos, mark := p.tok.Pos, p.stmts.mark()
	if endsStatements(p.tok.Kind) {
		p.syntaxError(pos, "illegal start of statement")
		return &Empty{p.header(pos, pos)}
	}
	p.blockStatement()
	s := p.stmts.open[mark]
	p.stmts.open = p.stmts.open[:mark]
	switch s := s.(type) {
	case *VarDecl:
		p.errorf(s.Pos, "variable declaration not allowed here")
	case *ClassDecl:
		p.errorf(s.Pos, "class, interface or enum declaration not allowed here")
	}
	return s
}

func (p *parser) localVariables(start Pos, mods Modifiers, t Expr) {
	p.refuseRestricted(t, "var")
	for n := 0; n == 0 || p.got(scan.Comma); n++ {
		v := p.declarator(start, p.pos(), mods, t, p.localName())
		p.allowVar(v)
		if v.Var && n > 0 {
			p.errorf(v.Pos, "'var' is not allowed in a compound declaration")
		} else if v.Name == "_" && v.Init == nil && !p.at(scan.Colon) {
			p.syntaxError(p.tok.Pos, "= expected")
		}
		p.stmts.add(v)
	}
}

// allowVar turns the type `var` into the flag (JLS 14.4).
func (p *parser) allowVar(v *VarDecl) {
	if name, ok := innermost(v.Type).(*Ident); ok && name.Name == "var" {
		if name != v.Type {
			p.errorf(v.Pos, "'var' is not allowed as an element type of an array")
		}
		v.Type, v.Var = nil, true
	}
}

// keywordStatement parses any statement but a block or an expression, and leaves the header to its caller.
func (p *parser) keywordStatement() Stmt {
	pos := p.tok.Pos
	switch {
	case p.atYield():
		p.next()
		return p.terminated(&Yield{Value: p.expression()})
	case p.at(scan.Ident):
		if p.peek(1) != scan.Colon {
			return nil
		}
		label := p.name()
		p.next()
		return &Labeled{Label: label, Body: p.statement()}
	case p.got(scan.If):
		s := &If{Cond: p.parenthesized(), Then: p.statement()}
		if p.got(scan.Else) {
			s.Else = p.statement()
		}
		return s
	case p.got(scan.Return):
		if p.got(scan.Semi) {
			return &Return{}
		}
		return p.terminated(&Return{Value: p.expression()})
	case p.got(scan.Semi):
		return &Empty{}
	case p.got(scan.For):
		return p.forStatement()
	case p.got(scan.While):
		return &While{Cond: p.parenthesized(), Body: p.statement()}
	case p.got(scan.Do):
		body := p.statement()
		p.want(scan.While)
		return p.terminated(&Do{Body: body, Cond: p.parenthesized()})
	case p.got(scan.Switch):
		return &Switch{Selector: p.parenthesized(), Cases: p.cases(false)}
	case p.got(scan.Throw):
		return p.terminated(&Throw{X: p.expression()})
	case p.got(scan.Break):
		return p.terminated(&Break{Label: p.optionalLabel()})
	case p.got(scan.Continue):
		return p.terminated(&Continue{Label: p.optionalLabel()})
	case p.got(scan.Synchronized):
		return &Sync{Lock: p.parenthesized(), Body: p.block()}
	case p.got(scan.Try):
		return p.tryStatement(pos)
	case p.got(scan.Assert):
		s := &Assert{Cond: p.expression()}
		if p.got(scan.Colon) {
			s.Detail = p.expression()
		}
		return p.terminated(s)
	case p.got(scan.Else):
		p.orphan(pos, "'else' without 'if'", func() { p.statement() })
	case p.got(scan.Finally):
		p.orphan(pos, "'finally' without 'try'", func() { p.statement() })
	case p.at(scan.Catch):
		p.orphan(pos, "'catch' without 'try'", func() { p.catchClause() })
	default:
		return nil
	}
	return &Empty{}
}

func (p *parser) terminated(s Stmt) Stmt {
	p.want(scan.Semi)
	return s
}

func (p *parser) optionalLabel() string {
	if isName(p.tok.Kind) {
		return p.name()
	}
	return ""
}

// expressionStatement makes a statement of an expression (JLS 14.8).
func (p *parser) expressionStatement(x Expr) *ExprStmt {
	if !IsStatementExpr(x) {
		p.errorf(x.Head().Pos, "not a statement")
	}
	return &ExprStmt{p.header(x.Head().Start, x.Head().Pos), x}
}

// IsStatementExpr reports whether x may stand as a statement (JLS 14.8).
func IsStatementExpr(x Expr) bool {
	switch x := x.(type) {
	case *Assign, *Call, *ConstructorCall, *New, *Bad:
		return true
	case *Unary:
		return x.Op >= PreInc
	}
	return false
}

// expressionStatements adds a list that begins with x to the open one.
func (p *parser) expressionStatements(x Expr) {
	for p.stmts.add(p.expressionStatement(x)); p.got(scan.Comma); {
		p.stmts.add(p.expressionStatement(p.expression()))
	}
}

func (p *parser) forInit() []Stmt {
	start, mark := p.tok.Pos, p.stmts.mark()
	if p.at(scan.Final) || p.at(scan.At) {
		p.localVariables(start, p.variableModifiers(), p.anyType())
	} else if !p.at(scan.Semi) {
		switch x, declares := p.typeOrExpression(); {
		case declares:
			p.localVariables(start, Modifiers{}, x)
		case isType(x) && p.at(scan.Colon):
			p.errorf(start, "bad initializer for for-loop")
			p.stmts.add(p.variable(start, start, Modifiers{}, x, "<error>"))
		default:
			p.expressionStatements(x)
		}
	}
	return p.stmts.since(mark)
}

func (p *parser) forStatement() Stmt {
	p.want(scan.LParen)
	s := &For{Init: p.forInit()}
	if len(s.Init) == 1 {
		if v, ok := s.Init[0].(*VarDecl); ok && v.Init == nil && p.got(scan.Colon) {
			x := p.expression()
			p.want(scan.RParen)
			return &ForEach{Var: v, X: x, Body: p.statement()}
		}
	}
	if p.want(scan.Semi); !p.at(scan.Semi) {
		s.Cond = p.expression()
	}
	if p.want(scan.Semi); !p.at(scan.RParen) {
		mark := p.stmts.mark()
		p.expressionStatements(p.expression())
		s.Update = p.stmts.since(mark)
	}
	p.want(scan.RParen)
	s.Body = p.statement()
	return s
}

func (p *parser) tryStatement(pos Pos) Stmt {
	s := &Try{}
	if p.got(scan.LParen) {
		for more := true; more; more = p.got(scan.Semi) && !p.at(scan.RParen) {
			s.Resources = append(s.Resources, p.resource())
		}
		p.want(scan.RParen)
	}
	s.Body = p.block()
	for p.at(scan.Catch) {
		s.Catches = append(s.Catches, p.catchClause())
	}
	if p.got(scan.Finally) {
		s.Finally = p.block()
	} else if s.Catches == nil && s.Resources == nil {
		p.errorf(pos, "'try' without 'catch', 'finally' or resource declarations")
	}
	return s
}

// resource parses one resource of a try statement (JLS 14.20.3).
func (p *parser) resource() Node {
	start, mods := p.tok.Pos, Modifiers{}
	x, declares := Expr(nil), p.at(scan.Final) || p.at(scan.At)
	if declares {
		mods, x = p.variableModifiers(), p.anyType()
	} else {
		x, declares = p.typeOrExpression()
	}
	if declares {
		v := p.declarator(start, p.pos(), mods, x, p.localName())
		if p.allowVar(v); v.Init == nil {
			p.syntaxError(p.tok.Pos, "= expected")
		}
		return v
	}
	switch x.(type) {
	case *Ident, *Select, *This:
	default:
		p.errorf(x.Head().Pos, "the try-with-resources resource must either be a variable declaration or an expression "+
			"denoting a reference to a final or effectively final variable")
	}
	return x
}

func (p *parser) catchClause() *Catch {
	pos := p.take()
	p.want(scan.LParen)
	param := p.parameter(p.variableModifiers, p.catchType, p.localName)
	p.want(scan.RParen)
	body := p.block()
	return &Catch{p.header(pos, pos), param, body}
}

func (p *parser) catchType() Expr {
	alternatives := p.separated(scan.Or, p.typ)
	if first := alternatives[0].Head().Start; len(alternatives) > 1 {
		return &UnionType{p.header(first, first), alternatives}
	}
	return alternatives[0]
}

// cases parses a switch block (JLS 14.11.1).
func (p *parser) cases(inExpression bool) []*Case {
	p.want(scan.LBrace)
	cases := p.caseGroups(inExpression)
	p.want(scan.RBrace)
	return cases
}

func (p *parser) caseGroups(inExpression bool) (cases []*Case) {
	for !p.at(scan.RBrace) && !p.at(scan.EOF) {
		if p.at(scan.Case) || p.at(scan.Default) {
			cases = append(cases, p.caseGroup(inExpression))
		} else {
			p.syntaxError(p.take(), "case, default, or '}' expected")
		}
	}
	return cases
}

func (p *parser) caseGroup(inExpression bool) *Case {
	start := p.tok.Pos
	c := &Case{}
	p.caseLabels(c)
	if c.Arrow = p.got(scan.Arrow); c.Arrow {
		c.Body = []Stmt{p.ruleBody(inExpression)}
	} else {
		if !p.got(scan.Colon) {
			p.expected(scan.Colon, scan.Arrow)
		}
		c.Body = p.statements()
	}
	c.Header = p.header(start, start)
	return c
}

func (p *parser) caseLabels(c *Case) {
	if p.at(scan.Default) {
		c.Default, c.DefaultPos = true, p.take()
		return
	}
	p.next()
	inLabel := p.inLabel
	p.inLabel = true
	patterns := false
	for more := true; more; more = p.got(scan.Comma) {
		switch {
		case p.at(scan.Default):
			if len(c.Labels) != 1 || !IsNull(c.Labels[0]) {
				p.errorf(p.tok.Pos, "default label not allowed here")
			}
			c.Default, c.DefaultPos = true, p.take()
		case p.atPattern():
			c.Labels, patterns = append(c.Labels, p.topPattern()), true
		default:
			c.Labels = append(c.Labels, p.assignment())
		}
	}
	if pos := p.tok.Pos; p.gotWord("when") {
		if c.Guard = p.assignment(); !patterns {
			p.errorf(pos, "guards are only allowed for case with a pattern")
		}
	}
	p.inLabel = inLabel
}

// IsNull reports whether n is the literal null.
func IsNull(n Node) bool {
	l, ok := n.(*Literal)
	return ok && l.Kind == NullLit
}

func (p *parser) ruleBody(inExpression bool) Stmt {
	if inExpression && !p.at(scan.LBrace) && !p.at(scan.Throw) {
		x := p.expression()
		p.want(scan.Semi)
		return &Yield{p.header(x.Head().Start, x.Head().Pos), x}
	}
	s := p.statement()
	switch s.(type) {
	case *Block, *Throw, *ExprStmt:
	default:
		p.errorf(s.Head().Pos, "unexpected statement in case, expected is an expression, a block or a throw statement")
	}
	return s
}
