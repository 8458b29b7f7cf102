package interp

import (
	"math"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// step runs one instruction that dispatch left undone.
func (x *activation) step(in instruction) error {
	t := x.t
	switch o := in.op(); {
	case o == opLink:
		return x.link(in)
	case o == opReturn:
		return x.leave(*x.slot(in.a()))
	case o == opReturnBool:
		return x.leave(*x.slot(in.a()) & 1)
	case o == opLoop:
		return x.loop(in)
	case o >= opCallStatic && o <= opCallMember:
		return x.selectAndCall(in)
	case o >= opIDiv && o <= opD2F:
		return x.arithmetic(in)
	case o >= opNew && o <= opNewArray || o == opNewSlowly || o == opNewMulti:
		obj, err := x.allocate(in)
		return x.yield(in, vm.Object(obj), err)
	case o == opCheckCast || o == opInstanceOf:
		return x.testType(in)
	case o == opLockMethod:
		return x.lockMethod()
	case o == opTrace:
		return x.trace()
	case o == opCheckLocks:
		return x.next(x.checkLocks())
	case o == opGetStaticAny || o == opPutStaticAny:
		return x.accessVolatile(in, 0, uintptr(in.word()), classfile.Kind(in.tag()))
	}
	obj := x.slot(in.b()).Ref()
	if obj == 0 {
		return vm.NullPointer()
	}
	switch in.op() {
	case opGetAny, opPutAny:
		return x.accessVolatile(in, obj, uintptr(in.c()&(1<<anyKindShift-1)), classfile.Kind(in>>(40+anyKindShift)))
	case opThrow:
		return t.Throw(obj)
	case opLock:
		return x.next(t.Lock(obj))
	case opUnlock:
		return x.next(t.Unlock(obj))
	case opLockListed:
		return x.lockAndList(in)
	case opUnlockListed:
		return x.next(x.unlockListed(obj))
	}
	return x.accessArray(in, obj)
}

// accessArray is left an index out of bounds, or a store whose type check needs a search.
func (x *activation) accessArray(in instruction, array heap.Ref) error {
	t := x.t
	index, length := x.slot(in.c()).Int(), int32(t.Length(array))
	if uint32(index) >= uint32(length) {
		return vm.IndexOutOfBounds(index, length)
	}
	value := x.slot(in.a()).Ref()
	if !t.ClassOf(array).Element.IsInstance(value) {
		return vm.BadArrayStore(t.ClassOf(value))
	}
	t.StoreElement(array, int(index), value)
	return x.next(nil)
}

// accessVolatile gets or puts a field of any kind, between fences (JLS 17.4).
func (x *activation) accessVolatile(in instruction, obj heap.Ref, offset uintptr, kind classfile.Kind) error {
	platform.FullFence()
	if o := in.op(); o == opGetAny || o == opGetStaticAny {
		*x.slot(in.a()) = x.t.VM.LoadValue(obj, offset, kind)
	} else {
		x.t.VM.StoreValue(obj, offset, kind, *x.slot(in.a()))
	}
	platform.FullFence()
	return x.next(nil)
}

func (x *activation) arithmetic(in instruction) error {
	left := *x.slot(in.b())
	var result vm.Value
	switch in.op() {
	case opFRem:
		result = vm.Float(float32(math.Mod(float64(left.Float()), float64(x.slot(in.c()).Float()))))
	case opDRem:
		result = vm.Double(math.Mod(left.Double(), x.slot(in.c()).Double()))
	case opF2I:
		result = saturate(float64(left.Float()), math.MaxInt32)
	case opF2L:
		result = saturate(float64(left.Float()), math.MaxInt64)
	case opD2I:
		result = saturate(left.Double(), math.MaxInt32)
	case opD2L:
		result = saturate(left.Double(), math.MaxInt64)
	default:
		return vm.DivideByZero()
	}
	return x.yield(in, result, nil)
}

// saturate rounds towards zero, into the range of an integer type (JLS 5.1.3).
func saturate(x float64, largest int64) vm.Value {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= float64(largest):
		return vm.Long(largest)
	case x <= float64(^largest):
		return vm.Long(^largest)
	}
	return vm.Long(int64(x))
}

