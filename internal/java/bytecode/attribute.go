package bytecode

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

// ErrTooManyLocals means that the variables or the stack do not fit the format.
var ErrTooManyLocals = errors.New("too many local variables")

// Finish returns the Code attribute, with some extra attributes in it.
// After classfile.ErrBranchTooFar, write the method again with far branches.
func (c *Code) Finish(extra []cf.Attribute) (cf.Attribute, error) {
	c.Close(0)
	code, err := c.asm.Assemble()
	if err != nil {
		return cf.Attribute{}, err
	}
	if max(c.maxLocals, c.maxStack) > math.MaxUint16 {
		return cf.Attribute{}, ErrTooManyLocals
	}
	out := make([]byte, 0, 48+len(code.Bytecode)+8*len(code.Handlers)+2*len(c.lines)+len(c.frames.bytes))
	out = binary.BigEndian.AppendUint32(u2(out, c.maxStack, c.maxLocals), uint32(len(code.Bytecode)))
	out = u2(append(out, code.Bytecode...), len(code.Handlers))
	for _, h := range code.Handlers {
		out = u2(out, h.Start, h.End, h.Handler, h.CatchType)
	}
	countAt := len(out)
	out = u2(out, 0)
	table := func(name string, entries int, body []byte) {
		if entries > 0 {
			out[countAt+1]++
			out = binary.BigEndian.AppendUint32(u2(out, c.pool.Utf8(name)), uint32(2+len(body)))
			out = append(u2(out, entries), body...)
		}
	}
	table(cf.AttrLineNumberTable, len(c.lines)/2, cf.U2(c.lines...))
	var descriptors, signatures []byte
	for _, r := range c.ranges {
		if r.Name == "" {
			continue
		}
		entry := func(t string) []byte {
			return cf.U2(uint16(r.start), uint16(r.end-r.start), c.pool.Utf8(r.Name), c.pool.Utf8(t), uint16(r.slot))
		}
		descriptors = append(descriptors, entry(r.Descriptor)...)
		if r.Signature != "" {
			signatures = append(signatures, entry(r.Signature)...)
		}
	}
	const entrySize = 10
	table(cf.AttrLocalVariableTable, len(descriptors)/entrySize, descriptors)
	table(cf.AttrLocalVariableTypeTable, len(signatures)/entrySize, signatures)
	table(cf.AttrStackMapTable, c.frames.count, c.frames.bytes)
	for _, a := range extra {
		out[countAt+1]++
		out = append(binary.BigEndian.AppendUint32(u2(out, c.pool.Utf8(a.Name)), uint32(len(a.Body))), a.Body...)
	}
	return cf.Attribute{Name: cf.AttrCode, Body: out}, nil
}

func u2[T int | uint16](out []byte, values ...T) []byte {
	for _, v := range values {
		out = append(out, byte(v>>8), byte(v))
	}
	return out
}

// stackMap is a StackMapTable, in which each frame is told as a change to the last (JVMS 4.7.4).
type stackMap struct {
	count  int
	bytes  []byte
	last   []string
	lastPC int
}

// frameLocals lists the variables as a frame does: a long or a double once, and nothing unusable at the end.
func (c *Code) frameLocals() []string {
	locals := make([]string, 0, len(c.slots))
	used := 0
	for i := 0; i < len(c.slots); i += Width(c.slots[i].holds) {
		if locals = append(locals, c.slots[i].holds); c.slots[i].holds != unusable {
			used = len(locals)
		}
	}
	return locals[:used]
}

func (m *stackMap) add(c *Code) {
	locals, delta := c.frameLocals(), c.PC()-m.lastPC-1
	shared := min(len(locals), len(m.last))
	grown := len(locals) - len(m.last)
	related := slices.Equal(locals[:shared], m.last[:shared])
	const shortDeltas, mostChanged = 64, 3
	switch out := m.bytes; {
	case related && grown == 0 && len(c.stack) <= 1 && delta < shortDeltas:
		m.bytes = c.appendTypes(append(out, byte(len(c.stack)*cf.SameLocals1StackItemFrame+delta)), c.stack)
	case related && grown == 0 && len(c.stack) == 1:
		m.bytes = c.appendTypes(u2(append(out, cf.SameLocals1StackItemExtended), delta), c.stack)
	case related && len(c.stack) == 0 && max(grown, -grown) <= mostChanged:
		m.bytes = c.appendTypes(u2(append(out, byte(cf.SameFrameExtended+grown)), delta), locals[shared:])
	default:
		out = c.appendTypes(u2(append(out, cf.FullFrame), delta, len(locals)), locals)
		m.bytes = c.appendTypes(u2(out, len(c.stack)), c.stack)
	}
	m.count++
	m.last, m.lastPC = locals, c.PC()
}

func (c *Code) appendTypes(out []byte, types []string) []byte {
	for _, t := range types {
		switch {
		case t == unusable:
			out = append(out, byte(cf.ItemTop))
		case t == null:
			out = append(out, byte(cf.ItemNull))
		case t == UninitializedThis:
			out = append(out, byte(cf.ItemUninitializedThis))
		case IsPrimitive(t):
			out = append(out, byte(cf.KindOf(t).Item()))
		case t[:1] == UninitializedThis:
			bci, _ := strconv.Atoi(t[1:])
			out = u2(append(out, byte(cf.ItemUninitialized)), bci)
		default:
			out = u2(append(out, byte(cf.ItemObject)), c.pool.Class(cf.ClassNameOf(t)))
		}
	}
	return out
}
