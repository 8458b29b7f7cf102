package classfile

import "unsafe"

// An outline is what Parse finds, as numbers that can be stored and that make a File again without reading its bytes:
//
//	header      minor and major, access and this class, superclass and interface count, field and method counts, attributes
//	interfaces  one each
//	members     access and name length, name offset, descriptor offset and length, attributes
//	pool        the offset of each entry
//
// A pair shares a word, and attributes are an offset and a length.
const headerWords, memberWords = 6, 6

func pairOf(low, high uint16) uint32 { return uint32(low) | uint32(high)<<16 }

func halves(word uint32) (low, high uint16) { return uint16(word), uint16(word >> 16) }

// Outline returns the outline of a file that has been parsed.
func (f *File) Outline() []uint32 {
	offset := func(start *byte, length int) uint32 {
		if length == 0 {
			return 0
		}
		return uint32(uintptr(unsafe.Pointer(start)) - uintptr(unsafe.Pointer(unsafe.SliceData(f.Bytes))))
	}
	words := []uint32{
		pairOf(f.Minor, f.Major), pairOf(uint16(f.Access), f.ThisClass), pairOf(f.SuperClass, uint16(len(f.Interfaces))),
		pairOf(uint16(len(f.Fields)), uint16(len(f.Methods))), offset(unsafe.SliceData(f.Attributes), len(f.Attributes)), uint32(len(f.Attributes)),
	}
	for _, index := range f.Interfaces {
		words = append(words, uint32(index))
	}
	for _, members := range [...][]Member{f.Fields, f.Methods} {
		for _, m := range members {
			words = append(words, pairOf(uint16(m.Access), uint16(len(m.Name))), offset(unsafe.StringData(m.Name), len(m.Name)),
				offset(unsafe.StringData(m.Descriptor), len(m.Descriptor)), uint32(len(m.Descriptor)),
				offset(unsafe.SliceData(m.Attributes), len(m.Attributes)), uint32(len(m.Attributes)))
		}
	}
	return append(words, f.Pool.offsets...)
}

// FromOutline returns what Parse did for the bytes of which this is the outline. The result refers to both.
func FromOutline(data []byte, outline []uint32) *File {
	text := unsafe.String(unsafe.SliceData(data), len(data))
	attributes := func(at, length uint32) Attributes { return data[at : at+length : at+length] }
	f := &File{Bytes: data, Attributes: attributes(outline[4], outline[5])}
	var access, interfaces uint16
	f.Minor, f.Major = halves(outline[0])
	access, f.ThisClass = halves(outline[1])
	f.SuperClass, interfaces = halves(outline[2])
	fields, methods := halves(outline[3])
	f.Access, f.Interfaces, outline = AccessFlags(access), make([]uint16, interfaces), outline[headerWords:]
	for i := range f.Interfaces {
		f.Interfaces[i], outline = uint16(outline[0]), outline[1:]
	}
	members := make([]Member, int(fields)+int(methods))
	for i := range members {
		w := outline[:memberWords]
		access, nameLength := halves(w[0])
		members[i] = Member{AccessFlags(access), text[w[1]:][:nameLength], text[w[2]:][:w[3]], attributes(w[4], w[5])}
		outline = outline[memberWords:]
	}
	f.Fields, f.Methods, f.Pool = members[:fields:fields], members[fields:], Pool{data, outline}
	return f
}
