package classfile

import (
	"encoding/binary"
	"math"
	"strconv"
	"unsafe"
)

// Tag is the kind of a constant pool entry (JVMS 4.4).
type Tag uint8

// The tags of JVMS table 4.4-B.
const (
	TagInvalid            Tag = 0 // index 0, an index out of range, or the slot after a long or double
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// tagInfo gives each tag's name, the size of its entry after the tag byte (for Utf8, of the length alone), and the
// first major version that may use it.
var tagInfo = [...]struct {
	name  string
	size  uint8
	since uint16
}{
	TagUtf8:               {"Utf8", 2, Java1},
	TagInteger:            {"Integer", 4, Java1},
	TagFloat:              {"Float", 4, Java1},
	TagLong:               {"Long", 8, Java1},
	TagDouble:             {"Double", 8, Java1},
	TagClass:              {"Class", 2, Java1},
	TagString:             {"String", 2, Java1},
	TagFieldref:           {"Fieldref", 4, Java1},
	TagMethodref:          {"Methodref", 4, Java1},
	TagInterfaceMethodref: {"InterfaceMethodref", 4, Java1},
	TagNameAndType:        {"NameAndType", 4, Java1},
	TagMethodHandle:       {"MethodHandle", 3, Java7},
	TagMethodType:         {"MethodType", 2, Java7},
	TagDynamic:            {"Dynamic", 4, Java11},
	TagInvokeDynamic:      {"InvokeDynamic", 4, Java7},
	TagModule:             {"Module", 2, Java9},
	TagPackage:            {"Package", 2, Java9},
}

func (t Tag) known() bool { return int(t) < len(tagInfo) && tagInfo[t].size != 0 }

func (t Tag) String() string {
	if !t.known() {
		return "Tag(" + strconv.Itoa(int(t)) + ")"
	}
	return tagInfo[t].name
}

// RefKind is what a method handle constant does with its member (JVMS 5.4.3.5).
type RefKind uint8

// The reference kinds of JVMS table 5.4.3.5-A.
const (
	RefGetField RefKind = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Pool is a view of a constant pool. Asking for an entry of the wrong kind gives zero values.
type Pool struct {
	data    []byte
	offsets []uint32 // where each entry's tag is in data; 0 for the indices that hold no entry
}

// Ref is a symbolic reference to a field or method.
type Ref struct {
	ClassIndex uint16
	Class      string
	Name       string
	Descriptor string
}

// parse records where each entry starts. It guarantees that every recorded entry lies wholly within the data.
// If inspect is not nil, it sees each entry's tag, and a Utf8 entry's text, before the next entry is read.
func (p *Pool) parse(r *reader, name string, inspect func(Tag, string)) *Error {
	count := int(r.u2())
	if r.truncated {
		return errTruncated()
	}
	if count == 0 {
		return formatError("Illegal constant pool size 0 in class file %s", name)
	}
	data, pos := r.data, r.pos
	offsets := make([]uint32, count)
	for i := 1; i < count; i++ {
		if pos+3 > len(data) { // no entry is shorter
			return errTruncated()
		}
		tag := Tag(data[pos])
		offsets[i] = uint32(pos)
		if tag == TagUtf8 {
			length := int(binary.BigEndian.Uint16(data[pos+1:]))
			if pos += 3 + length; inspect != nil && length > 0 && pos <= len(data) {
				inspect(tag, unsafe.String(&data[pos-length], length))
			}
			continue
		}
		if !tag.known() {
			return formatError("Unknown constant tag %d in class file %s", tag, name)
		}
		if inspect != nil {
			inspect(tag, "")
		}
		pos += 1 + int(tagInfo[tag].size)
		if tag == TagLong || tag == TagDouble {
			if i++; i == count {
				return formatError("Invalid constant pool entry %d in class file %s", i-1, name)
			}
		}
	}
	if !r.skip(pos - r.pos) {
		return errTruncated()
	}
	p.data, p.offsets = data, offsets
	return nil
}

// Len returns the constant_pool_count: valid indices run from 1 to Len()-1.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the kind of entry i, or TagInvalid.
func (p *Pool) Tag(i uint16) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return TagInvalid
	}
	return Tag(p.data[p.offsets[i]])
}

// body returns the bytes that follow the tag of entry i, which must exist.
func (p *Pool) body(i uint16) []byte { return p.data[p.offsets[i]+1:] }

// link returns the index that entry i holds, if it has this tag, and 0 otherwise.
func (p *Pool) link(i uint16, tag Tag) uint16 {
	if p.Tag(i) != tag {
		return 0
	}
	return binary.BigEndian.Uint16(p.body(i))
}

// pair returns the two 16-bit values of entry i, which must be of a kind that has them.
func (p *Pool) pair(i uint16) (first, second uint16) {
	both := binary.BigEndian.Uint32(p.body(i))
	return uint16(both >> 16), uint16(both)
}

