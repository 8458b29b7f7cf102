package disasm

import (
	"fmt"
	"slices"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// attributePrinter shows an attribute, if it is one that belongs where it was found (JVMS table 4.7-C).
type attributePrinter func(name string, body *cf.Cursor) (known bool)

func (p *printer) attributes(table cf.Attributes, show attributePrinter) {
	for name, body := range p.file.AllAttributes(table) {
		p.attribute(name, body, show)
	}
}

func (p *printer) attribute(name string, body []byte, show attributePrinter) {
	cursor := cf.NewCursor(body)
	switch {
	case name == cf.AttrSourceDebugExtension:
		defer p.section(name)()
		for line := range strings.FieldsFuncSeq(string(body), func(r rune) bool { return r == '\r' || r == '\n' }) {
			p.line(strings.ToValidUTF8(line, "\uFFFD"))
		}
	case name == "":
		p.line(p.damaged("an attribute has no name"))
	case !show(name, cursor):
		p.linef("  %s: length = 0x%X (unknown attribute)", text(name), len(body))
		for row := range slices.Chunk(body, 16) {
			p.linef("   % X", row)
		}
		if len(body)%16 == 0 {
			p.end()
		}
	case cursor.Truncated():
		p.damage = nil // any earlier complaint is likely to be about the zeros read past the end
		p.line(p.damaged("the %s attribute is cut short", name))
	}
}

// section opens an attribute whose parts are indented, until its result is called.
func (p *printer) section(name string) (undo func()) {
	p.line(name, ":")
	return p.indent()
}

// commonAttribute shows what classes, fields, methods and record components can all have.
func (p *printer) commonAttribute(name string, body *cf.Cursor) bool {
	switch name {
	case cf.AttrDeprecated, cf.AttrSynthetic:
		p.line(name, ": true")
	case cf.AttrConstantValue:
		p.line(name, ": ", p.operand(body.U2()))
	case cf.AttrSignature:
		index := body.U2()
		p.put(name, ": ", ref(index))
		p.comment(p.utf8(index))
	default:
		return p.annotationAttribute(name, body)
	}
	return true
}

func (p *printer) methodAttribute(m *cf.Member, name string, body *cf.Cursor) bool {
	switch name {
	case cf.AttrCode:
		p.code(m)
	case cf.AttrExceptions:
		defer p.section(name)()
		p.line("throws ", p.classNames(body.Indices(), ", "))
	case cf.AttrMethodParameters:
		defer p.section(name)()
		p.linef("%-31s%s", "Name", "Flags")
		for range body.U1() {
			parameter := "<no name>"
			if index := body.U2(); index != 0 {
				parameter = p.valueOf(index, cf.TagUtf8)
			}
			flags := cf.AccessFlags(body.U2())
			p.put(fmt.Sprintf("%-31s", parameter), when(flags.Has(cf.AccFinal), "final "))
			p.line(when(flags.Has(cf.AccMandated), "mandated "), when(flags.Has(cf.AccSynthetic), "synthetic"))
		}
	default:
		return p.commonAttribute(name, body)
	}
	return true
}

func (p *printer) classAttribute(name string, body *cf.Cursor) bool {
	switch name {
	case cf.AttrSourceFile:
		p.line(name, `: "`, p.utf8(body.U2()), `"`)
	case cf.AttrNestHost:
		p.line(name, ": ", p.operand(body.U2()))
	case cf.AttrNestMembers, cf.AttrPermittedSubclasses:
		defer p.section(name)()
		for _, class := range body.Indices() {
			p.line(p.valueOf(class, cf.TagClass))
		}
	case cf.AttrEnclosingMethod:
		class, method := body.U2(), body.U2()
		methodName, _ := p.pool.NameAndType(method)
		p.put(name, ": ", ref(class), ".", ref(method))
		p.comment(p.className(class), when(method != 0 && p.expect(method, cf.TagNameAndType), "."+text(methodName)))
	case cf.AttrInnerClasses:
		p.innerClasses(body)
	case cf.AttrBootstrapMethods:
		defer p.section(name)()
		for i := range body.Count(4) {
			p.bootstrapMethod(i, body.U2(), body.Indices())
		}
	case cf.AttrRecord:
		defer p.section(name)()
		for range body.Count(6) {
			p.recordComponent(p.utf8(body.U2()), p.pool.Utf8(body.U2()), body.Attributes())
		}
	default:
		return p.moduleAttribute(name, body) || p.commonAttribute(name, body)
	}
	return true
}

func (p *printer) innerClasses(body *cf.Cursor) {
	first := true
	for range body.Count(8) {
		inner, outer, name, flags := body.U2(), body.U2(), body.U2(), cf.AccessFlags(body.U2())
		if !p.Visibility.shows(flags) {
			continue
		}
		if first {
			first = false
			defer p.section(cf.AttrInnerClasses)()
		}
		p.put(innerFlags.modifiers(flags), when(name != 0, ref(name)+"= "), ref(inner), when(outer != 0, " of "+ref(outer)), ";")
		remark := p.operand(inner)
		if name != 0 {
			remark = p.utf8(name) + "=" + remark
		}
		if outer != 0 {
			remark += " of " + p.operand(outer)
		}
		p.comment(remark)
	}
}

func (p *printer) bootstrapMethod(number int, handle uint16, arguments []uint16) {
	p.line(decimal(number), ": ", ref(handle), " ", p.valueOf(handle, cf.TagMethodHandle))
	defer p.indent()()
	defer p.section("Method arguments")()
	for _, argument := range arguments {
		p.line(ref(argument), " ", p.value(argument))
	}
}

func (p *printer) recordComponent(name, descriptor string, attributes cf.Attributes) {
	p.line(p.signatureOf(attributes, descriptor).typ(), " ", name, ";")
	defer p.indent()()
	p.line("descriptor: ", text(descriptor))
	p.attributes(attributes, p.commonAttribute)
	p.end()
}
