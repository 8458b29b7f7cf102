package emit

import (
	"math/bits"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// stubWriter writes the code that lies at heap.CodeStart.
type stubWriter struct {
	*Writer
	bridge Label
}

// Stubs returns the code to put at heap.CodeStart, and the addresses of its parts. It is the same for every processor
// of a kind.
func Stubs(t Target) ([]byte, *abi.Stubs) {
	w := &stubWriter{Writer: t.NewWriter()}
	w.bridge = w.Here()
	arguments := regalloc.SetOf(w.General.Arguments...) | regalloc.SetOf(w.Floating.Arguments...) | regalloc.SetOf(w.Callee)
	results := regalloc.SetOf(w.General.Result, w.Floating.Result)
	everything := w.General.Allocatable | w.Floating.Allocatable | regalloc.SetOf(w.Scratch)
	stubs := &abi.Stubs{
		Bridge:           w.stub(func() { w.callGo(abi.Bridge, arguments|results) }),
		Slow:             w.stub(func() { w.callGo(abi.Slow, everything) }),
		Prologue:         w.stub(func() { w.callGo(abi.Prologue, arguments|results) }),
		Invalidated:      w.stub(func() { w.callGo(abi.Invalidated, everything) }),
		Crashed:          w.stub(func() { w.pushRun(abi.Crashed, 0) }),
		Enter:            w.stub(w.enter),
		ResumeWithResult: w.stub(func() { w.resume(results); w.Return() }),
		Resume:           w.stub(func() { w.resume(everything); w.Return() }),
		Retry:            w.stub(func() { w.resume(arguments); w.loadEntry(w.Record(w.Callee, methodEntry)); w.JumpTo(In(w.Scratch)) }),
		CountClass:       w.stub(w.countClass),
		Probe:            w.stub(w.probe),
		Lock:             w.stub(w.lock),
		Unlock:           w.stub(w.unlock),
		ArrayCopy:        w.stub(w.arrayCopy),
		IdentityHash:     w.stub(w.identityHash),
	}
	w.Finish()
	return w.Code, stubs
}

func (w *stubWriter) stub(write func()) heap.Addr {
	w.Align(32)
	start := heap.CodeStart + heap.Addr(w.Offset())
	write()
	return start
}

// leaveGo switches to the Java stack. A negative guard is a pending request, which must stay.
func (w *stubWriter) leaveGo() {
	var g abi.Gate
	w.Load(Bits64, w.Space, w.Gate(unsafe.Offsetof(g.Base)))
	w.LeaveGo()
	w.Load(Bits64, w.Stack, w.Gate(unsafe.Offsetof(g.Stack)))
	w.Load(Bits64, w.Scratch, w.stackGuard())
	w.Test(Bits64, w.Scratch)
	pending := w.SkipIf(Negative)
	w.Store(Bits64, w.Gate(unsafe.Offsetof(g.GoGuard)), w.Scratch)
	w.Load(Bits64, w.Scratch, w.thread(stackLimit))
	w.Store(Bits64, w.stackGuard(), w.Scratch)
	w.Land(pending)
}

// returnToGo undoes leaveGo.
func (w *stubWriter) returnToGo() {
	var g abi.Gate
	w.ApplyImmediate(Cmp, Bits64, w.stackGuard(), 0)
	pending := w.SkipIf(Less)
	w.Load(Bits64, w.Scratch, w.Gate(unsafe.Offsetof(g.GoGuard)))
	w.Store(Bits64, w.stackGuard(), w.Scratch)
	w.Land(pending)
	w.ReturnToGo()
}

func (w *stubWriter) enter() {
	var g abi.Gate
	w.Store(Bits64, w.Gate(unsafe.Offsetof(g.Callback)), w.Callback)
	w.leaveGo()
	for i, r := range w.General.Arguments {
		w.Load(Bits64, w.Floating.Arguments[i], At(w.Stack, 0))
		w.Pop(r)
	}
	w.Load(Bits32, w.Callee, w.Gate(unsafe.Offsetof(g.Callee)))
	w.CallTo(w.Gate(unsafe.Offsetof(g.Target)))
	w.Store(Bits64, w.Gate(unsafe.Offsetof(g.Result)), w.General.Result)
	w.Store(Bits64, w.Gate(unsafe.Offsetof(g.FloatResult)), w.Floating.Result)
	w.returnToGo()
	w.Return()
}

func (w *stubWriter) saved(r Reg) Operand {
	return At(w.Stack, int32(unsafe.Offsetof(abi.Run{}.Registers))+code.WordSize*int32(r))
}

func (w *stubWriter) extent() Operand { return At(w.Stack, int32(unsafe.Offsetof(abi.Run{}.Extent))) }

// callGo calls Go for the code that has called the stub.
func (w *stubWriter) callGo(errand abi.Errand, regs regalloc.RegSet) {
	w.SaveReturnAddress()
	w.pushRun(errand, regs)
}

// pushRun pushes as much of a Run as the registers need, and calls Go.
func (w *stubWriter) pushRun(errand abi.Errand, regs regalloc.RegSet) {
	size := int32(abi.RunSize(bits.Len64(uint64(regs))))
	w.ApplyImmediate(Sub, Bits64, In(w.Stack), size)
	for r := range regs.All() {
		w.Store(Bits64, w.saved(r), r)
	}
	w.StoreImmediate(Bits32, At(w.Stack, int32(unsafe.Offsetof(abi.Run{}.Errand))), int32(errand))
	w.StoreImmediate(Bits32, w.extent(), size)
	w.Store(Bits64, w.Gate(unsafe.Offsetof(abi.Gate{}.Stack)), w.Stack)
	w.returnToGo()
	w.JumpTo(w.Gate(unsafe.Offsetof(abi.Gate{}.Callback)))
}

// resume restores registers from a Run, and pops it with any frames that Go has dropped.
func (w *stubWriter) resume(regs regalloc.RegSet) {
	w.leaveGo()
	for r := range regs.All() {
		w.Load(Bits64, r, w.saved(r))
	}
	w.Load(Bits32, w.Space, w.extent()) // no other register is free
	w.Apply(Add, Bits64, w.Stack, In(w.Space))
	w.Load(Bits64, w.Space, w.Gate(unsafe.Offsetof(abi.Gate{}.Base)))
	w.RestoreReturnAddress()
}

// probe is findAnswer for the class on the stack, which it pops. It changes no other register.
func (w *stubWriter) probe() {
	position, table, entry := w.General.Result, w.General.Arguments[0], w.General.Arguments[1]
	w.Push(position)
	w.Push(table)
	w.Push(entry)
	w.Load(Bits32, table, At(w.Stack, 3*code.WordSize+w.CallPushes))
	w.findAnswer(table, position, entry)
	w.Pop(entry)
	w.Pop(table)
	w.Pop(position)
	w.ReturnAndPop()
}

// findAnswer is vm.AnswerTable.Find for the key in the scratch register and the class in table. It leaves the answer in
// the scratch register, and Equal if there is none. Each word is read whole, at an address that comes from the one
// before, which orders the loads on any processor.
func (w *Writer) findAnswer(table, position, entry Reg) {
	w.Load(Bits64, table, w.Record(table, ClassAnswers))
	w.hashKey(position, In(w.Scratch))
	next := w.Here()
	w.Load(Bits64, entry, In(table))
	w.ShiftBy(Shr, Bits64, entry, 32)
	w.Apply(And, Bits32, entry, In(position))
	w.Apply(Add, Bits32, entry, In(table))
	w.Load(Bits64, entry, w.Record(entry, 0))
	w.ApplyImmediate(Add, Bits32, In(position), 8)
	w.Apply(Cmp, Bits32, entry, In(w.Scratch))
	found := w.SkipIf(Equal)
	w.Test(Bits64, entry)
	w.JumpIf(NotEqual, next)
	w.Land(found)
	w.ShiftBy(Shr, Bits64, entry, 32)
	w.Load(Bits32, w.Scratch, In(entry))
	w.Test(Bits32, w.Scratch)
}

func (w *stubWriter) identityHash() {
	object := w.General.Arguments[0]
	w.Test(Bits32, object)
	w.JumpIf(Equal, w.bridge)
	w.Load(Bits32, w.Scratch, w.Field(object, heap.LockOffset))
	w.TestImmediate(Bits32, In(w.Scratch), mask(heap.StateMask))
	w.JumpIf(NotEqual, w.bridge)
	w.ShiftBy(Shr, Bits32, w.Scratch, heap.HashShift)
	w.Test(Bits32, w.Scratch)
	w.JumpIf(Equal, w.bridge)
	w.Load(Bits32, w.General.Result, In(w.Scratch))
	w.Return()
}
