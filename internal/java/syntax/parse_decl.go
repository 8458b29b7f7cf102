package syntax

import "github.com/bromo-vm/bromo/internal/java/scan"

var modifierFlags = [scan.XorAssign + 1]Flags{
	scan.Public: Public, scan.Private: Private, scan.Protected: Protected, scan.Static: Static, scan.Final: Final,
	scan.Synchronized: Synchronized, scan.Volatile: Volatile, scan.Transient: Transient, scan.Native: Native,
	scan.Abstract: Abstract, scan.Strictfp: Strictfp, scan.Default: Default,
}

func (p *parser) modifiers() (mods Modifiers) {
	if p.tok.Deprecated {
		mods.Flags = Deprecated
	}
	for {
		mods.Annotations = append(mods.Annotations, p.annotations()...)
		flag, tokens := modifierFlags[p.tok.Kind], 1
		if flag == 0 {
			flag, tokens = p.contextualModifier()
		}
		if flag == 0 {
			return mods
		}
		if mods.Flags&flag != 0 {
			p.errorf(p.tok.Pos, "repeated modifier")
		}
		mods.Flags |= flag
		for range tokens {
			p.next()
		}
	}
}

// variableModifiers allows only `final` and annotations.
func (p *parser) variableModifiers() Modifiers {
	start := p.index
	mods := p.modifiers()
	if mods.Flags&^(Final|Deprecated) != 0 {
		for _, tok := range p.tokens[start:p.index] {
			if modifierFlags[tok.Kind]&^Final != 0 {
				p.errorf(p.tok.Pos, "modifier %s not allowed here", tok.Kind)
			}
		}
	}
	return mods
}

func (p *parser) atClass() bool {
	return p.at(scan.Class) || p.at(scan.Interface) || p.at(scan.Enum) || p.at(scan.At) && p.peek(1) == scan.Interface ||
		p.atRecord()
}

// class parses a class or interface declaration after its modifiers (JLS 8.1, 8.9, 8.10, 9.1, 9.6).
func (p *parser) class(start Pos, mods Modifiers) *ClassDecl {
	c := &ClassDecl{Mods: mods}
	caret := p.classCaret(start)
	switch {
	case p.got(scan.At):
		c.Kind = AnnotationInterface
	case p.at(scan.Interface):
		c.Kind = Interface
	case p.at(scan.Enum):
		c.Kind = Enum
	case p.at(scan.Ident):
		c.Kind = Record
	}
	p.next()
	c.NamePos = p.tok.Pos
	c.Name = p.typeName()
	if c.Kind == Enum && p.at(scan.Lt) {
		p.errorf(p.tok.Pos, "enums cannot be generic")
	}
	c.TypeParams = p.typeParameters()
	if c.Kind == Record {
		c.Components = p.parameters(p.componentModifiers, nil)
	}
	if c.Kind == Interface || c.Kind == AnnotationInterface {
		c.Implements = p.typesAfter(p.got(scan.Extends))
	} else {
		if c.Kind == Class && p.got(scan.Extends) {
			c.Extends = p.typ()
		}
		c.Implements = p.typesAfter(p.got(scan.Implements))
	}
	if p.atWord("permits") && mods.Flags&Sealed == 0 {
		p.errorf(p.tok.Pos, "invalid permits clause\n  (class is not sealed)")
	}
	c.Permits = p.typesAfter(p.gotWord("permits"))
	p.classBody(c)
	c.Header = p.header(start, caret)
	return c
}

// classCaret finds the first keyword among the modifiers that began at start, or else the current token.
func (p *parser) classCaret(start Pos) Pos {
	i := p.index
	for i > 0 && p.tokens[i].Pos > start {
		i--
	}
	return p.tokens[max(min(p.skipAnnotations(i), p.index), i)].Pos
}

func (p *parser) componentModifiers() Modifiers {
	pos := p.tok.Pos
	mods := p.modifiers()
	if mods.Flags&^Deprecated != 0 {
		p.errorf(pos, "record components cannot have modifiers")
	}
	return mods
}

func (p *parser) typesAfter(keyword bool) []Expr {
	if !keyword {
		return nil
	}
	return p.separated(scan.Comma, p.typ)
}

func resumesClasses(kind scan.Kind) bool {
	switch kind {
	case scan.Public, scan.Final, scan.Abstract, scan.At, scan.Class, scan.Interface, scan.Enum, scan.Import:
		return true
	}
	return false
}

