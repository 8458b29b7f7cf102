package amd64

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// stubWriter writes the code that lies at heap.CodeStart.
type stubWriter struct {
	assembler
	machine *regalloc.Machine
	bridge  label
}

// Stubs returns the code to put at heap.CodeStart, and the addresses of its parts.
func Stubs() ([]byte, *abi.Stubs) {
	w := &stubWriter{machine: Machine()}
	w.reset()
	w.bridge = w.here()
	arguments := regalloc.SetOf(w.machine.General.Arguments...) | regalloc.SetOf(w.machine.Floating.Arguments...) | regalloc.SetOf(rax)
	everything := w.machine.General.Allocatable | w.machine.Floating.Allocatable | regalloc.SetOf(scratch)
	stubs := &abi.Stubs{
		Bridge:           w.stub(func() { w.callGo(abi.Bridge, arguments) }),
		Slow:             w.stub(func() { w.callGo(abi.Slow, everything) }),
		Prologue:         w.stub(func() { w.callGo(abi.Prologue, arguments) }),
		Invalidated:      w.stub(func() { w.callGo(abi.Invalidated, everything) }),
		Crashed:          w.stub(func() { w.callGo(abi.Crashed, 0) }),
		Enter:            w.stub(w.enter),
		ResumeWithResult: w.stub(func() { w.resume(regalloc.SetOf(rax, xmm0)); w.ret() }),
		Resume:           w.stub(func() { w.resume(everything); w.ret() }),
		Retry:            w.stub(func() { w.resume(arguments); w.loadEntry(); w.jumpTo(in(scratch)) }),
		CountClass:       w.stub(w.countClass),
		Probe:            w.stub(w.probe),
		Lock:             w.stub(w.lock),
		Unlock:           w.stub(w.unlock),
		ArrayCopy:        w.stub(w.arrayCopy),
		IdentityHash:     w.stub(w.identityHash),
	}
	w.finish()
	return w.code, stubs
}

func (w *stubWriter) stub(write func()) heap.Addr {
	w.align(32)
	start := heap.CodeStart + heap.Addr(w.offset())
	write()
	return start
}

// leaveGo switches to the Java stack. A negative guard is a pending request, which must stay.
func (w *stubWriter) leaveGo() {
	var g abi.Gate
	w.store(bits64, gate(unsafe.Offsetof(g.GoStack)), rsp)
	w.store(bits64, gate(unsafe.Offsetof(g.GoFrame)), rbp)
	w.load(bits64, space, gate(unsafe.Offsetof(g.Base)))
	w.load(bits64, rsp, gate(unsafe.Offsetof(g.Stack)))
	w.load(bits64, scratch, stackGuard())
	w.test(bits64, scratch)
	pending := w.skipIf(negative)
	w.store(bits64, gate(unsafe.Offsetof(g.GoGuard)), scratch)
	w.load(bits64, scratch, at(context, stackLimit))
	w.store(bits64, stackGuard(), scratch)
	w.land(pending)
}

// returnToGo undoes leaveGo.
func (w *stubWriter) returnToGo() {
	var g abi.Gate
	w.applyImmediate(cmp, bits64, stackGuard(), 0)
	pending := w.skipIf(less)
	w.load(bits64, scratch, gate(unsafe.Offsetof(g.GoGuard)))
	w.store(bits64, stackGuard(), scratch)
	w.land(pending)
	w.load(bits64, rbp, gate(unsafe.Offsetof(g.GoFrame)))
	w.load(bits64, rsp, gate(unsafe.Offsetof(g.GoStack)))
}

