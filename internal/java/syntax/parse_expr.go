package syntax

import "github.com/bromo-vm/bromo/internal/java/scan"

// expression parses an expression (JLS 15.2) that has brackets of some kind around it, or is a statement's own.
func (p *parser) expression() Expr {
	inLabel := p.inLabel
	p.inLabel = false
	x := p.assignment()
	p.inLabel = inLabel
	return x
}

func (p *parser) assignment() Expr {
	x := p.conditional()
	op := NoOp
	if p.tok.Kind >= scan.PlusAssign {
		op = Add + Op(p.tok.Kind-scan.PlusAssign)
	} else if !p.at(scan.Assign) {
		return x
	}
	pos := p.take()
	p.enter()
	value := p.assignment()
	p.leave()
	return &Assign{p.header(x.Head().Start, pos), op, x, value}
}

func (p *parser) conditional() Expr {
	x := p.binary(1)
	if !p.at(scan.Question) {
		return x
	}
	p.enter()
	defer p.leave()
	pos := p.take()
	then := p.expression()
	p.want(scan.Colon)
	otherwise := p.conditional()
	return &Conditional{p.header(x.Head().Start, pos), x, then, otherwise}
}

var binaryOperators = [scan.XorAssign + 1]struct {
	op         Op
	precedence uint8
}{
	scan.OrOr: {OrOr, 1}, scan.AndAnd: {AndAnd, 2}, scan.Or: {Or, 3}, scan.Xor: {Xor, 4}, scan.And: {And, 5},
	scan.Eq: {Eq, 6}, scan.Ne: {Ne, 6},
	scan.Lt: {Lt, 7}, scan.Gt: {Gt, 7}, scan.Le: {Le, 7}, scan.Ge: {Ge, 7}, scan.Instanceof: {NoOp, 7},
	scan.Shl: {Shl, 8}, scan.Shr: {Shr, 8}, scan.Ushr: {Ushr, 8},
	scan.Plus: {Add, 9}, scan.Minus: {Sub, 9},
	scan.Star: {Mul, 10}, scan.Slash: {Div, 10}, scan.Percent: {Rem, 10},
}

// binary parses operators that bind at least as tightly as precedence.
func (p *parser) binary(precedence uint8) Expr {
	x := p.unary()
	for {
		operator := binaryOperators[p.tok.Kind]
		if operator.precedence < precedence {
			return x
		}
		pos := p.take()
		p.link()
		if operator.op != NoOp {
			y := p.binary(operator.precedence + 1)
			x = p.binaries.add(Binary{p.header(x.Head().Start, pos), operator.op, x, y})
			continue
		}
		test := &InstanceOf{X: x}
		if p.atPattern() {
			test.Pattern = p.topPattern()
		} else {
			test.Type = p.typ()
		}
		test.Header = p.header(x.Head().Start, pos)
		x = test
	}
}

var prefixOperators = [scan.XorAssign + 1]Op{
	scan.Plus: Plus, scan.Minus: Neg, scan.Not: Not, scan.Tilde: Compl, scan.Inc: PreInc, scan.Dec: PreDec,
}

func (p *parser) unary() Expr {
	p.enter()
	defer p.leave()
	start := p.tok.Pos
	if op := prefixOperators[p.tok.Kind]; op != NoOp {
		p.next()
		if op == Neg && (p.at(scan.IntLit) || p.at(scan.LongLit)) && p.tok.Text[0] != '0' {
			return p.postfix(p.literal(start, "-"))
		}
		x := p.unary()
		return &Unary{p.header(start, start), op, x}
	}
	switch {
	case p.at(scan.LParen) && p.atLambda(), isName(p.tok.Kind) && p.peek(1) == scan.Arrow && !p.inLabel:
		return p.lambda()
	case p.at(scan.LParen) && p.atCast():
		return p.cast()
	}
	x := p.primary()
	if _, bad := x.(*Bad); bad {
		return x
	}
	return p.postfix(x)
}

func (p *parser) cast() Expr {
	start := p.take()
	bounds := p.separated(scan.And, p.typ)
	t := bounds[0]
	if len(bounds) > 1 {
		t = &IntersectionType{p.header(t.Head().Start, t.Head().Start), bounds}
	}
	p.want(scan.RParen)
	x := p.unary()
	return &Cast{p.header(start, start), t, x}
}

