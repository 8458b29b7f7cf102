package classfile

import "errors"

// NewBuilderOver is NewBuilder with the constant pool and bootstrap methods of a file that a Builder has written,
// so that the file's code and attributes can be copied as they are.
func NewBuilderOver(f *File, name, super string) *Builder {
	b := NewBuilder(f.Name(), f.SuperName())
	for i := range uint16(f.Pool.Len()) {
		if tag := f.Pool.Tag(i); tag != TagInvalid && b.entry(tag, f.Pool.body(i)[:int(tagInfo[tag].size)+len(f.Pool.Utf8(i))]) != i {
			b.err = errors.New("classfile: the constant pool was not written by a Builder")
		}
	}
	for _, method := range f.BootstrapMethods() {
		b.AddBootstrap(method.MethodHandle, method.Arguments...)
	}
	b.this, b.super = b.Class(name), b.Class(super)
	return b
}

// Copy returns a table of attributes in the form that a Builder takes.
func (f *File) Copy(attrs Attributes) (copied []Attribute) {
	for name, body := range f.AllAttributes(attrs) {
		copied = append(copied, Attribute{name, body})
	}
	return copied
}

// CodeWithPrefix returns a Code attribute in which prefix comes before code, which must be sound. The prefix may
// branch to its own end, with nothing changed, and nowhere else. Annotations on types in the code are left out.
func (b *Builder) CodeWithPrefix(f *File, code *Code, prefix []byte, maxStack int) Attribute {
	// No-ops keep the switches aligned. There is at least one, so that the old frames keep their distances.
	by := uint16(len(prefix)+4) &^ 3
	m := MethodBuilder{class: b, MaxStack: max(maxStack, code.MaxStack), MaxLocals: code.MaxLocals}
	shifted := Code{Bytecode: append(append(prefix[:len(prefix):len(prefix)], make([]byte, int(by)-len(prefix))...), code.Bytecode...)}
	for _, h := range code.Handlers {
		shifted.Handlers = append(shifted.Handlers, Handler{h.Start + by, h.End + by, h.Handler + by, h.CatchType})
	}
	for start, line := range f.LineNumbers(code) {
		m.lines.add(U2(uint16(start)+by, uint16(line)))
	}
	for v := range f.LocalVariables(code) {
		v.Start, v.End = v.Start+int(by), v.End+int(by)
		m.Variable(v)
	}
	m.frames.add(append([]byte{SameFrameExtended}, U2(uint16(len(prefix)))...))
	if gap := int(by) - len(prefix) - 1; gap > 0 {
		m.frames.add([]byte{byte(SameFrame + gap - 1)})
	}
	frames := f.open(code.Attributes, AttrStackMapTable)
	for range frames.count(1) {
		m.frames.add(frames.shiftedFrame(by))
	}
	return Attribute{AttrCode, m.encodeCode(&shifted)}
}

// shiftedFrame copies a stack map frame (JVMS 4.7.4), and adds to the places of its uninitialised objects.
func (r *reader) shiftedFrame(by uint16) []byte {
	kind := r.u1()
	frame := []byte{kind}
	copyU2 := func(add uint16) int {
		n := r.u2()
		frame = append(frame, U2(n+add)...)
		return int(n)
	}
	copyTypes := func(n int) {
		for range n {
			item := Item(r.u1())
			if frame = append(frame, byte(item)); item == ItemObject {
				copyU2(0)
			} else if item == ItemUninitialized {
				copyU2(by)
			}
		}
	}
	if kind >= SameLocals1StackItemExtended {
		copyU2(0)
	}
	switch {
	case kind == FullFrame:
		copyTypes(copyU2(0))
		copyTypes(copyU2(0))
	case kind >= AppendFrame:
		copyTypes(int(kind - SameFrameExtended))
	case kind >= SameLocals1StackItemFrame && kind <= SameLocals1StackItemExtended:
		copyTypes(1)
	}
	return frame
}