func (w *stubWriter) enter() {
	var g abi.Gate
	w.store(bits64, gate(unsafe.Offsetof(g.Callback)), rbx)
	w.leaveGo()
	for i, r := range w.machine.General.Arguments {
		w.vex(bits64, vFromBits, w.machine.Floating.Arguments[i], unused, at(rsp, 0))
		w.pop(r)
	}
	w.load(bits32, rax, gate(unsafe.Offsetof(g.Callee)))
	w.callTo(gate(unsafe.Offsetof(g.Target)))
	w.store(bits64, gate(unsafe.Offsetof(g.Result)), rax)
	w.vex(bits64, vToBits, xmm0, unused, gate(unsafe.Offsetof(g.FloatResult)))
	w.returnToGo()
	w.ret()
}

func saved(r reg) operand { return at(rsp, int32(unsafe.Offsetof(abi.Run{}.Registers))+8*int32(r)) }

func extent() operand { return at(rsp, int32(unsafe.Offsetof(abi.Run{}.Extent))) }

// callGo pushes a Run and calls Go.
func (w *stubWriter) callGo(errand abi.Errand, regs regalloc.RegSet) {
	w.applyImmediate(sub, bits64, in(rsp), int32(abi.RunSize))
	for r := range regs.All() {
		if r < xmm0 {
			w.store(bits64, saved(r), r)
		} else {
			w.vex(bits32, prefixF2|vStore, r, unused, saved(r))
		}
	}
	w.storeImmediate(bits32, at(rsp, int32(unsafe.Offsetof(abi.Run{}.Errand))), int32(errand))
	w.storeImmediate(bits32, extent(), int32(abi.RunSize))
	w.store(bits64, gate(unsafe.Offsetof(abi.Gate{}.Stack)), rsp)
	w.returnToGo()
	w.jumpTo(gate(unsafe.Offsetof(abi.Gate{}.Callback)))
}

// resume restores registers from a Run, and pops it with any frames that Go has dropped.
func (w *stubWriter) resume(regs regalloc.RegSet) {
	w.leaveGo()
	for r := range regs.All() {
		if r < xmm0 {
			w.load(bits64, r, saved(r))
		} else {
			w.vex(bits32, prefixF2|vLoad, r, unused, saved(r))
		}
	}
	w.load(bits32, space, extent()) // no other register is free
	w.apply(add, bits64, rsp, in(space))
	w.load(bits64, space, gate(unsafe.Offsetof(abi.Gate{}.Base)))
}

// probe is vm.AnswerTable.Find for the key in the scratch register and the class on the stack, which it pops. It
// leaves the answer in the scratch register, and "equal" if there is none.
func (a *assembler) probe() {
	const position, table, entry = rax, rcx, rdx
	a.push(position)
	a.push(table)
	a.push(entry)
	a.load(bits32, table, at(rsp, 4*8))
	a.load(bits64, table, record(table, classAnswers))
	a.hashKey(position, in(scratch))
	next := a.here()
	a.vex(bits64, vRorx, entry, unused, in(table))
	a.bytes(32)
	a.apply(and, bits32, entry, in(position))
	a.apply(add, bits32, entry, in(table))
	a.load(bits64, entry, record(entry, 0))
	a.applyImmediate(add, bits32, in(position), 8)
	a.apply(cmp, bits32, entry, in(scratch))
	found := a.skipIf(equal)
	a.test(bits64, entry)
	a.jumpIf(notEqual, next)
	a.land(found)
	a.shiftBy(shr, bits64, entry, 32)
	a.load(bits32, scratch, in(entry))
	a.pop(entry)
	a.pop(table)
	a.pop(position)
	a.bytes(0xC2, 8, 0) // RET 8
}

// The locking stubs take the object in the scratch register, change no other, and leave "equal" if they succeed.

// ifNotThinlyOwned loads the lock word into RAX, and skips ahead unless this thread holds it thin.
func (w *stubWriter) ifNotThinlyOwned() skip {
	w.load(bits32, rax, field(scratch, heap.LockOffset))
	w.load(bits32, rcx, at(context, lockID))
	w.apply(xor, bits32, rcx, in(rax))
	w.testImmediate(bits32, in(rcx), mask(^(heap.AgeMask | heap.DepthMask)))
	return w.skipIf(notEqual)
}

