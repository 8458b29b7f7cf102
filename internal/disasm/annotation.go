package disasm

import (
	"strconv"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// maxNesting bounds the annotations and arrays within one annotation.
const maxNesting = 256

func (p *printer) annotationAttribute(name string, body *cf.Cursor) bool {
	switch name {
	case cf.AttrRuntimeVisibleAnnotations, cf.AttrRuntimeInvisibleAnnotations:
		p.annotations(name, body, false)
	case cf.AttrRuntimeVisibleTypeAnnotations, cf.AttrRuntimeInvisibleTypeAnnotations:
		p.annotations(name, body, true)
	case cf.AttrRuntimeVisibleParameterAnnotations, cf.AttrRuntimeInvisibleParameterAnnotations:
		defer p.section(name)()
		for i := range body.U1() {
			p.annotations("parameter "+decimal(i), body, false)
		}
	case cf.AttrAnnotationDefault:
		defer p.section(name)()
		p.put("default_value: ")
		p.twice(body, "", (*annotationReader).value)
	default:
		return false
	}
	return true
}

func (p *printer) annotations(heading string, body *cf.Cursor, onTypes bool) {
	defer p.section(heading)()
	for i := range body.Count(4) {
		p.put(decimal(i), ": ")
		target := ""
		if onTypes {
			target = ": " + p.typeTarget(body) + p.typePath(body)
		}
		p.twice(body, target, (*annotationReader).annotation)
	}
}

// twice shows an item first by its indices, and then by what they stand for.
func (p *printer) twice(body *cf.Cursor, remark string, item func(*annotationReader)) {
	again := *body
	item(&annotationReader{printer: p, body: &again})
	p.line(remark)
	defer p.indent()()
	item(&annotationReader{printer: p, body: body, resolved: true})
	p.end()
}

// annotationReader shows annotations and their values (JVMS 4.7.16) as it reads them.
type annotationReader struct {
	*printer
	body     *cf.Cursor
	resolved bool
	nesting  int
}

// constant reads the index of a text.
func (r *annotationReader) constant() string {
	if r.resolved {
		return r.valueOf(r.body.U2(), cf.TagUtf8)
	}
	return ref(r.body.U2())
}

func (r *annotationReader) annotation() {
	if !r.resolved {
		r.put(r.constant(), "(")
		for i := range r.body.Count(3) {
			r.put(when(i > 0, ","), r.constant(), "=")
			r.value()
		}
		r.put(")")
		return
	}
	r.put(r.signature(r.utf8(r.body.U2())).typ())
	if count := r.body.Count(3); count > 0 {
		r.line("(")
		undo := r.indent()
		for range count {
			r.put(r.constant(), "=")
			r.value()
			r.end()
		}
		undo()
		r.put(")")
	}
}

func (r *annotationReader) value() {
	r.nesting++
	defer func() { r.nesting-- }()
	switch tag := r.body.U1(); {
	case r.nesting > maxNesting:
		r.put(r.damaged("annotations are nested more than %d deep", maxNesting))
	case tag == '@':
		r.put("@")
		r.annotation()
	case tag == '[':
		r.put("[")
		for i := range r.body.Count(3) {
			r.put(when(i > 0, ","))
			r.value()
		}
		r.put("]")
	case tag == 'e':
		r.put(when(!r.resolved, "e"), r.constant(), ".", r.constant())
	case !strings.Contains("BCDFIJSZsc", string(rune(tag))):
		r.put(r.damaged("an annotation has a value with the unknown tag %d", tag))
	case r.resolved:
		r.put(r.element(tag, r.body.U2()))
	default:
		r.put(string(rune(tag)), r.constant())
	}
}

func (p *printer) element(tag byte, index uint16) string {
	value := p.value(index)
	switch tag {
	case 'B', 'S':
		return "(" + cf.KindOf(string(rune(tag))).Name() + ") " + value
	case 'C':
		return "'" + text(cf.FromUTF16([]uint16{uint16(p.pool.Int(index))})) + "'"
	case 'Z':
		if value == "0" || value == "1" {
			return strconv.FormatBool(value == "1")
		}
		return ref(index)
	case 's':
		return `"` + value + `"`
	case 'c':
		return "class " + value
	}
	return value
}

// targetOf returns the name of a type annotation's target_type, and the items of its target_info (JVMS 4.7.20), each
// with its size in bytes.
func targetOf(kind byte) (name string, items []string) {
	const parameter, bound, index, offset, argument = "1param_index", "1bound_index", "2type_index", "2offset", "1type_index"
	switch {
	case kind <= 0x01:
		return [...]string{"CLASS", "METHOD"}[kind] + "_TYPE_PARAMETER", []string{parameter}
	case kind == 0x10:
		return "CLASS_EXTENDS", []string{index}
	case kind == 0x11 || kind == 0x12:
		return [...]string{"CLASS", "METHOD"}[kind-0x11] + "_TYPE_PARAMETER_BOUND", []string{parameter, bound}
	case 0x13 <= kind && kind <= 0x15:
		return [...]string{"FIELD", "METHOD_RETURN", "METHOD_RECEIVER"}[kind-0x13], nil
	case kind == 0x16:
		return "METHOD_FORMAL_PARAMETER", []string{parameter}
	case kind == 0x17:
		return "THROWS", []string{index}
	case kind == 0x42:
		return "EXCEPTION_PARAMETER", []string{"2exception_index"}
	case 0x43 <= kind && kind <= 0x46:
		return [...]string{"INSTANCEOF", "NEW", "CONSTRUCTOR_REFERENCE", "METHOD_REFERENCE"}[kind-0x43], []string{offset}
	case kind == 0x47:
		return "CAST", []string{offset, argument}
	case 0x48 <= kind && kind <= 0x4B:
		names := [...]string{"CONSTRUCTOR_INVOCATION", "METHOD_INVOCATION", "CONSTRUCTOR_REFERENCE", "METHOD_REFERENCE"}
		return names[kind-0x48] + "_TYPE_ARGUMENT", []string{offset, argument}
	}
	return "", nil
}

func (p *printer) typeTarget(body *cf.Cursor) string {
	kind := body.U1()
	if kind == 0x40 || kind == 0x41 {
		ranges := make([]string, body.Count(6))
		for i := range ranges {
			ranges[i] = "start_pc=" + decimal(body.U2()) + ", length=" + decimal(body.U2()) + ", index=" + decimal(body.U2())
		}
		name := [...]string{"LOCAL_VARIABLE", "RESOURCE_VARIABLE"}[kind-0x40]
		if len(ranges) == 0 {
			return name + ", lvarOffset is Null!"
		}
		return name + ", {" + strings.Join(ranges, "; ") + "}"
	}
	target, items := targetOf(kind)
	if target == "" {
		return p.damaged("a type annotation has the unknown target 0x%02X", kind)
	}
	for _, item := range items {
		if target += ", " + item[1:] + "="; item[0] == '1' {
			target += decimal(body.U1())
		} else {
			target += decimal(body.U2())
		}
	}
	return target
}

func (p *printer) typePath(body *cf.Cursor) string {
	steps := make([]string, body.U1())
	for i := range steps {
		switch kind, argument := body.U1(), body.U1(); {
		case kind < 3:
			steps[i] = [...]string{"ARRAY", "INNER_TYPE", "WILDCARD"}[kind]
		case kind == 3:
			steps[i] = "TYPE_ARGUMENT(" + decimal(argument) + ")"
		default:
			steps[i] = p.damaged("a type annotation's path has the unknown step %d", kind)
		}
	}
	return when(len(steps) > 0, ", location=["+strings.Join(steps, ", ")+"]")
}