func (p *parser) primary() Expr {
	start := p.tok.Pos
	switch kind := p.tok.Kind; {
	case isName(kind):
		if p.peek(1) == scan.LParen && p.atWord("yield") {
			p.errorf(start, "invalid use of a restricted identifier 'yield'\n"+
				"  (to invoke a method called yield, qualify the yield with a receiver or type name)")
		}
		if p.peek(1) == scan.LParen || !p.atTypeOperand() {
			return p.invocation(p.ident(), nil)
		}
		return p.typeOperand()
	case isLiteral(kind):
		return p.literal(start, "")
	case kind == scan.LParen:
		return p.parenthesized()
	case kind == scan.This, kind == scan.Super:
		return p.thisOrSuper(start, start, nil, nil)
	case kind == scan.New:
		return p.creator(nil)
	case kind == scan.Switch:
		p.next()
		selector := p.parenthesized()
		cases := p.cases(true)
		return &SwitchExpr{p.header(start, start), selector, cases}
	case kind == scan.Lt:
		typeArgs := p.typeArguments()
		if p.at(scan.This) || p.at(scan.Super) {
			return p.thisOrSuper(start, start, nil, typeArgs)
		}
		start = p.tok.Pos
	case kind == scan.Void && p.peek(1) != scan.Dot:
		p.next()
	case primitiveKind(kind) != 0:
		return p.typeOperand()
	case kind == scan.At && p.kind(p.skipType(p.index)) == scan.ColonColon:
		return p.anyType()
	case kind == scan.At && p.peek(1) != scan.Interface:
		p.annotations()
		switch x := p.unary().(type) {
		case *ClassLit:
			p.errorf(p.tok.Pos, annotatedClassLiteral)
			return x
		case *Select:
			start = p.tok.Pos
		}
	}
	return p.bad(start, "illegal start of expression")
}

const annotatedClassLiteral = "no annotations are allowed in the type of a class literal"

// typeOperand parses a type that only `::` or `.class` may follow.
func (p *parser) typeOperand() Expr {
	t := p.brackets(p.elementType())
	switch {
	case p.at(scan.ColonColon):
	case !p.at(scan.Dot):
		p.syntaxError(p.tok.Pos, "'.class' expected")
	case p.peek(1) != scan.Class:
		p.next()
		if p.expected(scan.Class); isName(p.tok.Kind) {
			p.next()
		}
		return p.postfix(&Bad{p.header(t.Head().Start, t.Head().Pos)})
	default:
		Inspect(t, func(n Node) bool {
			if _, ok := n.(*Annotation); ok {
				p.errorf(p.tok.Pos, annotatedClassLiteral)
			}
			return true
		})
	}
	return t
}

// atTypeOperand tests for a type that is more than a name, where an expression is wanted.
func (p *parser) atTypeOperand() bool {
	end := p.index + 1
	for p.kind(end) == scan.Dot && p.kind(end+1) == scan.Ident {
		end += 2
	}
	switch p.kind(end) {
	case scan.Lt, scan.Dot:
		typeEnd := p.skipType(p.index)
		return typeEnd > end && p.kind(typeEnd) == scan.ColonColon
	default:
		return p.bracketsAt(end)
	}
}

func (p *parser) parenthesized() Expr {
	start := p.tok.Pos
	p.want(scan.LParen)
	x := p.expression()
	p.want(scan.RParen)
	return &Paren{p.header(start, start), x}
}

// thisOrSuper parses the keyword, and the arguments that make it a constructor call.
func (p *parser) thisOrSuper(start, caret Pos, qualifier Expr, typeArgs []Expr) Expr {
	super := p.at(scan.Super)
	keyword := p.take()
	if p.at(scan.LParen) && (super || qualifier == nil) || typeArgs != nil || qualifier != nil && !IsName(qualifier) {
		pos := p.tok.Pos
		args := p.arguments()
		return &ConstructorCall{p.header(start, pos), super, keyword, qualifier, typeArgs, args}
	}
	if !super {
		return &This{p.header(start, caret), qualifier}
	}
	x := &Super{p.header(start, caret), qualifier}
	if !p.at(scan.Dot) && !p.at(scan.ColonColon) {
		p.expected(scan.Dot)
		return p.invocation(p.selection(x, p.tok.Pos), nil)
	}
	return x
}