// Links returns the indices in an entry that refers to others. The second is zero if there is only one.
func (p *Pool) Links(i uint16) (first, second uint16) {
	switch tag := p.Tag(i); tag {
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		return p.link(i, tag), 0
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType, TagDynamic, TagInvokeDynamic:
		return p.pair(i)
	}
	return 0, 0
}

// Utf8 returns entry i's text, in modified UTF-8.
func (p *Pool) Utf8(i uint16) string {
	length := int(p.link(i, TagUtf8))
	if length == 0 {
		return ""
	}
	return unsafe.String(&p.data[p.offsets[i]+3], length)
}

// ClassName returns the name in a Class entry: a name in internal form, or an array's descriptor.
func (p *Pool) ClassName(i uint16) string { return p.Utf8(p.link(i, TagClass)) }

// StringValue returns the text of a String entry, in modified UTF-8.
func (p *Pool) StringValue(i uint16) string { return p.Utf8(p.link(i, TagString)) }

// MethodType returns the descriptor in a MethodType entry.
func (p *Pool) MethodType(i uint16) string { return p.Utf8(p.link(i, TagMethodType)) }

// ModuleName returns the name in a Module entry.
func (p *Pool) ModuleName(i uint16) string { return p.Utf8(p.link(i, TagModule)) }

// PackageName returns the name in a Package entry, in internal form.
func (p *Pool) PackageName(i uint16) string { return p.Utf8(p.link(i, TagPackage)) }

func (p *Pool) bits32(i uint16, tag Tag) uint32 {
	if p.Tag(i) != tag {
		return 0
	}
	return binary.BigEndian.Uint32(p.body(i))
}

func (p *Pool) bits64(i uint16, tag Tag) uint64 {
	if p.Tag(i) != tag {
		return 0
	}
	return binary.BigEndian.Uint64(p.body(i))
}

// Int returns the value of an Integer entry.
func (p *Pool) Int(i uint16) int32 { return int32(p.bits32(i, TagInteger)) }

// Float returns the value of a Float entry.
func (p *Pool) Float(i uint16) float32 { return math.Float32frombits(p.bits32(i, TagFloat)) }

// Long returns the value of a Long entry.
func (p *Pool) Long(i uint16) int64 { return int64(p.bits64(i, TagLong)) }

// Double returns the value of a Double entry.
func (p *Pool) Double(i uint16) float64 { return math.Float64frombits(p.bits64(i, TagDouble)) }

// NameAndType returns the two parts of a NameAndType entry.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	if p.Tag(i) != TagNameAndType {
		return "", ""
	}
	nameIndex, descriptorIndex := p.pair(i)
	return p.Utf8(nameIndex), p.Utf8(descriptorIndex)
}

// Ref returns a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Ref(i uint16) Ref {
	if tag := p.Tag(i); tag < TagFieldref || tag > TagInterfaceMethodref {
		return Ref{}
	}
	class, nameAndType := p.pair(i)
	name, descriptor := p.NameAndType(nameAndType)
	return Ref{ClassIndex: class, Class: p.ClassName(class), Name: name, Descriptor: descriptor}
}

// MethodHandle returns a MethodHandle entry's kind, and the index of its member's [Ref].
func (p *Pool) MethodHandle(i uint16) (kind RefKind, refIndex uint16) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	body := p.body(i)
	return RefKind(body[0]), binary.BigEndian.Uint16(body[1:])
}

// Dynamic returns a Dynamic or InvokeDynamic entry. The index is into [File.BootstrapMethods].
func (p *Pool) Dynamic(i uint16) (bootstrapIndex uint16, name, descriptor string) {
	if tag := p.Tag(i); tag != TagDynamic && tag != TagInvokeDynamic {
		return 0, "", ""
	}
	bootstrapIndex, nameAndType := p.pair(i)
	name, descriptor = p.NameAndType(nameAndType)
	return bootstrapIndex, name, descriptor
}

// Descriptor returns the descriptor of a member reference, a dynamic constant or a call site.
func (p *Pool) Descriptor(i uint16) string {
	switch p.Tag(i) {
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic:
		if _, nameAndType := p.pair(i); p.Tag(nameAndType) == TagNameAndType {
			_, descriptor := p.pair(nameAndType)
			return p.Utf8(descriptor)
		}
	}
	return ""
}

// ConstantKind returns the kind of value that ldc makes of entry i, or Void if it is not loadable (JVMS 4.4).
func (p *Pool) ConstantKind(i uint16) Kind {
	switch p.Tag(i) {
	case TagInteger:
		return Int
	case TagFloat:
		return Float
	case TagLong:
		return Long
	case TagDouble:
		return Double
	case TagString, TagClass, TagMethodHandle, TagMethodType:
		return Reference
	case TagDynamic:
		return KindOf(p.Descriptor(i))
	default:
		return Void
	}
}