func resumesMembers(kind scan.Kind) bool {
	return kind == scan.LBrace || kind == scan.RBrace || kind == scan.Ident || modifierFlags[kind] != 0 ||
		primitiveKind(kind) != 0 || resumesClasses(kind)
}

func (p *parser) classBody(c *ClassDecl) {
	p.enter()
	defer p.leave()
	if !p.got(scan.LBrace) {
		p.expected(scan.LBrace)
		p.recover(noMatch, func(kind scan.Kind) bool { return kind == scan.LBrace || resumesClasses(kind) })
		if !p.got(scan.LBrace) {
			return
		}
	}
	if c.Kind == Enum {
		p.enumConstants(c)
	}
	for !p.at(scan.RBrace) && !p.at(scan.EOF) {
		if start := p.index; !p.got(scan.Semi) {
			p.member(c, p.tok.Pos, p.modifiers)
			p.recover(start, resumesMembers)
		}
	}
	p.want(scan.RBrace)
}

// enumConstants parses the constants of an enum, and the semicolon after them (JLS 8.9.1).
func (p *parser) enumConstants(c *ClassDecl) {
	for more := !p.got(scan.Comma); more && !p.at(scan.Semi) && !p.at(scan.RBrace); more = p.got(scan.Comma) {
		if !isName(p.kind(p.skipAnnotations(p.index))) {
			p.syntaxError(p.tok.Pos, "enum constant expected here")
			return
		}
		start := p.tok.Pos
		constant := &EnumConstant{Mods: p.modifiers(), New: &New{}}
		pos := p.tok.Pos
		constant.Name = p.name()
		constant.New.Type = &Ident{p.header(pos, pos), c.Name}
		if p.at(scan.LParen) {
			constant.New.Args = p.arguments()
		}
		constant.New.Body = p.anonymousBody()
		constant.New.Header = p.header(pos, pos)
		constant.Header = p.header(start, pos)
		c.Constants = append(c.Constants, constant)
	}
	if !p.got(scan.Semi) && !p.at(scan.RBrace) {
		p.expected(scan.Comma, scan.RBrace, scan.Semi)
		for !p.at(scan.EOF) && !p.at(scan.RBrace) && !p.got(scan.Semi) {
			p.next()
		}
	}
}

// member adds one declaration to c (JLS 8.1.7).
func (p *parser) member(c *ClassDecl, start Pos, modifiers func() Modifiers) {
	p.links = 0
	mods := modifiers()
	if p.atClass() {
		c.Members = append(c.Members, p.class(start, mods))
		return
	}
	if p.at(scan.LBrace) && mods.Flags&^(Static|Deprecated) == 0 && mods.Annotations == nil {
		p.initializerBlock(c, start, mods.Flags&Static != 0)
		return
	}
	if p.atStatementKeyword() {
		p.errorf(p.tok.Pos, "statements not expected outside of methods and initializers")
		p.statement()
		return
	}
	typeParams := p.typeParameters()
	mods.Annotations = append(mods.Annotations, p.annotations()...)
	if compact := c.Kind == Record && p.peek(1) == scan.LBrace; p.at(scan.Ident) && (compact || p.peek(1) == scan.LParen) {
		if p.tok.Text != c.Name || c.Kind == Interface || c.Kind == AnnotationInterface {
			p.errorf(p.tok.Pos, "invalid method declaration; return type required")
		}
		m := &MethodDecl{Mods: mods, TypeParams: typeParams, Name: ConstructorName, Compact: compact}
		c.Members = append(c.Members, p.method(m, start, p.take()))
		return
	}
	void := p.at(scan.Void)
	parseType := p.typ
	if void {
		parseType = p.anyType
	}
	t := parseType()
	if !isName(p.tok.Kind) {
		p.expected(scan.Ident)
		if p.at(scan.LParen) {
			p.method(&MethodDecl{Result: t}, start, p.tok.Pos)
		}
		return
	}
	if pos := p.tok.Pos; void || typeParams != nil || p.peek(1) == scan.LParen {
		m := &MethodDecl{Mods: mods, TypeParams: typeParams, Result: t, Name: p.name()}
		c.Members = append(c.Members, p.method(m, start, pos))
		return
	}
	p.fields(c, start, mods, t)
}

func (p *parser) atStatementKeyword() bool {
	switch p.tok.Kind {
	case scan.If, scan.While, scan.Do, scan.Switch, scan.Return, scan.Try, scan.For, scan.Assert, scan.Break,
		scan.Continue, scan.Throw:
		return true
	}
	return false
}

