package disasm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/scan"
)

// expect reports whether a constant has one of the tags, which is a defect if it does not.
func (p *printer) expect(index uint16, tags ...cf.Tag) bool {
	if slices.Contains(tags, p.pool.Tag(index)) {
		return true
	}
	p.damaged("constant #%d is not a %s entry", index, tags[0])
	return false
}

// text converts modified UTF-8. Half of a surrogate pair has no encoding, and becomes a question mark.
func text(modified string) string {
	if cf.IsASCII(modified) {
		return modified
	}
	units := cf.ToUTF16(modified)
	for i := 0; i < len(units); i++ {
		if i+1 < len(units) && utf16.DecodeRune(rune(units[i]), rune(units[i+1])) != unicode.ReplacementChar {
			i++
		} else if utf16.IsSurrogate(rune(units[i])) {
			units[i] = '?'
		}
	}
	return string(utf16.Decode(units))
}

func (p *printer) utf8(index uint16) string {
	if !p.expect(index, cf.TagUtf8) {
		return "???"
	}
	return text(p.pool.Utf8(index))
}

// name returns the text behind a constant that holds nothing else, such as a Class.
func (p *printer) name(index uint16, tag cf.Tag) string {
	if !p.expect(index, tag) {
		return "???"
	}
	link, _ := p.pool.Links(index)
	return p.utf8(link)
}

func (p *printer) className(index uint16) string { return cf.BinaryName(p.name(index, cf.TagClass)) }

func (p *printer) classNames(indices []uint16, separator string) string {
	names := make([]string, len(indices))
	for i, index := range indices {
		names[i] = p.className(index)
	}
	return strings.Join(names, separator)
}

// valueOf is value for a constant that must have one of the tags. Hence constants cannot lead in a circle.
func (p *printer) valueOf(index uint16, tags ...cf.Tag) string {
	if !p.expect(index, tags...) {
		return "???"
	}
	return p.value(index)
}

// value spells a constant with all that it refers to.
func (p *printer) value(index uint16) string {
	first, second := p.pool.Links(index)
	switch p.pool.Tag(index) {
	case cf.TagUtf8:
		return escape(p.utf8(index))
	case cf.TagInteger:
		return decimal(p.pool.Int(index))
	case cf.TagLong:
		return strconv.FormatInt(p.pool.Long(index), 10) + "l"
	case cf.TagFloat:
		return cf.FloatString(float64(p.pool.Float(index)), 32) + "f"
	case cf.TagDouble:
		return cf.FloatString(p.pool.Double(index), 64) + "d"
	case cf.TagString:
		return escape(p.utf8(first))
	case cf.TagMethodType:
		return p.utf8(first)
	case cf.TagClass, cf.TagModule, cf.TagPackage:
		return quoteUnusual(p.utf8(first))
	case cf.TagNameAndType:
		return quoteUnusual(p.utf8(first)) + ":" + p.utf8(second)
	case cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref:
		return p.valueOf(first, cf.TagClass) + "." + p.valueOf(second, cf.TagNameAndType)
	case cf.TagDynamic, cf.TagInvokeDynamic:
		return ref(first) + ":" + p.valueOf(second, cf.TagNameAndType)
	case cf.TagMethodHandle:
		kinds := [...]string{"getField", "getStatic", "putField", "putStatic", "invokeVirtual", "invokeStatic",
			"invokeSpecial", "newInvokeSpecial", "invokeInterface"}
		kind, member := p.pool.MethodHandle(index)
		if int(kind-1) >= len(kinds) {
			return p.damaged("method handle #%d has the unknown kind %d", index, kind)
		}
		return "REF_" + kinds[kind-1] + " " + p.valueOf(member, cf.TagMethodref, cf.TagInterfaceMethodref, cf.TagFieldref)
	}
	return p.damaged("there is no constant #%d", index)
}