// invocation makes name a call if arguments follow, as they must after type arguments.
func (p *parser) invocation(name Expr, typeArgs []Expr) Expr {
	if !p.at(scan.LParen) && typeArgs == nil {
		return name
	}
	pos := p.tok.Pos
	args := p.arguments()
	return p.calls.add(Call{p.header(name.Head().Start, pos), name, typeArgs, args})
}

func (p *parser) arguments() (args []Expr) {
	if !p.got(scan.LParen) {
		p.syntaxError(p.tok.Pos, "'(' expected")
		return nil
	}
	if !p.at(scan.RParen) {
		args = p.separated(scan.Comma, p.expression)
	}
	if !p.got(scan.RParen) {
		p.expected(scan.RParen, scan.Comma)
	}
	return args
}

func (p *parser) postfix(x Expr) Expr {
	for start := x.Head().Start; ; p.link() {
		pos := p.tok.Pos
		switch {
		case p.got(scan.Dot):
			x = p.afterDot(x, pos)
		case p.got(scan.LBracket):
			index := p.expression()
			p.want(scan.RBracket)
			x = &Index{p.header(start, pos), x, index}
		case p.got(scan.ColonColon):
			ref := &MethodRef{X: x, TypeArgs: p.typeArguments(), Name: ConstructorName}
			if !p.got(scan.New) {
				ref.Name = p.name()
			}
			ref.Header = p.header(start, start)
			x = ref
		case p.at(scan.At) && p.peek(1) != scan.Interface && !p.lost():
			p.annotations()
			return p.bad(pos, "illegal start of expression")
		default:
			return p.increments(x)
		}
	}
}

func (p *parser) increments(x Expr) Expr {
	for ; p.at(scan.Inc) || p.at(scan.Dec); p.link() {
		op := PostInc + Op(p.tok.Kind-scan.Inc)
		pos := p.take()
		x = &Unary{p.header(x.Head().Start, pos), op, x}
	}
	return x
}

func (p *parser) afterDot(x Expr, dot Pos) Expr {
	start := x.Head().Start
	typeArgs := p.typeArguments()
	switch {
	case p.at(scan.Super), typeArgs == nil && p.at(scan.This) && IsName(x):
		return p.thisOrSuper(start, dot, x, typeArgs)
	case typeArgs == nil && p.at(scan.New):
		return p.creator(x)
	case typeArgs == nil && p.at(scan.Class):
		if !isType(x) {
			p.expected(scan.Ident)
		}
		p.next()
		return &ClassLit{p.header(start, dot), x}
	}
	return p.invocation(p.selection(x, dot), typeArgs)
}

// isType reports whether what was parsed as an expression has the form of a type.
func isType(x Expr) bool {
	switch x.(type) {
	case *Primitive, *ArrayType, *AnnotatedType, *TypeApply, *Bad:
		return true
	}
	return IsName(x)
}

// creator parses a class instance or array creation (JLS 15.9, 15.10.1).
func (p *parser) creator(outer Expr) Expr {
	pos := p.take()
	n := &New{Outer: outer, TypeArgs: p.typeArguments()}
	if kind := p.kind(p.skipAnnotations(p.index)); outer == nil && primitiveKind(kind) != 0 && kind != scan.Void && n.TypeArgs == nil {
		return p.arrayCreator(pos, p.elementType())
	}
	p.inCreator = true
	if outer == nil {
		n.Type = p.classType(true)
	} else if n.Type = p.annotated(p.annotations(), p.ident()); p.at(scan.Lt) {
		at, args := p.pos(), p.typeArguments()
		n.Type = &TypeApply{p.header(n.Type.Head().Start, at), n.Type, args}
	}
	p.inCreator = false
	switch {
	case outer == nil && (p.at(scan.LBracket) || p.at(scan.At)):
		if n.TypeArgs != nil {
			p.report(n.TypeArgs[0].Head().Pos, "cannot create array with type arguments")
		}
		return p.arrayCreator(pos, n.Type)
	case outer == nil && !p.at(scan.LParen):
		return p.bad(p.tok.Pos, "'(' or '[' expected")
	}
	n.Args = p.arguments()
	n.Body = p.anonymousBody()
	n.Header = p.header(pos, pos)
	if outer != nil {
		n.Start = outer.Head().Start
	}
	return n
}

