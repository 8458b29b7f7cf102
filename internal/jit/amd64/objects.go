package amd64

import (
	"math/bits"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// address returns the memory that an access touches, perhaps by way of the scratch register.
func (e *Emitter) address(id ssa.ID) operand {
	v, base, index := e.f.Value(id), e.arg(id, 0), regalloc.NoReg
	baseType, disp := e.f.TypeOf(e.f.Arg(id, 0)), int32(v.Aux)
	if l := e.arg(id, 1); l.Kind == regalloc.Register {
		index = l.Reg()
	}
	var scale uint8
	if baseType == ssa.Ref {
		scale = heap.RefShift
	}
	if base.Kind != regalloc.Register {
		n, _ := e.smallConstant(base)
		return indexed(space, index, v.Shift, n<<scale+disp)
	}
	switch {
	case baseType == ssa.Long:
		return indexed(base.Reg(), index, v.Shift, disp)
	case index == regalloc.NoReg && v.Flags&ssa.RawIfNull == 0:
		return indexed(space, base.Reg(), scale, disp)
	}
	e.lea(bits64, scratch, indexed(space, base.Reg(), scale, 0))
	if v.Flags&ssa.RawIfNull != 0 {
		e.test(bits32, base.Reg())
		e.encode(bits64, opCmov|opcode(equal), scratch, in(base.Reg()))
	}
	return indexed(scratch, index, v.Shift, disp)
}

func (e *Emitter) access(id ssa.ID) {
	v := e.f.Value(id)
	m, s := e.address(id), size(bits.TrailingZeros(uint(v.Kind.Size())))
	if v.Op == ssa.Load {
		e.loadKind(v.Kind, e.result(id), m)
		return
	}
	data := e.arg(id, int(v.Args.Len)-1)
	n, isConstant := e.smallConstant(data)
	switch v.Op {
	case ssa.Store:
		switch {
		case isConstant:
			e.storeImmediate(s, m, n)
		case isFloating(data):
			e.vex(bits32, scalar(ssa.TypeFor(v.Kind), vStore), data.Reg(), unused, m)
		default:
			e.store(s, m, data.Reg())
		}
		if v.Flags&ssa.Volatile != 0 {
			e.fence()
		}
	case ssa.CompareAndSwap:
		e.move(v.Type, regalloc.In(rax), e.arg(id, 2))
		e.locked(s, opCmpxchg, data.Reg(), m)
	case ssa.FetchAdd:
		e.move(v.Type, regalloc.In(e.result(id)), data)
		e.locked(s, opXadd, e.result(id), m)
	default:
		e.move(v.Type, regalloc.In(e.result(id)), data)
		e.encode(s, opXchg, e.result(id), m)
	}
	// Null and pinned objects are never young.
	if v.Kind == classfile.Reference && !isConstant && v.Flags&ssa.Fresh == 0 {
		e.dirtyCard(m)
	}
}

// dirtyCard is the write barrier for a slot that address returned.
func (e *Emitter) dirtyCard(slot operand) {
	switch {
	case slot.base == space && slot.index == regalloc.NoReg:
		e.markCard(at(space, heap.CardTableStart+slot.disp>>heap.CardShift))
		return
	case slot.base == space:
		slot.base = regalloc.NoReg
		e.lea(bits64, scratch, slot)
	default:
		e.lea(bits64, scratch, slot)
		e.apply(sub, bits64, scratch, in(space))
	}
	e.shiftBy(shr, bits64, scratch, heap.CardShift)
	e.markCard(record(scratch, heap.CardTableStart))
}

// markCard leaves a dirty card alone. A cache line of cards covers 32 KB, so threads would otherwise fight over it
// whenever they wrote to objects of their own that lie near each other.
func (a *assembler) markCard(card operand) {
	a.testImmediate(bits8, card, heap.DirtyCard)
	isDirty := a.skipIf(notEqual)
	a.storeImmediate(bits8, card, heap.DirtyCard)
	a.land(isDirty)
}

// allocate takes an object from the thread's buffer, which is already zero.
func (e *Emitter) allocate(id ssa.ID) {
	v, dst, done := e.f.Value(id), e.result(id), e.newLabel()
	slow := e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) {
		if result := regalloc.In(e.result(id)); e.f.Value(id).Op == ssa.New {
			e.callGo(code.New, id, result, e.arg(id, 0))
		} else {
			e.callGo(code.NewArray, id, result, e.arg(id, 0), e.arg(id, 1))
		}
	})
	const roundUp = heap.ObjectAlign - 1
	bytes, isFixed := v.Aux, v.Op == ssa.New
	if v.Op == ssa.NewArray {
		var length int32
		length, isFixed = e.smallConstant(e.arg(id, 1))
		bytes = heap.ElementsOffset + int64(length)<<v.Shift + roundUp
	}
	e.load(bits32, dst, at(context, bufferTop))
	if isFixed && bytes < 1<<20 { // too small to wrap round
		e.lea(bits32, scratch, at(dst, int32(bytes>>heap.RefShift)))
	} else {
		e.move(ssa.Int, regalloc.In(scratch), e.arg(id, 1))
		e.lea(bits64, scratch, indexed(regalloc.NoReg, scratch, v.Shift, heap.ElementsOffset+roundUp))
		e.shiftBy(shr, bits64, scratch, heap.RefShift)
		e.apply(add, bits32, scratch, in(dst))
		e.jumpIf(below, slow)
	}
	e.apply(cmp, bits32, scratch, at(context, bufferEnd))
	e.jumpIf(above, slow)
	e.store(bits32, at(context, bufferTop), scratch)
	e.storeInt(field(dst, heap.ClassOffset), e.arg(id, 0))
	if v.Op == ssa.NewArray {
		e.storeInt(field(dst, heap.LengthOffset), e.arg(id, 1))
	}
	e.bind(done)
}

