package syntax

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/java/scan"
)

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
		if flag == 0 && !p.at(scan.Error) {
			return mods
		} else if flag == 0 {
			tokens = 2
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
	p.refuseModifiers(start, mods.Flags&^Final)
	return mods
}

// refuseModifiers reports the first of some flags, which were written since token start.
func (p *parser) refuseModifiers(start int, flags Flags) {
	for _, tok := range p.tokens[start:p.index] {
		if modifierFlags[tok.Kind]&flags&-flags != 0 {
			p.errorf(p.tok.Pos, "modifier %s not allowed here", tok.Kind)
		}
	}
}

func (p *parser) atClass() bool {
	return p.at(scan.Class) || p.at(scan.Interface) || p.at(scan.Enum) || p.at(scan.At) && p.peek(1) == scan.Interface ||
		p.atRecord()
}

// class parses a class or interface declaration after its modifiers (JLS 8.1, 8.9, 8.10, 9.1, 9.6).
func (p *parser) class(start Pos, mods Modifiers) *ClassDecl {
	c := &ClassDecl{Mods: mods}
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
	caret := p.take()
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

func (p *parser) classBody(c *ClassDecl) {
	p.enter()
	defer p.leave()
	if p.want(scan.LBrace); c.Kind == Enum {
		p.enumBody(c)
		return
	}
	if p.lost() {
		if p.skip(atMember); !p.got(scan.LBrace) {
			return
		}
	}
	for !p.at(scan.RBrace) && !p.at(scan.EOF) {
		p.classMember(c)
	}
	p.want(scan.RBrace)
}

func (p *parser) classMember(c *ClassDecl) {
	if start, pos := p.index, p.tok.Pos; !p.got(scan.Semi) {
		p.member(c, pos, p.modifiers())
		p.resume(start, atMember|atName)
	}
}

// enumBody parses the constants and members of an enum (JLS 8.9.1), and says once if they are out of order.
func (p *parser) enumBody(c *ClassDecl) {
	var members, disordered, unseparated bool
	if p.got(scan.Comma) && !p.at(scan.Semi) && !p.at(scan.RBrace) {
		p.report(p.prevEnd, "'}' or ';' expected")
		unseparated = true
	}
	for !p.at(scan.RBrace) && !p.at(scan.EOF) {
		if p.got(scan.Semi) {
			members = true
			continue
		}
		constant := p.atEnumConstant(c.Name, !members)
		if constant && members && !disordered {
			p.report(p.tok.Pos, "enum constant not expected here")
			disordered = true
		} else if !constant && !members && !disordered && !unseparated {
			p.report(p.tok.Pos, "enum constant expected here")
			disordered = true
		}
		if unseparated = false; !constant {
			p.classMember(c)
			continue
		}
		start := p.index
		p.enumConstant(c)
		if p.lost() {
			p.resume(start, atMember|atName)
		} else if unseparated = !p.at(scan.RBrace) && !p.at(scan.Semi) && !p.at(scan.EOF) && !p.got(scan.Comma); unseparated {
			p.expected(scan.Comma, scan.RBrace, scan.Semi)
		}
	}
	p.want(scan.RBrace)
}

// atEnumConstant tells a constant from a member, and answers inDoubt if two tokens do not show which it is.
func (p *parser) atEnumConstant(enum string, inDoubt bool) bool {
	switch next := p.peek(1); p.tok.Kind {
	case scan.Ident, scan.Underscore:
		certain := p.tok.Text != enum && (next == scan.LParen || next == scan.LBrace || next == scan.Comma || next == scan.Semi)
		return certain || inDoubt && !p.atRecord()
	case scan.At, scan.Lt:
		return inDoubt
	}
	return false
}

func (p *parser) enumConstant(c *ClassDecl) {
	start := p.tok.Pos
	constant := &EnumConstant{New: &New{}}
	if p.tok.Deprecated {
		constant.Mods.Flags = Deprecated
	}
	constant.Mods.Annotations = p.annotations()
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

// member adds one declaration to c, after its modifiers (JLS 8.1.7).
func (p *parser) member(c *ClassDecl, start Pos, mods Modifiers) {
	p.links = 0
	switch {
	case p.atClass():
		c.Members = append(c.Members, p.class(start, mods))
	case p.at(scan.LBrace) && mods.Flags&^(Static|Deprecated) == 0 && mods.Annotations == nil:
		p.initializerBlock(c, start, mods.Flags&Static != 0)
	case startsStatement(p.tok.Kind):
		p.strayStatement()
	default:
		p.methodOrFields(c, start, mods)
	}
}

func (p *parser) strayStatement() {
	pos := p.tok.Pos
	p.statement()
	p.report(pos, "statements not expected outside of methods and initializers")
}

func (p *parser) methodOrFields(c *ClassDecl, start Pos, mods Modifiers) {
	typeParams := p.typeParameters()
	mods.Annotations = append(mods.Annotations, p.annotations()...)
	if p.at(scan.Ident) && p.constructor(c, start, mods, typeParams) {
		return
	}
	var t Expr
	void := p.at(scan.Void)
	if void {
		t = p.primitive()
	} else {
		t = p.typ()
	}
	pos, name := p.pos(), p.name()
	switch {
	case p.at(scan.LParen):
		c.Members = append(c.Members, p.method(&MethodDecl{Mods: mods, TypeParams: typeParams, Result: t, Name: name}, start, pos))
	case void || typeParams != nil:
		p.syntaxError(p.tok.Pos, "'(' expected")
	default:
		p.fields(c, p.declarator(start, pos, mods, t, name), t)
	}
}

// constructor parses a constructor if the name at hand starts one.
func (p *parser) constructor(c *ClassDecl, start Pos, mods Modifiers, typeParams []*TypeParam) bool {
	next := p.peek(1)
	compact := c.Kind == Record && (next == scan.LBrace || next == scan.Throws)
	if !compact && (next != scan.LParen || c.Kind == Interface || c.Kind == AnnotationInterface) {
		return false
	}
	if p.tok.Text != c.Name || c.Implicit {
		p.errorf(p.tok.Pos, "invalid method declaration; return type required")
	}
	pos := p.take()
	if p.at(scan.Throws) {
		p.errorf(p.tok.Pos, "invalid compact constructor in record %s\n  (throws clause not allowed for compact constructor)", c.Name)
	}
	m := &MethodDecl{Mods: mods, TypeParams: typeParams, Name: ConstructorName, Compact: compact}
	c.Members = append(c.Members, p.method(m, start, pos))
	return true
}

func (p *parser) initializerBlock(c *ClassDecl, start Pos, static bool) {
	if c.Kind == Interface || c.Kind == AnnotationInterface {
		p.errorf(p.tok.Pos, "initializers not allowed in interfaces")
	} else if c.Kind == Record && !static {
		p.errorf(p.tok.Pos, "instance initializers not allowed in records")
	}
	body := p.block()
	c.Members = append(c.Members, &Initializer{p.header(start, start), static, body})
}

// fields parses a field declaration after its first declarator.
func (p *parser) fields(c *ClassDecl, first *VarDecl, t Expr) {
	for field := first; ; field = p.declarator(first.Start, p.pos(), first.Mods, t, p.name()) {
		if field.Init == nil && (c.Kind == Interface || c.Kind == AnnotationInterface) {
			p.syntaxError(p.tok.Pos, "= expected")
		}
		if c.Members = append(c.Members, field); !p.got(scan.Comma) {
			break
		}
	}
	if p.want(scan.Semi); c.Kind == Record && first.Mods.Flags&Static == 0 {
		p.syntaxError(first.Pos, "field declaration must be static\n    (consider replacing field with record component)")
	}
}

func (p *parser) variable(start, pos Pos, mods Modifiers, t Expr, name string) *VarDecl {
	return p.vars.add(VarDecl{Header: p.header(start, pos), Mods: mods, Type: t, Name: name})
}

// declarator parses the `[] = initializer` after a variable's name, which is at pos.
func (p *parser) declarator(start, pos Pos, mods Modifiers, t Expr, name string) *VarDecl {
	v := p.variable(start, pos, mods, p.brackets(t), name)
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
	inParameters := p.lost()
	if void, ok := m.Result.(*Primitive); m.Result != nil && (!ok || void.Kind != 'V') {
		m.Result = p.brackets(m.Result)
	}
	if p.got(scan.Throws) {
		m.Throws = p.separated(scan.Comma, func() Expr { return p.classType(false) })
	}
	if p.at(scan.LBrace) {
		m.Body = p.block()
	} else {
		if p.got(scan.Default) {
			m.Default = p.elementValue()
			p.want(scan.Semi)
		} else if !p.got(scan.Semi) {
			p.expected(scan.LBrace, scan.Semi)
		}
		if p.lost() && p.bodyFollows(inParameters) {
			m.Body = p.block()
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
		first := m != nil && params == nil && m.Receiver == nil
		v := p.parameter(modifiers, p.typ, func() string { return p.parameterName(first, m == nil) })
		if first && (v.Name == "this" || strings.Contains(v.Name, ".")) {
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

// parameterName also takes the `this` or `Outer.this` of a receiver parameter, if one may stand here.
func (p *parser) parameterName(receiver, component bool) string {
	varargs, name := p.peek(-1) == scan.Ellipsis, ""
	for ; isName(p.tok.Kind) && p.peek(1) == scan.Dot; p.next() {
		name += p.name() + "."
	}
	if !receiver || !p.got(scan.This) {
		last := p.name()
		if name != "" && receiver {
			p.errorf(p.tok.Pos, "wrong receiver parameter name")
		} else if name != "" {
			p.errorf(p.tok.Pos, "',', ')', or '[' expected")
		} else if component && p.at(scan.LBracket) {
			p.errorf(p.tok.Pos, "legacy array notation not allowed on record components")
		}
		return name + last
	}
	if varargs {
		p.errorf(p.tok.Pos, "varargs notation not allowed on receiver parameter")
	} else if p.at(scan.LBracket) {
		p.errorf(p.tok.Pos, "legacy array notation not allowed on receiver parameter")
	}
	return name + "this"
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
