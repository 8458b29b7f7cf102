package emit

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// NeedsCard reports whether a write must dirty the card of its slot. Null and pinned objects are never young.
func (e *Emitter) NeedsCard(write ssa.ID) bool {
	v := e.Func.Value(write)
	return v.Kind == classfile.Reference && v.Flags&ssa.Fresh == 0 && e.Func.Value(e.Func.Arg(write, int(v.Args.Len)-1)).Op != ssa.Const
}

// allocate takes an object from the thread's buffer, which is already zero. Its header needs no barrier: another thread
// can reach it only through a store of a reference, and those release.
func (e *Emitter) allocate(id ssa.ID) {
	v, dst, done := e.Func.Value(id), e.Result(id), e.NewLabel()
	slow := e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) {
		if result := regalloc.In(e.Result(id)); e.Func.Value(id).Op == ssa.New {
			e.callGo(code.New, id, result, e.Arg(id, 0))
		} else {
			e.callGo(code.NewArray, id, result, e.Arg(id, 0), e.Arg(id, 1))
		}
	})
	const roundUp = heap.ObjectAlign - 1
	bytes, isFixed := v.Aux, v.Op == ssa.New
	if v.Op == ssa.NewArray {
		var length int32
		length, isFixed = e.SmallConstant(e.Arg(id, 1))
		bytes = heap.ElementsOffset + int64(length)<<v.Shift + roundUp
	}
	e.Load(Bits32, dst, e.thread(bufferTop))
	if isFixed && bytes < 1<<20 { // too small to wrap round
		e.LoadAddress(Bits32, e.Scratch, At(dst, int32(bytes>>heap.RefShift)))
	} else {
		e.Move(ssa.Int, regalloc.In(e.Scratch), e.Arg(id, 1))
		e.LoadAddress(Bits64, e.Scratch, Indexed(regalloc.NoReg, e.Scratch, v.Shift, heap.ElementsOffset+roundUp))
		e.ShiftBy(Shr, Bits64, e.Scratch, heap.RefShift)
		e.Apply(Add, Bits32, e.Scratch, In(dst))
		e.JumpIfCarry(slow)
	}
	e.Apply(Cmp, Bits32, e.Scratch, e.thread(bufferEnd))
	e.JumpIf(Above, slow)
	e.Store(Bits32, e.thread(bufferTop), e.Scratch)
	e.storeInt(e.Field(dst, heap.ClassOffset), e.Arg(id, 0))
	if v.Op == ssa.NewArray {
		e.storeInt(e.Field(dst, heap.LengthOffset), e.Arg(id, 1))
	}
	e.Bind(done)
}

func (e *Emitter) storeInt(dst Operand, src regalloc.Loc) {
	if n, ok := e.SmallConstant(src); ok {
		e.StoreImmediate(Bits32, dst, n)
	} else {
		e.Store(Bits32, dst, src.Reg())
	}
}

// CompareInt compares 32 bits with a register or a constant, for equality.
func (e *Emitter) CompareInt(x Operand, y regalloc.Loc) {
	if n, ok := e.SmallConstant(y); ok {
		e.ApplyImmediate(Cmp, Bits32, x, n)
	} else {
		e.Apply(Cmp, Bits32, y.Reg(), x)
	}
}

// TestType sets the flags for the type test of a branch, guard or select, and returns the condition that says it holds.
func (e *Emitter) TestType(id ssa.ID) Condition {
	v, object, wanted, done := e.Func.Value(id), e.Arg(id, 0).Reg(), e.Arg(id, 1), e.NewLabel()
	ifNull := Skip(0)
	switch {
	case v.Flags&ssa.NonNull != 0:
	case v.Cond >= ssa.Fits:
		e.Test(Bits32, object)
		ifNull = e.SkipIf(Equal)
	default:
		e.ApplyImmediate(Cmp, Bits32, In(object), 1)
		ifNull = e.SkipIf(Below)
	}
	switch class := e.alloc.Step(id).Temps[0]; {
	case v.Aux == ssa.TestExactly:
		e.CompareInt(e.Field(object, heap.ClassOffset), wanted)
	case v.Aux != ssa.TestByAnswer:
		e.Load(Bits32, e.Scratch, e.Field(object, heap.ClassOffset))
		e.CompareInt(e.Record(e.Scratch, int32(v.Aux)), wanted)
	case wanted.Kind == regalloc.Constant:
		e.Load(Bits32, class, e.Field(object, heap.ClassOffset))
		e.askSubtype(id)
	default:
		e.Load(Bits32, class, e.Field(object, heap.ClassOffset))
		e.Load(Bits8, e.Scratch, e.Record(wanted.Reg(), classDisplayIndex))
		e.ApplyImmediate(Cmp, Bits32, In(e.Scratch), vm.DisplaySize)
		e.JumpIf(AboveEq, e.addSlowPath(id, done, (*Emitter).askSubtype))
		e.LoadAddress(Bits32, e.Scratch, Indexed(class, e.Scratch, 2, 0))
		e.CompareInt(e.Record(e.Scratch, classDisplay), wanted)
	}
	e.Bind(done)
	if ifNull != 0 {
		e.Land(ifNull)
	}
	return Equal.Is(v.Cond == ssa.Is || v.Cond == ssa.Fits)
}

func (e *Emitter) askSubtype(id ssa.ID) {
	e.ask(id)
	e.ApplyImmediate(Cmp, Bits32, In(e.Scratch), vm.AnswerYes)
}

func (e *Emitter) dispatch(id ssa.ID) {
	e.ask(id)
	e.Load(Bits32, e.Result(id), In(e.Scratch))
}

// askedClass returns the register of the class that a dispatch or type test asks about its second argument.
func (e *Emitter) askedClass(id ssa.ID) Reg {
	if e.Func.Value(id).Op == ssa.Dispatch {
		return e.Arg(id, 0).Reg()
	}
	return e.alloc.Step(id).Temps[0]
}

// ask puts a class's answer in the scratch register. Only the first place that it could be is tried in line.
func (e *Emitter) ask(id ssa.ID) {
	class, key, done := e.askedClass(id), e.Arg(id, 1), e.NewLabel()
	if n, ok := e.SmallConstant(key); ok {
		e.LoadImmediate(Bits32, e.Scratch, int64(vm.AnswerHash(uint32(n))))
	} else {
		e.hashKey(e.Scratch, In(key.Reg()))
	}
	e.generator.FirstAnswer(class, key, e.addSlowPath(id, done, (*Emitter).askSlowly))
	e.Bind(done)
}

// hashKey computes vm.AnswerHash.
func (w *Writer) hashKey(dst Reg, key Operand) {
	multiplier := uint32(vm.AnswerMultiplier)
	w.MultiplyBy(Bits32, dst, key, int32(multiplier))
	w.ShiftBy(Shr, Bits32, dst, vm.AnswerShift)
}

func (e *Emitter) askSlowly(id ssa.ID) {
	class, key, kind := e.askedClass(id), e.Arg(id, 1), code.AskSubtype
	if e.Func.Value(id).Op == ssa.Dispatch {
		kind = code.AskMethod
	}
	e.Move(ssa.Int, regalloc.In(e.Scratch), key)
	e.Push(class)
	e.CallStub(e.Stubs.Probe)
	found := e.SkipIf(NotEqual)
	e.callGo(kind, id, regalloc.In(e.Scratch), regalloc.In(class), key)
	e.Land(found)
}