func (e *Emitter) storeInt(dst operand, src regalloc.Loc) {
	if n, ok := e.smallConstant(src); ok {
		e.storeImmediate(bits32, dst, n)
	} else {
		e.store(bits32, dst, src.Reg())
	}
}

func (e *Emitter) compareInt(x operand, y regalloc.Loc) {
	if n, ok := e.smallConstant(y); ok {
		e.applyImmediate(cmp, bits32, x, n)
	} else {
		e.apply(cmp, bits32, y.Reg(), x)
	}
}

// testType sets "equal" if the object is an instance of the class, or is null and the test lets that pass.
func (e *Emitter) testType(id ssa.ID) {
	v, object, wanted, done := e.f.Value(id), e.arg(id, 0).Reg(), e.arg(id, 1), e.newLabel()
	ifNull := skip(0)
	switch {
	case v.Flags&ssa.NonNull != 0:
	case v.Cond >= ssa.Fits:
		e.test(bits32, object)
		ifNull = e.skipIf(equal)
	default:
		e.applyImmediate(cmp, bits32, in(object), 1)
		ifNull = e.skipIf(below)
	}
	switch class := e.alloc.Step(id).Temps[0]; {
	case v.Aux == ssa.TestExactly:
		e.compareInt(field(object, heap.ClassOffset), wanted)
	case v.Aux != ssa.TestByAnswer:
		e.load(bits32, scratch, field(object, heap.ClassOffset))
		e.compareInt(record(scratch, int32(v.Aux)), wanted)
	case wanted.Kind == regalloc.Constant:
		e.load(bits32, class, field(object, heap.ClassOffset))
		e.askSubtype(id)
	default:
		e.load(bits32, class, field(object, heap.ClassOffset))
		e.encode(bits32, opMovzxB, scratch, record(wanted.Reg(), classDisplayIndex))
		e.applyImmediate(cmp, bits32, in(scratch), vm.DisplaySize)
		e.jumpIf(aboveEq, e.addSlowPath(id, done, (*Emitter).askSubtype))
		e.lea(bits32, scratch, indexed(class, scratch, 2, 0))
		e.compareInt(record(scratch, classDisplay), wanted)
	}
	e.bind(done)
	if ifNull != 0 {
		e.land(ifNull)
	}
}

