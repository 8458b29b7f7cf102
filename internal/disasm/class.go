package disasm

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

func (p *printer) class() {
	f := p.file
	p.put(classFlags.modifiers(f.Access))
	declaration, isModule := f.Attribute(f.Attributes, cf.AttrModule)
	var m cf.Module
	if isModule = isModule && f.Access.Has(cf.AccModule); isModule {
		m = p.readModule(declaration)
		p.moduleHeading(m)
	} else {
		p.classHeading()
	}
	if p.Verbose {
		p.end()
		p.summary()
		p.constantPool()
	}
	p.line(when(!p.Verbose, " "), "{")
	undo := p.indent()
	if isModule && !p.Verbose {
		p.directives(m)
	}
	for i := range f.Fields {
		if field := &f.Fields[i]; p.Visibility.shows(field.Access) {
			p.field(field)
		}
	}
	p.methods(func(m *cf.Member) bool { return p.Visibility.shows(m.Access) })
	undo()
	p.line("}")
	if p.Verbose {
		p.attributes(f.Attributes, p.classAttribute)
	}
}

func (p *printer) classHeading() {
	f := p.file
	isInterface := f.Access.Has(cf.AccInterface)
	keyword, inherits := "class ", " implements "
	if isInterface {
		keyword, inherits = "interface ", " extends "
	}
	p.put(keyword, p.className(f.ThisClass))
	var super, interfaces string
	if s := p.signatureOf(f.Attributes, ""); s.rest != "" {
		p.put(s.typeParameters())
		super, interfaces = s.typ(), s.remaining("")
		super = when(super != objectName || p.Verbose, super)
	} else if interfaces = p.classNames(f.Interfaces, ","); f.SuperClass != 0 {
		super = p.className(f.SuperClass)
		super = when(super != objectName, super)
	}
	p.put(when(super != "" && !isInterface, " extends "+super), when(interfaces != "", inherits+interfaces))
}

func (p *printer) summary() {
	f := p.file
	defer p.indent()()
	p.line("minor version: ", decimal(f.Minor))
	p.line("major version: ", decimal(f.Major))
	p.line(classFlags.describe(f.Access))
	p.put("this_class: ", ref(f.ThisClass))
	p.comment(p.name(f.ThisClass, cf.TagClass))
	if p.put("super_class: ", ref(f.SuperClass)); f.SuperClass != 0 {
		p.comment(p.name(f.SuperClass, cf.TagClass))
	} else {
		p.end()
	}
	attributes := 0
	for range f.AllAttributes(f.Attributes) {
		attributes++
	}
	p.linef("interfaces: %d, fields: %d, methods: %d, attributes: %d", len(f.Interfaces), len(f.Fields), len(f.Methods), attributes)
}

func (p *printer) memberName(m *cf.Member) string {
	if m.Name == "" {
		return p.damaged("a field or method has no name")
	}
	return text(m.Name)
}

func (p *printer) field(field *cf.Member) {
	p.put(fieldFlags.modifiers(field.Access), p.signatureOf(field.Attributes, field.Descriptor).typ(), " ", p.memberName(field))
	if body, ok := p.file.Attribute(field.Attributes, cf.AttrConstantValue); ok && p.Constants {
		p.put(" = ", p.literal(cf.NewCursor(body).U2(), field.Descriptor))
	}
	p.line(";")
	p.memberDetails(field, fieldFlags, p.commonAttribute)
	if p.Verbose || p.Code || p.Tables {
		p.end()
	}
}

func (p *printer) memberDetails(m *cf.Member, flags flagNames, show attributePrinter) {
	defer p.indent()()
	if p.Descriptors {
		p.line("descriptor: ", text(m.Descriptor))
	}
	if p.Verbose {
		p.line(flags.describe(m.Access))
		p.attributes(m.Attributes, show)
	}
}

func (p *printer) methods(show func(*cf.Member) bool) {
	first := true
	for i := range p.file.Methods {
		m := &p.file.Methods[i]
		if !show(m) {
			continue
		}
		if !first && (p.Code || p.Tables || p.Descriptors) {
			p.end()
		}
		first = false
		p.methodHeading(m)
		p.memberDetails(m, methodFlags, func(name string, body *cf.Cursor) bool { return p.methodAttribute(m, name, body) })
		if _, ok := p.file.Attribute(m.Attributes, cf.AttrCode); ok && p.Code && !p.Verbose {
			undo := p.indent()
			p.code(m)
			undo()
		}
	}
}

func (p *printer) methodHeading(m *cf.Member) {
	isDefault := p.file.Access.Has(cf.AccInterface) && p.file.Major >= cf.Java8 && m.Name != cf.ClassInitializerName &&
		!m.Access.Has(cf.AccAbstract|cf.AccStatic|cf.AccPrivate)
	s := p.signatureOf(m.Attributes, m.Descriptor)
	typeParameters := s.typeParameters()
	p.put(methodFlags.modifiers(m.Access), when(isDefault, "default "), typeParameters, when(typeParameters != "", " "))
	if !s.got("(") {
		s.malformed()
	}
	parameters, result, throws := s.list(")", s.typ), s.typ(), s.remaining("^")
	if i := strings.LastIndex(parameters, "[]"); i >= 0 && m.Access.Has(cf.AccVarargs) {
		parameters = parameters[:i] + "..." + parameters[i+2:]
	}
	switch m.Name {
	case cf.ClassInitializerName:
		p.put("{}")
	case cf.ConstructorName:
		p.put(p.className(p.file.ThisClass), "(", parameters, ")")
	default:
		p.put(result, " ", p.memberName(m), "(", parameters, ")")
	}
	if _, ok := p.file.Attribute(m.Attributes, cf.AttrExceptions); ok {
		p.put(" throws ", throws, when(throws == "", p.classNames(p.file.Exceptions(m), ", ")))
	}
	p.line(";")
}
