package callsite

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// method writes bytecode. Nothing verifies it, so it has no stack map.
type method struct{ *classfile.MethodBuilder }

// variant returns the form for a kind of an instruction that has one for int, long, float, double and references.
func variant(forInt classfile.Opcode, kind classfile.Kind) classfile.Opcode {
	return forInt + classfile.Opcode(kind.OnStack()-classfile.Int)
}

// load pushes a local, and returns the next.
func (m method) load(kind classfile.Kind, slot int) int {
	m.Local(variant(classfile.Iload, kind), slot)
	return slot + kind.Slots()
}

func (m method) store(kind classfile.Kind, slot int) { m.Local(variant(classfile.Istore, kind), slot) }

func (m method) finish(result classfile.Kind) {
	if result == classfile.Void {
		m.Op(classfile.Return)
	} else {
		m.Op(variant(classfile.Ireturn, result))
	}
}

func (m method) callStatic(class, name, descriptor string) {
	m.Invoke(classfile.Invokestatic, class, name, descriptor)
}

func (m method) cast(class string) {
	if class != object {
		m.Type(classfile.Checkcast, class)
	}
}

func (m method) box(kind classfile.Kind) {
	m.callStatic(vm.BoxName(kind), "valueOf", "("+kind.Descriptor()+")L"+vm.BoxName(kind)+";")
}

func (m method) unbox(from string, kind classfile.Kind) {
	m.Invoke(classfile.Invokevirtual, from, kind.Name()+"Value", "()"+kind.Descriptor())
}

// widen converts between primitives (JLS 5.1.2).
func (m method) widen(from, to classfile.Kind) {
	if from, to = from.OnStack(), to.OnStack(); from != to {
		// Each kind has three conversions, in the order of the other kinds.
		m.Op(classfile.I2l + classfile.Opcode(3*(from-classfile.Int)+to-classfile.Long))
	}
}

// unboxed returns the primitive that a class is the box of, or Reference.
func unboxed(c *vm.Class) classfile.Kind {
	kind := classfile.Boolean
	for kind < classfile.Reference && c.Name != vm.BoxName(kind) {
		kind++
	}
	return kind
}
