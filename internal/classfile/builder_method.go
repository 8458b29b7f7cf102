package classfile

import (
	"encoding/binary"
	"slices"
)

// MethodBuilder writes one method. It gets a Code attribute if any instruction is emitted.
type MethodBuilder struct {
	Assembler
	MaxStack, MaxLocals int
	// Attributes and CodeAttributes are written after those that the builder makes itself.
	Attributes, CodeAttributes []Attribute

	class            *Builder
	access           AccessFlags
	name, descriptor string

	lines, variables, frames table
	lastFrame                int // the bci of the latest stack map frame
}

// AddMethod adds a method, whose code can be emitted at any time before [Builder.Bytes].
func (b *Builder) AddMethod(access AccessFlags, name, descriptor string, maxStack, maxLocals int) *MethodBuilder {
	m := &MethodBuilder{
		MaxStack: maxStack, MaxLocals: maxLocals,
		class: b, access: access, name: name, descriptor: descriptor, lastFrame: -1,
	}
	b.methods = append(b.methods, m)
	return m
}

// Field appends a getfield, putfield, getstatic or putstatic.
func (m *MethodBuilder) Field(op Opcode, class, name, descriptor string) {
	m.Indexed(op, m.class.Ref(TagFieldref, class, name, descriptor))
}

// Invoke appends an invokeinterface, or an invokevirtual, invokespecial or invokestatic of a class's method.
func (m *MethodBuilder) Invoke(op Opcode, class, name, descriptor string) {
	if op == Invokeinterface {
		m.Indexed(op, m.class.Ref(TagInterfaceMethodref, class, name, descriptor), byte(1+ParameterSlots(descriptor)), 0)
		return
	}
	m.Indexed(op, m.class.Ref(TagMethodref, class, name, descriptor))
}

// Type appends a new, anewarray, checkcast or instanceof.
func (m *MethodBuilder) Type(op Opcode, class string) { m.Indexed(op, m.class.Class(class)) }

// LdcString appends an ldc of a string.
func (m *MethodBuilder) LdcString(s string) { m.Indexed(Ldc, m.class.StringValue(s)) }

// LdcInt appends an ldc of an int.
func (m *MethodBuilder) LdcInt(n int32) { m.Indexed(Ldc, m.class.Int(n)) }

// Line says that the next instruction starts a source line.
func (m *MethodBuilder) Line(line int) { m.lines.add(U2(uint16(m.Len()), uint16(line))) }

// Variable adds to the LocalVariableTable.
func (m *MethodBuilder) Variable(v LocalVariable) {
	b := m.class
	m.variables.add(U2(uint16(v.Start), uint16(v.End-v.Start), b.Utf8(v.Name), b.Utf8(v.Descriptor), uint16(v.Slot)))
}

// Frame gives the stack map frame of the next instruction. A long or double is one element.
func (m *MethodBuilder) Frame(locals, stack []FrameType) {
	frame := append([]byte{FullFrame}, U2(uint16(m.Len()-m.lastFrame-1))...)
	for _, types := range [...][]FrameType{locals, stack} {
		frame = append(frame, U2(m.class.fit(len(types)))...)
		for _, t := range types {
			switch frame = append(frame, byte(t.Item)); t.Item {
			case ItemObject:
				frame = append(frame, U2(m.class.Class(t.Class))...)
			case ItemUninitialized:
				frame = append(frame, U2(uint16(t.NewAt))...)
			}
		}
	}
	m.frames.add(frame)
	m.lastFrame = m.Len()
}

func (m *MethodBuilder) encode() ([]byte, error) {
	b, attributes := m.class, m.Attributes
	if m.Len() > 0 {
		code, err := m.Assemble()
		if err != nil {
			return nil, err
		}
		attributes = slices.Concat([]Attribute{{AttrCode, m.encodeCode(code)}}, attributes)
	}
	return b.member(m.access, m.name, m.descriptor, attributes), nil
}

func (m *MethodBuilder) encodeCode(code *Code) []byte {
	b := m.class
	out := binary.BigEndian.AppendUint32(U2(b.fit(m.MaxStack), b.fit(m.MaxLocals)), uint32(len(code.Bytecode)))
	out = append(out, code.Bytecode...)
	var handlers table
	for _, h := range code.Handlers {
		handlers.add(U2(h.Start, h.End, h.Handler, h.CatchType))
	}
	out = b.appendTable(out, handlers)

	var attributes []Attribute
	add := func(name string, t table) {
		if t.count > 0 {
			attributes = append(attributes, Attribute{name, b.appendTable(nil, t)})
		}
	}
	add(AttrLineNumberTable, m.lines)
	add(AttrLocalVariableTable, m.variables)
	add(AttrStackMapTable, m.frames)
	return b.appendAttributes(out, append(attributes, m.CodeAttributes...))
}
