package build

import (
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// intrinsic builds a method of the class library that is native, or whose bytecode is far from the best way to do its
// job. The result of a void method is None. An intrinsic that guards is not used where the guard has failed.
func (b *Builder) intrinsic(m *vm.Method, args []ssa.ID) (result ssa.ID, ok bool) {
	if !m.Class.Loader.IsBoot() {
		return ssa.None, false
	}
	if result, ok = b.routineIntrinsic(m, args); ok {
		return result, true
	}
	switch m.Class.Name {
	case "java/lang/Math", "java/lang/StrictMath":
		result = b.mathIntrinsic(m, args)
	case "java/lang/Short", "java/lang/Character", "java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double":
		if m.IsStatic() {
			result = b.bitsIntrinsic(m, args)
		}
	case "java/lang/Class":
		result = b.classIntrinsic(m, args)
	case "java/lang/reflect/Array", "jdk/internal/reflect/Reflection":
		result = b.reflectiveIntrinsic(m, args)
	case "jdk/internal/misc/Unsafe":
		return b.unsafeIntrinsic(m, args)
	default:
		return b.objectIntrinsic(m, args)
	}
	return result, result != ssa.None
}

func (b *Builder) objectIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	is := func(class, name string) bool { return m.Name == name && m.Class.Name == class }
	switch {
	case is("java/lang/Object", "<init>"):
		return ssa.None, true
	case is("java/lang/Object", "getClass"):
		return b.getClass(args[0]), true
	case is("java/lang/Object", "hashCode"), is("java/lang/System", "identityHashCode"):
		return b.call(m, b.methodID(m), b.Stubs.IdentityHash, args), true
	case is("java/lang/System", "arraycopy"):
		return b.call(m, b.methodID(m), b.Stubs.ArrayCopy, args), true
	case is("java/lang/Object", "clone"):
		return b.clone(m, args[0]), true
	case is("java/lang/Object", "notify"), is("java/lang/Object", "notifyAll"): // nothing waits on a thin lock
		s := shortcut{Builder: b}
		s.holdsThinly(args[0])
		s.orCall(ssa.None, m, args)
		return ssa.None, true
	case is("java/lang/Thread", "scopedValueCache"):
		return b.declare(b.threadField(cf.Reference, unsafe.Offsetof(vm.Context{}.ScopedValueCache)), "[Ljava/lang/Object;", m.Class), true
	case is("java/lang/Thread", "ensureMaterializedForStackWalk"):
		return ssa.None, true
	case is("java/lang/Thread", "currentThread"), is("java/lang/Thread", "currentCarrierThread"):
		thread := b.threadField(cf.Reference, unsafe.Offsetof(vm.Context{}.Object))
		*b.fact(thread) = fact{class: m.Class, nonNull: true}
		return thread, true
	case is("sun/nio/ch/NativeThread", "current0"): // every call of a channel asks for posix.Waiter
		return b.Convert(ssa.Long, b.With(ssa.ShrUnsigned, b.threadField(cf.Int, unsafe.Offsetof(vm.Context{}.LockID)), heap.OwnerShift)), true
	case is("java/lang/ref/Reference", "reachabilityFence"):
		b.Emit(ssa.Value{Op: ssa.KeepAlive}, args[0])
		return ssa.None, true
	case is("java/lang/ref/Reference", "get0"), is("java/lang/ref/Reference", "refersTo0"), is("java/lang/ref/PhantomReference", "refersTo0"):
		referent := b.load(cf.Reference, args[0], m.Class.LookupField("referent", "Ljava/lang/Object;").Offset, ssa.Untyped)
		if m.Name == "get0" {
			return referent, true
		}
		return b.Boolean(ssa.If(referent, ssa.Eq, args[1])), true
	case is("java/lang/invoke/MethodHandleImpl", "profileBoolean"): // its counters are for HotSpot's compiler
		return args[0], true
	case is("java/lang/invoke/MethodHandleImpl", "isCompileConstant"):
		return b.Int(vm.Bool(b.IsConstant(args[0])).Int()), true
	case is("jdk/internal/util/Preconditions", "checkIndex") && !b.hasThrown():
		b.guard(ssa.If(args[1], ssa.Ge, b.Constant(b.TypeOf(args[1]), 0)))
		b.guard(ssa.If(args[0], ssa.Below, args[1]))
		return args[0], true
	case is("java/lang/StringUTF16", "getChar"): // its callers check the index
		v, index := b.element(ssa.Load, cf.Char, args[1])
		v.Flags = ssa.Untyped
		return b.Emit(v, args[0], index), true
	case is("java/lang/StringUTF16", "putChar"):
		v, index := b.element(ssa.Store, cf.Char, args[1])
		v.Flags = ssa.Untyped | ssa.OutsideFields
		b.Emit(v, args[0], index, args[2])
		return ssa.None, true
	}
	return ssa.None, false
}

func (b *Builder) threadField(kind cf.Kind, offset uintptr) ssa.ID {
	return b.Emit(ssa.Value{Op: ssa.ThreadField, Type: ssa.TypeFor(kind), Kind: kind, Aux: int64(offset)})
}