func (p *parser) anonymousBody() *ClassDecl {
	if !p.at(scan.LBrace) {
		return nil
	}
	pos := p.tok.Pos
	body := &ClassDecl{NamePos: pos}
	p.classBody(body)
	body.Header = p.header(pos, pos)
	return body
}

func (p *parser) arrayCreator(pos Pos, elem Expr) Expr {
	array, mark := &NewArray{}, p.exprs.mark()
	for first := true; first || (p.at(scan.LBracket) || p.at(scan.At)) && !p.bracketsAt(p.index); first = false {
		array.Annotations = append(array.Annotations, p.annotations())
		if p.want(scan.LBracket); first && p.got(scan.RBracket) {
			break
		}
		p.exprs.add(p.expression())
		p.want(scan.RBracket)
	}
	array.Dims, array.Elem = p.exprs.since(mark), p.brackets(elem)
	if brace := p.tok.Pos; p.at(scan.LBrace) {
		if array.Init = p.arrayInit(p.initializer, unclosedInit); array.Dims != nil {
			return p.bad(brace, "array creation with both dimension expression and initialization is illegal")
		}
	} else if array.Dims == nil {
		return p.bad(brace, "array dimension missing")
	}
	if generic, ok := elem.(*TypeApply); ok && generic.Args == nil {
		p.report(generic.Pos, "cannot create array with '<>'")
	}
	array.Header = p.header(pos, pos)
	return array
}

const unclosedInit = "'}' expected"

// initializer parses a variable's initializer (JLS 8.3).
func (p *parser) initializer() Expr {
	if !p.at(scan.LBrace) {
		return p.expression()
	}
	p.enter()
	defer p.leave()
	return p.arrayInit(p.initializer, unclosedInit)
}

func (p *parser) arrayInit(element func() Expr, unclosed string) *ArrayInit {
	pos, mark := p.take(), p.exprs.mark()
	for more := !p.got(scan.Comma); more && !p.at(scan.RBrace); more = p.got(scan.Comma) {
		p.exprs.add(element())
	}
	if !p.got(scan.RBrace) {
		p.missing(unclosed)
	}
	return &ArrayInit{p.header(pos, pos), p.exprs.since(mark)}
}

// lambda parses a lambda expression (JLS 15.27).
func (p *parser) lambda() Expr {
	start := p.tok.Pos
	l := &Lambda{}
	if !p.got(scan.LParen) {
		l.Params = []*VarDecl{p.lambdaParameter()}
	} else {
		for more := !p.at(scan.RParen); more; more = p.got(scan.Comma) {
			l.Params = append(l.Params, p.lambdaParameter())
		}
		if !p.got(scan.RParen) {
			p.expected(scan.Comma, scan.RParen, scan.LBracket)
		}
	}
	for _, param := range l.Params {
		if first := l.Params[0]; param.Var != first.Var || (param.Type == nil) != (first.Type == nil) {
			p.report(start, "invalid lambda parameter declaration\n  (cannot mix 'var', implicitly-typed and explicitly-typed parameters)")
		}
	}
	arrow := p.tok.Pos
	p.want(scan.Arrow)
	if p.at(scan.LBrace) {
		l.Body = p.block()
	} else {
		l.Body = p.expression()
	}
	l.Header = p.header(start, arrow)
	return l
}

func (p *parser) lambdaParameter() *VarDecl {
	if next := p.peek(1); isName(p.tok.Kind) && (next == scan.Comma || next == scan.RParen || next == scan.Arrow) {
		pos := p.tok.Pos
		return p.variable(pos, pos, Modifiers{}, nil, p.localName())
	}
	v := p.parameter(p.variableModifiers, p.anyType, p.localName)
	p.allowVar(v)
	return v
}