func (e *Emitter) askSubtype(id ssa.ID) {
	e.ask(id)
	e.applyImmediate(cmp, bits32, in(scratch), vm.AnswerYes)
}

func (e *Emitter) dispatch(id ssa.ID) {
	e.ask(id)
	e.load(bits32, e.result(id), in(scratch))
}

// askedClass returns the register of the class that a dispatch or type test asks about its second argument.
func (e *Emitter) askedClass(id ssa.ID) reg {
	if e.f.Value(id).Op == ssa.Dispatch {
		return e.arg(id, 0).Reg()
	}
	return e.alloc.Step(id).Temps[0]
}

// ask puts a class's answer in the scratch register. Only the first place that it could be is tried in line.
func (e *Emitter) ask(id ssa.ID) {
	class, key, done := e.askedClass(id), e.arg(id, 1), e.newLabel()
	if n, ok := e.smallConstant(key); ok {
		e.loadImmediate(bits32, scratch, int64(vm.AnswerHash(uint32(n))))
	} else {
		e.hashKey(scratch, in(key.Reg()))
	}
	// Tables only grow, so a mask that is read before the address never leads outside.
	e.apply(and, bits32, scratch, record(class, classAnswers+4))
	e.apply(add, bits32, scratch, record(class, classAnswers))
	e.compareInt(record(scratch, 0), key)
	e.jumpIf(notEqual, e.addSlowPath(id, done, (*Emitter).askSlowly))
	e.load(bits32, scratch, record(scratch, 4))
	e.bind(done)
}

// hashKey computes vm.AnswerHash.
func (a *assembler) hashKey(dst reg, key operand) {
	multiplier := uint32(vm.AnswerMultiplier)
	a.multiplyBy(bits32, dst, key, int32(multiplier))
	a.shiftBy(shr, bits32, dst, vm.AnswerShift)
}

func (e *Emitter) askSlowly(id ssa.ID) {
	class, key, kind := e.askedClass(id), e.arg(id, 1), code.AskSubtype
	if e.f.Value(id).Op == ssa.Dispatch {
		kind = code.AskMethod
	}
	e.move(ssa.Int, regalloc.In(scratch), key)
	e.push(class)
	e.callStub(e.Stubs.Probe)
	found := e.skipIf(notEqual)
	e.callGo(kind, id, regalloc.In(scratch), regalloc.In(class), key)
	e.land(found)
}

func (e *Emitter) lock(id ssa.ID) {
	word, done := field(e.arg(id, 0).Reg(), heap.LockOffset), e.newLabel()
	e.load(bits32, rax, word)
	e.applyImmediate(and, bits32, in(rax), mask(heap.AgeMask))
	e.load(bits32, scratch, at(context, lockID))
	e.apply(or, bits32, scratch, in(rax))
	e.locked(bits32, opCmpxchg, scratch, word)
	e.jumpIf(notEqual, e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) { e.lockSlowly(id, e.Stubs.Lock, code.Lock) }))
	e.bind(done)
}

func (e *Emitter) unlock(id ssa.ID) {
	word, done := field(e.arg(id, 0).Reg(), heap.LockOffset), e.newLabel()
	e.load(bits32, scratch, word)
	e.apply(xor, bits32, scratch, at(context, lockID))
	e.testImmediate(bits32, in(scratch), mask(^heap.AgeMask))
	e.jumpIf(notEqual, e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) { e.lockSlowly(id, e.Stubs.Unlock, code.Unlock) }))
	e.store(bits32, word, scratch) // only the age is left
	e.bind(done)
}

func (e *Emitter) lockSlowly(id ssa.ID, stub heap.Addr, kind code.SiteKind) {
	e.load(bits32, scratch, in(e.arg(id, 0).Reg()))
	e.callStub(stub)
	succeeded := e.skipIf(equal)
	e.callGo(kind, id, e.arg(id, 0))
	e.land(succeeded)
}
