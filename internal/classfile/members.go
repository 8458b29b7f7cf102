package classfile

import "unsafe"

// Members is the fields or the methods of a file, in order. Those of an outline are read only when they are asked for.
type Members struct {
	parsed  []Member
	data    []byte
	outline [][memberWords]uint32
}

// AllFields returns the fields that the file declares.
func (f *File) AllFields() Members {
	fields, _ := f.outlinedMembers()
	return Members{f.Fields, f.Bytes, fields}
}

// AllMethods returns the methods that the file declares.
func (f *File) AllMethods() Members {
	_, methods := f.outlinedMembers()
	return Members{f.Methods, f.Bytes, methods}
}

// Field returns the field with this name and descriptor, or nil.
func (f *File) Field(name, descriptor string) *Member { return f.AllFields().find(name, descriptor) }

// Method returns the method with this name and descriptor, or nil.
func (f *File) Method(name, descriptor string) *Member { return f.AllMethods().find(name, descriptor) }

// DeclaresMain reports whether the class has a method that the launcher would call (JLS 12.1.4).
func (f *File) DeclaresMain() bool {
	isCandidate := func(m *Member) bool { return m != nil && m.Access&AccPrivate == 0 }
	return isCandidate(f.Method("main", "([Ljava/lang/String;)V")) || isCandidate(f.Method("main", "()V"))
}

// Len returns how many there are.
func (ms Members) Len() int { return len(ms.parsed) + len(ms.outline) }

// At returns one of them.
func (ms Members) At(i int) *Member {
	if ms.parsed != nil {
		return &ms.parsed[i]
	}
	w := &ms.outline[i]
	access, nameLength := halves(w[0])
	return &Member{AccessFlags(access), ms.text(w[1], uint32(nameLength)), ms.text(w[2], w[3]), attributesAt(ms.data, w[4], w[5])}
}

// Index returns the position of the one with this name and descriptor, or -1.
func (ms Members) Index(name, descriptor string) int {
	for i := range ms.parsed {
		if m := &ms.parsed[i]; m.Name == name && m.Descriptor == descriptor {
			return i
		}
	}
	for i := range ms.outline {
		if w := &ms.outline[i]; int(w[3]) == len(descriptor) && ms.text(w[1], w[0]>>16) == name && ms.text(w[2], w[3]) == descriptor {
			return i
		}
	}
	return -1
}

func (ms Members) find(name, descriptor string) *Member {
	if i := ms.Index(name, descriptor); i >= 0 {
		return ms.At(i)
	}
	return nil
}

func (ms Members) text(offset, length uint32) string {
	return unsafe.String(unsafe.SliceData(ms.data[offset:]), length)
}