func (x *activation) allocate(in instruction) (heap.Ref, error) {
	t := x.t
	switch in.op() {
	case opNewArray:
		return t.NewArray(t.VM.Class(vm.ClassID(in.class())), int(x.slot(in.b()).Int()))
	case opNewMulti:
		lengths := make([]int32, in.tag())
		for i := range lengths {
			lengths[i] = x.slot(in.a() + i).Int()
		}
		return t.NewMultiArray(t.VM.Class(vm.ClassID(in.word())), lengths)
	}
	return t.New(t.VM.Class(vm.ClassID(in.word())))
}

func (x *activation) testType(in instruction) error {
	obj, class := x.slot(in.b()).Ref(), x.t.VM.Class(vm.ClassID(in.class()))
	switch is := class.IsInstance(obj); {
	case in.op() == opInstanceOf:
		return x.yield(in, vm.Bool(is), nil)
	case !is && obj != 0:
		return vm.BadCast(x.t.ClassOf(obj), class)
	}
	return x.next(nil)
}

// selectAndCall runs a call for which dispatch found no method.
func (x *activation) selectAndCall(in instruction) error {
	t := x.t
	if in.op() == opCallSite {
		adapter, _ := heap.At[vm.Resolution](t.Space, heap.Addr(in.word())).Load()
		return x.call(t.VM.Method(vm.MethodID(adapter)), in)
	}
	receiver := x.slot(in.a()).Ref()
	if receiver == 0 && in.op() != opCallStatic && in.op() != opCallMember {
		return vm.NullPointer()
	}
	if in.op() == opCallVirtual {
		return x.call(t.VM.Method(*heap.At[vm.MethodID](t.Space, heap.Addr(t.Space.ClassOf(receiver))+heap.Addr(in.word()))), in)
	}
	var m *vm.Method
	if in.op() == opCallChecked {
		site := heap.At[checkedCall](t.Space, heap.Addr(in.word()))
		if named := t.VM.Class(site.named); !named.IsInstance(receiver) {
			return vm.NotImplementing(t.ClassOf(receiver), named)
		}
		m = t.VM.Method(site.method)
	} else if m = t.VM.Method(vm.MethodID(in.word())); in.op() != opCallInterface {
		return x.call(m, in)
	}
	m, err := t.Select(m, receiver)
	if err != nil {
		return err
	}
	return x.call(m, in)
}

// call makes the call in, to the method m that it has selected.
func (x *activation) call(m *vm.Method, in instruction) (err error) {
	t := x.t
	for m.Linker != vm.NoLinker {
		if m, err = t.LinkerTarget(m, x.arguments(m, in)); err != nil {
			return err
		}
	}
	if m.HasBytecode() && !m.IsCompiled() {
		if err := x.prepare(m); err != nil {
			return err
		}
		if m.CallBudget <= 0 {
			t.ReportCalls(m)
			if err := t.CheckStop(); err != nil {
				return err
			}
		}
		if !m.IsCompiled() {
			m.CallBudget--
			return x.enter(m, x.arguments(m, in), 0)
		}
	}
	x.frame().Flags |= vm.Calling
	result, err := t.Invoke(m, x.arguments(m, in))
	x.frame().Flags &^= vm.Calling
	return x.yield(in, result, err)
}

// arguments returns the slots that the call in passes to m. No map covers an appendix, so
// this puts it in place.
func (x *activation) arguments(m *vm.Method, in instruction) []vm.Value {
	args := x.frame().Slots(in.a() + int(m.ArgCount))[in.a():]
	if in.op() == opCallSite {
		if _, appendix := heap.At[vm.Resolution](x.t.Space, heap.Addr(in.word())).Load(); appendix != 0 {
			args[len(args)-1] = vm.Object(x.t.Get(heap.Cell(appendix)))
		}
	}
	return args
}