func (p *parser) initializerBlock(c *ClassDecl, start Pos, static bool) {
	if c.Kind == Interface || c.Kind == AnnotationInterface {
		p.errorf(p.tok.Pos, "initializers not allowed in interfaces")
	} else if c.Kind == Record && !static {
		p.errorf(p.tok.Pos, "instance initializers are not allowed in records")
	}
	body := p.block()
	c.Members = append(c.Members, &Initializer{p.header(start, start), static, body})
}

func (p *parser) fields(c *ClassDecl, start Pos, mods Modifiers, t Expr) {
	if c.Kind == Record && mods.Flags&Static == 0 {
		p.errorf(p.tok.Pos, "field declaration must be static\n    (consider replacing field with record component)")
	}
	for more := true; more; more = p.got(scan.Comma) {
		field := p.declarator(start, mods, t, p.name)
		if field.Init == nil && (c.Kind == Interface || c.Kind == AnnotationInterface) {
			p.syntaxError(p.tok.Pos, "= expected")
		}
		c.Members = append(c.Members, field)
	}
	p.want(scan.Semi)
}

func (p *parser) variable(start, pos Pos, mods Modifiers, t Expr, name string) *VarDecl {
	return p.vars.add(VarDecl{Header: p.header(start, pos), Mods: mods, Type: t, Name: name})
}

// declarator parses `name[] = initializer`.
func (p *parser) declarator(start Pos, mods Modifiers, t Expr, name func() string) *VarDecl {
	pos := p.tok.Pos
	v := p.variable(start, pos, mods, t, name())
	v.Type = p.brackets(t)
	if p.got(scan.Assign) {
		v.Init = p.initializer()
	}
	v.End = max(v.End, p.prevEnd)
	return v
}

// method parses what follows the name of a method or constructor.
func (p *parser) method(m *MethodDecl, start, pos Pos) *MethodDecl {
	if !m.Compact {
		m.Params = p.parameters(p.variableModifiers, m)
	}
	if m.Result != nil {
		m.Result = p.brackets(m.Result)
	}
	m.Throws = p.typesAfter(p.got(scan.Throws))
	if p.at(scan.LBrace) {
		m.Body = p.block()
	} else {
		if p.got(scan.Default) {
			m.Default = p.elementValue()
		}
		if !p.got(scan.Semi) {
			p.expected(scan.LBrace, scan.Semi)
			p.recover(noMatch, func(kind scan.Kind) bool { return kind != scan.Ident && resumesMembers(kind) })
			if p.at(scan.LBrace) {
				m.Body = p.block()
			}
		}
	}
	m.Header = p.header(start, pos)
	return m
}

// parameters parses formal parameters (JLS 8.4.1), or a record's components if m is nil.
func (p *parser) parameters(modifiers func() Modifiers, m *MethodDecl) (params []*VarDecl) {
	p.want(scan.LParen)
	for more := !p.at(scan.RParen); more; more = p.got(scan.Comma) {
		if n := len(params); n > 0 && params[n-1].Varargs {
			p.errorf(params[n-1].Pos, "varargs parameter must be the last parameter")
		}
		name := p.name
		if m != nil && params == nil && m.Receiver == nil {
			name = p.nameOrThis
		}
		if v := p.parameter(modifiers, p.typ, name); v.Name == "this" && m != nil {
			m.Receiver = v
		} else {
			params = append(params, v)
		}
	}
	if !p.got(scan.RParen) {
		p.expected(scan.Comma, scan.RParen, scan.LBracket)
	}
	return params
}

func (p *parser) nameOrThis() string {
	if p.at(scan.Ident) && p.peek(1) == scan.Dot && p.peek(2) == scan.This {
		p.next()
		p.next()
	}
	if p.got(scan.This) {
		return "this"
	}
	return p.name()
}

func (p *parser) parameter(modifiers func() Modifiers, typ func() Expr, name func() string) *VarDecl {
	start := p.tok.Pos
	mods := modifiers()
	t := typ()
	annotations := p.annotations()
	varargs := p.at(scan.Ellipsis)
	if varargs {
		pos := p.take()
		t = p.annotated(annotations, &ArrayType{p.header(t.Head().Start, pos), t})
	}
	pos := p.tok.Pos
	v := p.variable(start, pos, mods, t, name())
	if varargs && p.at(scan.LBracket) {
		p.errorf(p.tok.Pos, "legacy array notation not allowed on variable-arity parameter")
	}
	v.Type, v.Varargs = p.brackets(t), varargs
	return v
}