// findMonitor turns the lock word in RAX into its monitor in the scratch register and loads the thread's id into RCX.
func (w *stubWriter) findMonitor(otherwise label) {
	w.lea(bits32, scratch, at(rax, -mask(heap.Inflated)))
	w.testImmediate(bits32, in(scratch), mask(heap.StateMask))
	w.jumpIf(notEqual, otherwise)
	w.applyImmediate(and, bits32, in(scratch), mask(heap.PayloadMask))
	w.load(bits32, rcx, at(context, lockID))
}

func (w *stubWriter) lockingStub(body func(succeeded, done label)) {
	succeeded, done := w.newLabel(), w.newLabel()
	w.push(rax)
	w.push(rcx)
	body(succeeded, done)
	w.bind(succeeded)
	w.clear(rax)
	w.bind(done)
	w.pop(rcx)
	w.pop(rax)
	w.ret()
}

func (w *stubWriter) lock() {
	w.lockingStub(func(succeeded, done label) {
		notThin := w.ifNotThinlyOwned()
		w.applyImmediate(add, bits32, in(rcx), mask(heap.DepthUnit))
		w.testImmediate(bits32, in(rcx), 1<<heap.OwnerShift) // the depth would overflow
		w.jumpIf(notEqual, done)
		w.applyImmediate(add, bits32, field(scratch, heap.LockOffset), mask(heap.DepthUnit))
		w.jump(succeeded)

		w.land(notThin)
		w.findMonitor(done)
		w.clear(rax)
		w.locked(bits32, opCmpxchg, rcx, record(scratch, monitorOwner))
		w.jumpIf(equal, done)
		w.apply(cmp, bits32, rax, in(rcx))
		w.jumpIf(notEqual, done)
		w.applyImmediate(add, bits32, record(scratch, monitorDepth), 1)
	})
}

func (w *stubWriter) unlock() {
	w.lockingStub(func(succeeded, done label) {
		notThin := w.ifNotThinlyOwned() // if it is, then it is nested, or the code in line would have unlocked it
		w.applyImmediate(sub, bits32, field(scratch, heap.LockOffset), mask(heap.DepthUnit))
		w.jump(succeeded)

		w.land(notThin)
		w.findMonitor(done)
		w.apply(cmp, bits32, rcx, record(scratch, monitorOwner))
		w.jumpIf(notEqual, done)
		w.applyImmediate(cmp, bits32, record(scratch, monitorDepth), 0)
		outermost := w.skipIf(equal)
		w.applyImmediate(sub, bits32, record(scratch, monitorDepth), 1)
		w.jump(succeeded)

		// If a contender turns up as the lock is released, take it back so that Go can release it and wake them.
		// Should another thread be quicker, waking them has become its duty.
		w.land(outermost)
		w.applyImmediate(cmp, bits32, record(scratch, monitorContenders), 0)
		w.jumpIf(notEqual, done)
		w.clear(rax)
		w.encode(bits32, opXchg, rax, record(scratch, monitorOwner))
		w.applyImmediate(cmp, bits32, record(scratch, monitorContenders), 0)
		w.jumpIf(equal, done)
		w.clear(rax)
		w.locked(bits32, opCmpxchg, rcx, record(scratch, monitorOwner))
		w.jumpIf(notEqual, succeeded)
		w.test(bits32, rcx)
		w.jump(done)
	})
}

func (w *stubWriter) identityHash() {
	w.test(bits32, rsi)
	w.jumpIf(equal, w.bridge)
	w.load(bits32, scratch, field(rsi, heap.LockOffset))
	w.testImmediate(bits32, in(scratch), mask(heap.StateMask))
	w.jumpIf(notEqual, w.bridge)
	w.shiftBy(shr, bits32, scratch, heap.HashShift)
	w.jumpIf(equal, w.bridge)
	w.load(bits32, rax, in(scratch))
	w.ret()
}
