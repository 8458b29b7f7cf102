package build

import (
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The intrinsics that ask about classes. Each answers the common cases from the records, and calls the native method
// for the rest.

// classIn returns the class that a constant mirror stands for, or nil.
func (b *Builder) classIn(mirror ssa.ID) *vm.Class {
	if class, _ := b.knownClass(mirror); class != b.vm.Known.Class {
		return nil
	}
	return b.vm.ClassOfMirror(b.objectOf(mirror))
}

// classIDIn returns the id of the class that a mirror, which is not null, stands for.
func (b *Builder) classIDIn(mirror ssa.ID) ssa.ID {
	if class := b.classIn(mirror); class != nil {
		return b.classID(class)
	}
	if v := b.Value(b.Original(mirror)); v.Op == ssa.Load && v.Aux == int64(mirrorOffset) {
		if base := b.Arg(b.Original(mirror), 0); b.TypeOf(base) == ssa.Int { // a record's, not an object's
			return base
		}
	}
	return b.load(cf.Int, mirror, b.vm.Offsets.MirrorClass, 0)
}

const mirrorOffset = unsafe.Offsetof(vm.ClassRecord{}.Mirror)

func (b *Builder) mirrorOf(class ssa.ID) ssa.ID {
	return b.fresh(b.load(cf.Reference, class, mirrorOffset, ssa.Immutable), b.vm.Known.Class)
}

func (b *Builder) getClass(x ssa.ID) ssa.ID {
	if class, exact := b.knownClass(x); exact {
		return b.mirror(class)
	}
	return b.mirrorOf(b.classOf(x))
}

// classIntrinsic builds a method of Class, or returns None.
func (b *Builder) classIntrinsic(m *vm.Method, args []ssa.ID) ssa.ID {
	if m.IsStatic() {
		return ssa.None
	}
	switch class := b.classIn(args[0]); {
	case m.Name == "isInstance" && class == nil:
		return b.Boolean(b.dynamicTypeTest(args[1], ssa.Is, b.classIDIn(args[0])))
	case m.Name == "isInstance":
		return b.boolean(b.typeTest(args[1], ssa.Is, class))
	case m.Name == "cast" && class != nil && !class.IsPrimitive() && !b.hasThrown():
		b.guard(b.typeTest(args[1], ssa.Fits, class))
		return b.narrowed(args[1], class, false)
	case m.Name == "isAssignableFrom":
		return b.isAssignableFrom(m, args)
	case m.Name == "isHidden":
		flags := b.load(cf.Char, b.classIDIn(args[0]), unsafe.Offsetof(vm.ClassRecord{}.Flags), 0)
		return b.Boolean(ssa.If(flags, ssa.AnyBits, b.Int(int32(vm.HiddenClass))))
	case m.Name == "getSuperclass": // an interface's record names Object too, but the method does not
		s := shortcut{Builder: b}
		super := b.load(cf.Int, b.classIDIn(args[0]), unsafe.Offsetof(vm.ClassRecord{}.SuperID), 0)
		modifiers := b.load(cf.Char, args[0], m.Class.DeclaredField("modifiers").Offset, 0)
		s.yieldsIf(ssa.If(super, ssa.Eq, b.Int(0)), b.Null)
		s.yieldsIf(ssa.If(modifiers, ssa.AnyBits, b.Int(int32(cf.AccInterface))), b.Null)
		return b.declare(s.orCall(b.mirrorOf(super), m, args), "Ljava/lang/Class;", m.Class)
	}
	return ssa.None
}

func (b *Builder) isAssignableFrom(m *vm.Method, args []ssa.ID) ssa.ID {
	if super, sub := b.classIn(args[0]), b.classIn(args[1]); super != nil && sub != nil {
		return b.Int(vm.Bool(sub.IsSubtypeOf(super)).Int())
	}
	s := shortcut{Builder: b}
	s.yieldsIf(ssa.If(args[0], ssa.Eq, args[1]), func() ssa.ID { return b.Int(1) })
	s.needs(ssa.If(args[1], ssa.Ne, b.Null()))
	answer := b.ask(abi.IsSubtype, cf.Byte, b.classIDIn(args[1]), b.classIDIn(args[0]))
	s.needs(ssa.If(answer, ssa.Ne, b.Int(0)))
	return s.orCall(b.Boolean(ssa.If(answer, ssa.Eq, b.Int(vm.AnswerYes))), m, args)
}

// reflectiveIntrinsic builds a method of reflect.Array or of Reflection, or returns None.
func (b *Builder) reflectiveIntrinsic(m *vm.Method, args []ssa.ID) ssa.ID {
	switch m.Name {
	case "newArray":
		return b.reflectiveArray(m, args)
	case "getLength":
		s := shortcut{Builder: b}
		s.needs(ssa.If(args[0], ssa.Ne, b.Null()))
		s.needs(ssa.If(b.elementClassOf(args[0]), ssa.Ne, b.Int(0)))
		return s.orCall(b.load(cf.Int, args[0], heap.LengthOffset, ssa.Untyped), m, args)
	case "getCallerClass": // only the JDK has frames that merely pass on a call, and that the native method would skip
		if b.method.Hints()&vm.CallerSensitive != 0 && b.caller != nil && b.caller.method.Class.Flags&vm.Privileged == 0 {
			return b.mirror(b.caller.method.Class)
		}
	}
	return ssa.None
}

// reflectiveArray is Array.newArray, which is called only for a first use, an error or an unknown primitive type.
func (b *Builder) reflectiveArray(m *vm.Method, args []ssa.ID) ssa.ID {
	s := shortcut{Builder: b}
	s.needs(ssa.If(args[1], ssa.Ge, b.Int(0)))
	if element := b.classIn(args[0]); element != nil && element.ArrayID.Load() != 0 {
		class := b.vm.Class(vm.ClassID(element.ArrayID.Load()))
		return b.fresh(s.orCall(b.allocateArray(b.classID(class), class.ElementShift, args[1]), m, args), class)
	}
	s.needs(ssa.If(args[0], ssa.Ne, b.Null()))
	class := b.load(cf.Int, b.classIDIn(args[0]), unsafe.Offsetof(vm.ClassRecord{}.ArrayID), 0)
	s.needs(ssa.If(class, ssa.Ne, b.Int(0)))
	s.needs(ssa.If(b.load(cf.Byte, class, unsafe.Offsetof(heap.Shape{}.Kind), ssa.Immutable), ssa.Eq, b.Int(int32(heap.RefArray))))
	return b.fresh(s.orCall(b.allocateArray(class, b.vm.Known.Arrays[cf.Reference].ElementShift, args[1]), m, args), nil)
}
