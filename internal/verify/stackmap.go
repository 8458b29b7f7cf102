package verify

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// stackMaps is the current method's StackMapTable, expanded (JVMS 4.7.4).
type stackMaps struct {
	offsets []int   // ascending
	frames  []frame // one for each offset; they share storage, and never change
	arena   []vtype

	// localsVersion counts the changes to the current frame's locals. handlerVersions holds, for each entry of the
	// exception table, the version at which it was last checked, so that most instructions need check nothing.
	localsVersion   int
	handlerVersions []int
}

type stackMapReader struct {
	*verifier
	data []byte
}

// readStackMaps expands the table. The current frame must be the method's initial one.
func (v *verifier) readStackMaps() {
	m := &v.maps
	m.offsets, m.frames = m.offsets[:0], m.frames[:0]
	m.arena = append(m.arena[:0], v.locals...)
	data, ok := v.file.Attribute(v.code.Attributes, classfile.AttrStackMapTable)
	if !ok || len(data) == 0 {
		return
	}
	r := stackMapReader{v, data}
	offset, previous := -1, frame{locals: m.arena, thisUninitialized: v.thisUninitialized}
	for range r.u2() {
		v.keepFrames(1)
		delta, next := r.readFrame(&previous)
		if len(next.locals) > v.code.MaxLocals || len(next.stack) > v.code.MaxStack {
			r.malformed("bad type array size")
		}
		if offset += delta + 1; !v.isStart(offset) {
			v.rejectAlike("StackMapTable error: bad offset")
		}
		m.offsets, m.frames, previous = append(m.offsets, offset), append(m.frames, next), next
	}
	if len(r.data) > 0 {
		r.malformed("wrong attribute size")
	}
}

func (r *stackMapReader) malformed(problem string) {
	r.fail(classfile.ClassFormatError, "StackMapTable format error: "+problem)
}

func (r *stackMapReader) u1() int {
	if len(r.data) == 0 {
		r.malformed("access beyond the end of attribute")
	}
	b := r.data[0]
	r.data = r.data[1:]
	return int(b)
}

func (r *stackMapReader) u2() int { return r.u1()<<8 | r.u1() }

func (r *stackMapReader) readFrame(previous *frame) (delta int, next frame) {
	next = frame{locals: previous.locals, thisUninitialized: previous.thisUninitialized}
	tag := r.u1()
	switch {
	case tag < classfile.SameLocals1StackItemFrame:
		return tag, next
	case tag < classfile.ReservedFrame:
		next.stack = r.readTypes(&next, nil, 1)
		return tag - classfile.SameLocals1StackItemFrame, next
	case tag < classfile.SameLocals1StackItemExtended:
		r.malformed("reserved frame type")
	}
	delta = r.u2()
	switch {
	case tag == classfile.SameLocals1StackItemExtended:
		next.stack = r.readTypes(&next, nil, 1)
	case tag < classfile.SameFrameExtended:
		next.locals = r.chop(next.locals, classfile.SameFrameExtended-tag)
		next.thisUninitialized = slices.Contains(next.locals, uninitializedThis)
	case tag == classfile.SameFrameExtended:
	case tag < classfile.FullFrame:
		next.locals = r.readTypes(&next, next.locals, tag-classfile.SameFrameExtended)
	default:
		next.thisUninitialized = false
		next.locals = r.readTypes(&next, nil, r.u2())
		next.stack = r.readTypes(&next, nil, r.u2())
	}
	return delta, next
}

func (r *stackMapReader) chop(locals []vtype, count int) []vtype {
	for range count {
		n := len(locals) - 1
		if n < 0 {
			r.malformed("bad chop")
		}
		if locals[n].isHigh() {
			n--
		}
		locals = locals[:n]
	}
	return locals
}

// readTypes returns prefix followed by the slots of the next count types, which belong to f.
func (r *stackMapReader) readTypes(f *frame, prefix []vtype, count int) []vtype {
	start := len(r.maps.arena)
	arena := append(r.maps.arena, prefix...)
	for range count {
		t := r.readType()
		arena = appendSlots(arena, t)
		f.thisUninitialized = f.thisUninitialized || t == uninitializedThis
	}
	r.maps.arena = arena
	return arena[start:]
}

func (r *stackMapReader) readType() vtype {
	switch item := classfile.Item(r.u1()); item {
	case classfile.ItemObject:
		index := uint16(r.u2())
		if r.pool.Tag(index) != classfile.TagClass {
			r.malformed("bad class index")
		}
		return r.classAt(index)
	case classfile.ItemUninitialized:
		bci := r.u2()
		if !r.isStart(bci) || classfile.Opcode(r.code.Bytecode[bci]) != classfile.New {
			r.rejectTable("StackMapTable format error: bad offset for Uninitialized", "")
		}
		return numbered(uninitialized, bci)
	default:
		simple := [...]vtype{
			classfile.ItemTop: top, classfile.ItemInteger: integer, classfile.ItemFloat: float, classfile.ItemDouble: double,
			classfile.ItemLong: long, classfile.ItemNull: null, classfile.ItemUninitializedThis: uninitializedThis,
		}
		if int(item) >= len(simple) {
			r.malformed("bad verification type")
		}
		return simple[item]
	}
}
