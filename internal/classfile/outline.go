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

// FromOutline returns the file of which these are the bytes and the outline. It refers to both, and reads no member.
func FromOutline(data []byte, outline []uint32) *File {
	f := &File{Bytes: data, Attributes: attributesAt(data, outline[4], outline[5]), outline: outline}
	var access, interfaces uint16
	f.Minor, f.Major = halves(outline[0])
	access, f.ThisClass = halves(outline[1])
	f.SuperClass, interfaces = halves(outline[2])
	f.Access, f.Interfaces = AccessFlags(access), make([]uint16, interfaces)
	for i := range f.Interfaces {
		f.Interfaces[i] = uint16(outline[headerWords+i])
	}
	fields, methods := f.outlinedMembers()
	f.Pool = Pool{data, outline[headerWords+len(f.Interfaces)+(len(fields)+len(methods))*memberWords:]}
	return f
}

// outlinedMembers returns none for a file that has been parsed.
func (f *File) outlinedMembers() (fields, methods [][memberWords]uint32) {
	if f.outline == nil {
		return nil, nil
	}
	fieldCount, methodCount := halves(f.outline[3])
	first := (*[memberWords]uint32)(unsafe.Pointer(&f.outline[headerWords+len(f.Interfaces)])) // the pool follows, so it is there
	all := unsafe.Slice(first, int(fieldCount)+int(methodCount))
	return all[:fieldCount], all[fieldCount:]
}

func attributesAt(data []byte, offset, length uint32) Attributes {
	return data[offset : offset+length : offset+length]
}
