package syntax

import "github.com/bromo-vm/bromo/internal/java/scan"

// restricted reports whether a name may not be a type's (JLS 3.8), and since which release.
func restricted(name string) (since int) {
	switch name {
	case "var":
		return 10
	case "yield", "record":
		return 14
	case "sealed", "permits":
		return 15
	}
	return 0
}

func (p *parser) typeName() string {
	if since := restricted(p.tok.Text); since != 0 && p.at(scan.Ident) {
		p.errorf(p.tok.Pos, "'%s' not allowed here\n  as of release %d, '%[1]s' is a restricted type name and cannot be used for type declarations",
			p.tok.Text, since)
	}
	return p.name()
}

// typ parses a type (JLS 4).
func (p *parser) typ() Expr {
	if p.atWord("var") && p.peek(1) != scan.Dot {
		p.errorf(p.tok.Pos, "'var' is not allowed here")
	} else if p.at(scan.Void) {
		p.errorf(p.tok.Pos, "'void' type not allowed here")
	}
	return p.anyType()
}

// anyType also lets `var` and `void` through.
func (p *parser) anyType() Expr { return p.brackets(p.elementType()) }

// elementType parses a type up to its brackets.
func (p *parser) elementType() Expr {
	annotations := p.annotations()
	if kind := primitiveKind(p.tok.Kind); kind != 0 {
		pos := p.take()
		return p.annotated(annotations, &Primitive{p.header(pos, pos), kind})
	}
	if !isName(p.tok.Kind) {
		return p.bad("illegal start of type")
	}
	t := p.annotated(annotations, p.ident())
	for {
		if p.at(scan.Lt) {
			pos := p.tok.Pos
			args := p.typeArguments()
			t = &TypeApply{p.header(t.Head().Start, pos), t, args}
		}
		if !p.at(scan.Dot) || p.peek(1) == scan.Class || p.peek(1) == scan.This {
			return t
		}
		dot := p.take()
		annotations := p.annotations()
		t = p.annotated(annotations, p.selection(t, dot))
	}
}

func (p *parser) annotated(annotations []*Annotation, t Expr) Expr {
	if annotations == nil {
		return t
	}
	return &AnnotatedType{p.header(min(annotations[0].Start, t.Head().Start), annotations[0].Pos), annotations, t}
}

// brackets parses any `[]` after elem. The first pair is the outermost array (JLS 10.2).
func (p *parser) brackets(elem Expr) Expr {
	if p.kind(p.skipAnnotations(p.index)) != scan.LBracket {
		return elem
	}
	p.enter()
	defer p.leave()
	annotations := p.annotations()
	pos := p.take()
	p.want(scan.RBracket)
	elem = p.brackets(elem)
	return p.annotated(annotations, &ArrayType{p.header(elem.Head().Start, pos), elem})
}

// typeArguments parses `<…>` if it is there. The diamond is legal only after `new`.
func (p *parser) typeArguments() (args []Expr) {
	if !p.got(scan.Lt) {
		return nil
	}
	if !p.at(scan.Gt) || !p.inCreator {
		p.enter()
		inCreator := p.inCreator
		p.inCreator = false
		args = p.separated(scan.Comma, p.typeArgument)
		p.inCreator = inCreator
		p.leave()
	}
	p.closeAngle()
	return args
}

// closeAngle consumes a `>`, splitting it from a longer operator if need be (JLS 3.5).
func (p *parser) closeAngle() {
	switch p.tok.Kind {
	case scan.Gt:
		p.next()
		return
	case scan.Shr:
		p.tok.Kind = scan.Gt
	case scan.Ushr:
		p.tok.Kind = scan.Shr
	case scan.Ge:
		p.tok.Kind = scan.Assign
	default:
		p.expected(scan.Gt, scan.Comma)
		return
	}
	p.tok.Pos++
	p.prevEnd = p.tok.Pos
}

func (p *parser) typeArgument() Expr {
	if p.kind(p.skipAnnotations(p.index)) != scan.Question {
		return p.typ()
	}
	annotations := p.annotations()
	pos := p.take()
	w := &Wildcard{Super: p.at(scan.Super)}
	if p.got(scan.Extends) || p.got(scan.Super) {
		w.Bound = p.typ()
	}
	w.Header = p.header(pos, pos)
	return p.annotated(annotations, w)
}

func (p *parser) typeParameters() (params []*TypeParam) {
	if !p.got(scan.Lt) {
		return nil
	}
	for more := true; more; more = p.got(scan.Comma) {
		pos := p.tok.Pos
		param := &TypeParam{Annotations: p.annotations(), Name: p.typeName()}
		if p.got(scan.Extends) {
			param.Bounds = p.separated(scan.And, p.typ)
		}
		param.Header = p.header(pos, pos)
		params = append(params, param)
	}
	p.closeAngle()
	return params
}

func (p *parser) annotations() (list []*Annotation) {
	for p.at(scan.At) && p.peek(1) != scan.Interface {
		list = append(list, p.annotation())
	}
	return list
}

// annotation parses `@Name(…)` (JLS 9.7).
func (p *parser) annotation() *Annotation {
	pos := p.take()
	a := &Annotation{Type: p.qualifiedName()}
	if p.got(scan.LParen) {
		for more := !p.at(scan.RParen); more; more = p.got(scan.Comma) {
			start, arg := p.tok.Pos, &ElementValue{Name: "value"}
			if p.at(scan.Ident) && p.peek(1) == scan.Assign {
				arg.Name = p.name()
				p.next()
			} else if a.Args != nil {
				p.errorf(start, "annotation values must be of the form 'name=value'")
			}
			arg.Value = p.elementValue()
			arg.Header = p.header(start, start)
			a.Args = append(a.Args, arg)
		}
		p.want(scan.RParen)
	}
	a.Header = p.header(pos, pos)
	return a
}

func (p *parser) elementValue() Expr {
	p.enter()
	defer p.leave()
	switch p.tok.Kind {
	case scan.At:
		return p.annotation()
	case scan.LBrace:
		return p.arrayInit(p.elementValue)
	}
	return p.conditional()
}

// pattern parses a pattern (JLS 14.30.1).
func (p *parser) pattern() Pattern {
	p.enter()
	defer p.leave()
	start := p.tok.Pos
	if p.got(scan.Underscore) {
		return &AnyPattern{p.header(start, start)}
	}
	mods := p.variableModifiers()
	t := p.anyType()
	if !p.got(scan.LParen) {
		pos := p.tok.Pos
		v := p.variable(start, pos, mods, t, p.localName())
		p.allowVar(v)
		return &TypePattern{p.header(start, start), v}
	}
	record := &RecordPattern{Type: t}
	for more := !p.at(scan.RParen); more; more = p.got(scan.Comma) {
		record.Components = append(record.Components, p.pattern())
	}
	p.want(scan.RParen)
	record.Header = p.header(start, start)
	return record
}

// topPattern is a pattern that no record component gives a type to.
func (p *parser) topPattern() Pattern {
	if p.atWord("var") && p.peek(1) != scan.Dot {
		p.errorf(p.tok.Pos, "'var' is not allowed here")
	} else if p.at(scan.Underscore) {
		p.errorf(p.tok.Pos, "underscore not allowed here")
	}
	return p.pattern()
}