// operand spells a constant after its kind, and leaves out the class of this class's own members.
func (p *printer) operand(index uint16) string {
	tag := p.pool.Tag(index)
	kind, member := strings.CutSuffix(tag.String(), "ref")
	switch tag {
	case cf.TagInteger:
		kind = "int"
	case cf.TagLong, cf.TagFloat, cf.TagDouble, cf.TagClass:
		kind = strings.ToLower(kind)
	}
	if owner, nameAndType := p.pool.Links(index); member && owner == p.file.ThisClass {
		return kind + " " + p.valueOf(nameAndType, cf.TagNameAndType)
	}
	return kind + " " + p.value(index)
}

func (p *printer) constantPool() {
	p.line("Constant pool:")
	defer p.indent()()
	width := len(decimal(p.pool.Len())) + 1
	for i := 1; i < p.pool.Len(); i++ {
		index := uint16(i)
		tag := p.pool.Tag(index)
		if tag == cf.TagInvalid { // the second half of a long or double
			continue
		}
		p.right(width, ref(index))
		p.put(" = ")
		if tag == cf.TagModule || tag == cf.TagPackage {
			p.left(19, "Unknown") // javap has no word for these
		} else {
			p.left(19, tag.String())
		}
		first, second := p.pool.Links(index)
		switch tag {
		case cf.TagUtf8, cf.TagInteger, cf.TagLong, cf.TagFloat, cf.TagDouble:
			p.line(p.value(index))
			continue
		case cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref:
			p.put(ref(first), ".", ref(second))
		case cf.TagNameAndType, cf.TagDynamic, cf.TagInvokeDynamic:
			p.put(ref(first), ":", ref(second))
		case cf.TagMethodHandle:
			kind, member := p.pool.MethodHandle(index)
			p.put(decimal(kind), ":", ref(member))
		case cf.TagMethodType:
			p.put(ref(first))
			p.comment(" ", p.value(index))
			continue
		default:
			p.put(ref(first))
		}
		p.comment(p.value(index))
	}
}

// literal spells the value of a constant field in the manner of source code.
func (p *printer) literal(index uint16, descriptor string) string {
	switch tag := p.pool.Tag(index); {
	case tag == cf.TagString:
		return quoteASCII(cf.ToUTF16(p.pool.StringValue(index)), '"')
	case tag == cf.TagInteger && descriptor == "C":
		return quoteASCII([]uint16{uint16(p.pool.Int(index))}, '\'')
	case tag == cf.TagInteger && descriptor == "Z":
		return strconv.FormatBool(p.pool.Int(index) == 1)
	}
	return p.value(index)
}

// The characters that have a short escape, and the letters of those.
const escapable, escapeLetters = "\\\"\n\t\r\b\f'", `\"ntrbf'`

// escapeWhere replaces the characters that need it by Java's escapes.
func escapeWhere(s string, needed func(rune) bool) string {
	if !strings.ContainsFunc(s, needed) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		writeRune(&b, r, needed(r))
	}
	return b.String()
}

func writeRune(b *strings.Builder, r rune, escaped bool) {
	if !escaped {
		b.WriteRune(r)
	} else if i := strings.IndexRune(escapable, r); i >= 0 {
		b.WriteString(`\` + escapeLetters[i:i+1])
	} else {
		fmt.Fprintf(b, `\u%04x`, r)
	}
}

func escape(s string) string {
	return escapeWhere(s, func(r rune) bool { return unicode.IsControl(r) || r == '\\' || r == '"' || r == '\'' })
}

func quoteASCII(units []uint16, quote rune) string {
	var b strings.Builder
	for _, unit := range units {
		writeRune(&b, rune(unit), unit < ' ' || unit > '~' || unit == '\\' || rune(unit) == quote)
	}
	return string(quote) + b.String() + string(quote)
}

// quoteUnusual quotes a name unless it is identifiers joined by slashes.
func quoteUnusual(name string) string {
	usual, previous := name != "", '/'
	for _, r := range name {
		letter := 'a' <= r|0x20 && r|0x20 <= 'z'
		usual = usual && (letter || scan.IsNameStart(r) || previous != '/' && (r == '/' || scan.IsNamePart(r)))
		previous = r
	}
	if usual {
		return name
	}
	return `"` + escapeWhere(name, func(r rune) bool { return strings.ContainsRune(escapable[:4], r) }) + `"`
}
