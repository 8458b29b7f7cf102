package emit

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Writer writes code for one target. That target's assembler embeds it, and is its Assembler.
type Writer struct {
	Buffer
	*Convention
	Assembler
}

// Start readies an empty writer.
func (w *Writer) Start(c *Convention, a Assembler) {
	w.Convention, w.Assembler = c, a
	w.Reset()
}

// The offsets of what generated code reads.
const (
	bufferTop  = int32(unsafe.Offsetof(vm.Context{}.Buffer) + unsafe.Offsetof(heap.Buffer{}.Top))
	bufferEnd  = int32(unsafe.Offsetof(vm.Context{}.Buffer) + unsafe.Offsetof(heap.Buffer{}.End))
	stackLimit = int32(unsafe.Offsetof(vm.Context{}.StackLimit))
	lockID     = int32(unsafe.Offsetof(vm.Context{}.LockID))

	ClassAnswers      = int32(unsafe.Offsetof(vm.ClassRecord{}.Answers))
	classDisplay      = int32(unsafe.Offsetof(vm.ClassRecord{}.Display))
	classDisplayIndex = int32(unsafe.Offsetof(vm.ClassRecord{}.DisplayIndex))
	classElement      = int32(unsafe.Offsetof(vm.ClassRecord{}.ElementID))
	classFlags        = int32(unsafe.Offsetof(vm.ClassRecord{}.Flags))
	shapeKind         = int32(unsafe.Offsetof(heap.Shape{}.Kind))
	shapeSize         = int32(unsafe.Offsetof(heap.Shape{}.Size))
	shapeElementShift = int32(unsafe.Offsetof(heap.Shape{}.ElementShift))
	methodEntry       = int32(unsafe.Offsetof(vm.MethodRecord{}.Entry))

	monitorOwner      = int32(unsafe.Offsetof(vm.MonitorRecord{}.Owner))
	monitorDepth      = int32(unsafe.Offsetof(vm.MonitorRecord{}.Depth))
	monitorContenders = int32(unsafe.Offsetof(vm.MonitorRecord{}.Contenders))
)

// stackGuard is read with a plain load. It carries no data, and whoever stops a thread sets it until that has noticed.
func (w *Writer) stackGuard() Operand { return At(w.Goroutine, platform.StackGuardOffset) }

func (w *Writer) thread(offset int32) Operand { return At(w.Context, offset) }

// Gate is at an offset in the thread's abi.Gate.
func (w *Writer) Gate(offset uintptr) Operand { return w.thread(int32(abi.GateOffset + offset)) }

// Field is at an offset in the object that a register refers to.
func (w *Writer) Field(object Reg, offset int32) Operand {
	return Indexed(w.Space, object, heap.RefShift, offset)
}

// Record is at an offset from the Addr in a register.
func (w *Writer) Record(addr Reg, offset int32) Operand { return Indexed(w.Space, addr, 0, offset) }

// Advance adds to a whole register.
func (w *Writer) Advance(r Reg, n int32) { w.ApplyImmediate(Add, Bits64, In(r), n) }

// JumpIfCount compares a whole register with a constant.
func (w *Writer) JumpIfCount(r Reg, c Condition, n int32, target Label) {
	w.ApplyImmediate(Cmp, Bits64, In(r), n)
	w.JumpIf(c, target)
}

// WhileAtLeast runs body and takes step from count, as long as count has that much.
func (w *Writer) WhileAtLeast(count Reg, step int32, body func()) {
	done := w.NewLabel()
	w.JumpIfCount(count, Below, step, done)
	again := w.Here()
	body()
	w.Advance(count, -step)
	w.JumpIfCount(count, AboveEq, step, again)
	w.Bind(done)
}

// loadEntry puts the address of the callee's code in the scratch register. The load is plain: code is complete in
// every cache before its address is stored, and no processor can have run it before that.
func (w *Writer) loadEntry(entry Operand) {
	w.Load(Bits32, w.Scratch, entry)
	w.Apply(Add, Bits64, w.Scratch, In(w.Space))
}

// DirtyCards is the write barrier for n bytes at an offset in the address space, which it destroys. It comes before
// the stores, which may publish objects: what has been written to those must be visible first.
func (w *Writer) DirtyCards(offset, n Reg) {
	lastCard := w.Scratch
	w.LoadAddress(Bits64, lastCard, Indexed(offset, n, 0, -1))
	w.ShiftBy(Shr, Bits64, lastCard, heap.CardShift)
	w.ShiftBy(Shr, Bits64, offset, heap.CardShift)
	next := w.Here()
	w.StoreImmediate(Bits8, w.Record(offset, heap.CardTableStart), heap.DirtyCard)
	w.Advance(offset, 1)
	w.Apply(Cmp, Bits64, offset, In(lastCard))
	w.JumpIf(BelowEq, next)
	w.OrderStores()
}
