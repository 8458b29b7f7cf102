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
	t := p.anyType()
	p.refuseRestricted(t, "")
	return t
}

// refuseRestricted reports a type that is a restricted name other than the allowed one.
func (p *parser) refuseRestricted(t Expr, allowed string) {
	if name, ok := innermost(t).(*Ident); ok && name.Name != allowed && restricted(name.Name) != 0 {
		p.syntaxError(t.Head().Pos, "'"+name.Name+"' is not allowed here")
	}
}

func innermost(t Expr) Expr {
	for {
		switch outer := t.(type) {
		case *ArrayType:
			t = outer.Elem
		case *AnnotatedType:
			t = outer.Type
		default:
			return t
		}
	}
}

// anyType also lets `var` through.
func (p *parser) anyType() Expr {
	t := p.elementType()
	if void, ok := t.(*Primitive); ok && void.Kind == 'V' {
		return t
	} else if _, bad := t.(*Bad); bad {
		return t
	}
	for t = p.brackets(t); p.at(scan.Dot); p.link() { // an expression, where a type is wanted
		if t = p.selection(t, p.take()); p.lost() {
			p.got(scan.Class)
		}
	}
	if p.at(scan.At) && p.kind(p.skipAnnotations(p.index)) != scan.Ellipsis {
		pos := p.tok.Pos
		p.annotations()
		return p.bad(pos, "illegal start of type")
	}
	return t
}

// elementType parses a type up to its brackets.
func (p *parser) elementType() Expr {
	switch kind := p.kind(p.skipAnnotations(p.index)); {
	case primitiveKind(kind) != 0:
		return p.annotated(p.annotations(), p.primitive())
	case isName(kind):
		return p.classType(true)
	}
	if p.annotations(); p.at(scan.Lt) {
		p.syntaxError(p.tok.Pos, "illegal start of type")
		p.typeArguments()
	}
	return p.bad(p.tok.Pos, "illegal start of type")
}

func (p *parser) primitive() Expr {
	kind := primitiveKind(p.tok.Kind)
	pos := p.take()
	return &Primitive{p.header(pos, pos), kind}
}

// classType parses a name that may have annotations and, if generic is set, type arguments.
func (p *parser) classType(generic bool) Expr {
	t := p.annotated(p.annotations(), p.ident())
	for ; ; p.link() {
		if generic && p.at(scan.Lt) {
			pos := p.tok.Pos
			args := p.typeArguments()
			t = &TypeApply{p.header(t.Head().Start, pos), t, args}
		}
		if !p.at(scan.Dot) || p.peek(1) == scan.Class || p.peek(1) == scan.This {
			return t
		}
		dot := p.take()
		t = p.annotated(p.annotations(), p.selection(t, dot))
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
	rest := *p.tok
	switch p.tok.Kind {
	case scan.Gt:
		p.next()
		return
	case scan.Shr:
		rest.Kind = scan.Gt
	case scan.Ushr:
		rest.Kind = scan.Shr
	case scan.Ge:
		rest.Kind = scan.Assign
	case scan.ShrAssign:
		rest.Kind = scan.Ge
	case scan.UshrAssign:
		rest.Kind = scan.ShrAssign
	default:
		p.syntaxError(p.tok.Pos, "> or ',' expected")
		return
	}
	rest.Pos++
	p.rest, p.tok, p.prevEnd = rest, &p.rest, rest.Pos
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
	} else if isName(p.tok.Kind) {
		p.name()
		p.report(pos, ">, extends, or super expected")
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
	p.want(scan.Gt)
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
			if isName(p.tok.Kind) && p.peek(1) == scan.Assign {
				arg.Name, arg.Named = p.name(), true
				p.next()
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
		return p.arrayInit(p.elementValue, "annotation is missing element value")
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
	if mods.Annotations != nil {
		p.errorf(mods.Annotations[0].Pos, "annotations not allowed on record patterns")
	} else if mods.Flags&Final != 0 {
		p.errorf(start, "modifier final not allowed here")
	}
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
