package emit

import (
	"sync"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/vm"
)

// RoutineSpace is enough for every version of every routine.
const RoutineSpace = 64 << 10

// Routines implements abi.Routines.
type Routines struct {
	Target Target
	// Start is where the first routine goes. Install puts code at an address, and Run calls it with a context.
	Start   heap.Addr
	Install func(address heap.Addr, text []byte, name string)
	Run     func(address heap.Addr, context unsafe.Pointer)

	lock      sync.Mutex
	used      int
	addresses [abi.NumRoutines][classfile.Reference + 1]heap.Addr
	reply     uint32
}

// Has implements abi.Routines.
func (l *Routines) Has(r abi.Routine) bool { return l.Target.CanRun(r, l) }

// Address implements abi.Routines.
func (l *Routines) Address(r abi.Routine, kind classfile.Kind) heap.Addr {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.addresses[r][kind] == 0 {
		l.addresses[r][kind] = l.add(l.Target.Routine(r, kind), r.String()+" "+kind.String())
	}
	return l.addresses[r][kind]
}

// Inquire returns what some code, which asks the processor about itself, stores at the start of its context. Only the
// first is ever run.
func (l *Routines) Inquire(write func() []byte) uint32 {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.reply == 0 {
		l.Run(l.add(write(), "features"), unsafe.Pointer(&l.reply))
	}
	return l.reply
}

func (l *Routines) add(text []byte, name string) heap.Addr {
	address := l.Start + heap.Addr(l.used)
	if l.used += len(text); l.used > RoutineSpace {
		panic("no room for the routine " + name)
	}
	l.Install(address, text, name)
	return address
}

// The routines that need no more than an Assembler has. They clobber the argument registers that they name.

// IsSubtype writes abi.IsSubtype, which is vm.Class.IsSubtypeOf as far as the records tell.
func (w *Writer) IsSubtype() {
	class, super, index, result := w.General.Arguments[0], w.General.Arguments[1], w.General.Arguments[2], w.General.Result
	w.Load(Bits8, index, w.Record(super, classDisplayIndex))
	w.ApplyImmediate(Cmp, Bits32, In(index), vm.DisplaySize)
	notDisplayed := w.SkipIf(AboveEq)
	w.LoadAddress(Bits32, index, Indexed(class, index, 2, 0))
	w.Apply(Cmp, Bits32, super, w.Record(index, classDisplay))
	w.SetIf(NotEqual, result)
	w.Advance(result, vm.AnswerYes) // vm.AnswerNo is the next
	w.Return()
	w.Land(notDisplayed)
	w.Load(Bits32, w.Scratch, In(super))
	w.findAnswer(class, super, result)
	w.Return()
}

// Clone writes abi.Clone. It needs no barrier, since the copy is young.
func (w *Writer) Clone() {
	args, result := w.General.Arguments, w.General.Result
	original, class, words, end := args[0], args[1], args[2], args[3]
	refuse := w.NewLabel()
	w.Load(Bits32, class, w.Field(original, heap.ClassOffset))
	w.TestImmediate(Bits8, w.Record(class, shapeKind), -1) // any kind but heap.Instance
	w.JumpIf(NotEqual, refuse)
	w.TestImmediate(Bits16, w.Record(class, classFlags), int32(vm.Finalizable))
	w.JumpIf(NotEqual, refuse)
	w.Load(Bits32, words, w.Record(class, shapeSize))
	w.ShiftBy(Shr, Bits32, words, heap.RefShift)
	w.Load(Bits32, result, w.thread(bufferTop))
	w.LoadAddress(Bits32, end, Indexed(result, words, 0, 0))
	w.Apply(Cmp, Bits32, end, w.thread(bufferEnd))
	w.JumpIf(Above, refuse)
	w.Store(Bits32, w.thread(bufferTop), end)
	w.Apply(Add, Bits32, original, In(words))
	w.WhileAtLeast(words, 1, func() {
		w.Advance(original, -1)
		w.Advance(end, -1)
		w.Load(Bits64, w.Scratch, w.Field(original, 0))
		w.Store(Bits64, w.Field(end, 0), w.Scratch)
	})
	w.StoreImmediate(Bits32, w.Field(result, heap.LockOffset), 0)
	w.Return()
	w.Bind(refuse)
	w.LoadImmediate(Bits32, result, 0)
	w.Return()
}

// NewMatrix writes abi.NewMatrix for elements of 1<<shift bytes. It needs no barrier either.
func (w *Writer) NewMatrix(shift uint8) {
	args, result := w.General.Arguments, w.General.Result
	class, rows, columns, rowSize, row, end := args[0], args[1], args[2], args[3], args[4], args[5]
	refuse := w.NewLabel()
	arraySize := func(dst, length Reg, shift uint8) {
		w.LoadAddress(Bits64, dst, Indexed(regalloc.NoReg, length, shift, heap.ElementsOffset+heap.ObjectAlign-1))
		w.ShiftBy(Shr, Bits64, dst, heap.RefShift)
	}
	w.Load(Bits32, result, In(rows))
	w.Apply(Or, Bits32, result, In(columns))
	w.Test(Bits32, result)
	w.JumpIf(Negative, refuse)
	arraySize(rowSize, columns, shift)
	arraySize(row, rows, 2)
	w.Load(Bits32, result, w.thread(bufferTop))
	w.Apply(Add, Bits64, row, In(result))
	w.Load(Bits64, w.Scratch, In(rowSize))
	w.Multiply(Bits64, w.Scratch, In(rows))
	w.Apply(Add, Bits64, w.Scratch, In(row))
	w.Load(Bits32, end, w.thread(bufferEnd))
	w.Apply(Cmp, Bits64, w.Scratch, In(end))
	w.JumpIf(Above, refuse)
	w.Store(Bits32, w.thread(bufferTop), w.Scratch)
	w.Store(Bits32, w.Field(result, heap.ClassOffset), class)
	w.Store(Bits32, w.Field(result, heap.LengthOffset), rows)
	w.Load(Bits32, class, w.Record(class, classElement))
	w.LoadAddress(Bits64, w.Scratch, w.Field(result, heap.ElementsOffset))
	w.WhileAtLeast(rows, 1, func() {
		w.Store(Bits32, w.Field(row, heap.ClassOffset), class)
		w.Store(Bits32, w.Field(row, heap.LengthOffset), columns)
		w.Store(Bits32, At(w.Scratch, 0), row)
		w.Apply(Add, Bits32, row, In(rowSize))
		w.Advance(w.Scratch, heap.RefSize)
	})
	w.Return()
	w.Bind(refuse)
	w.LoadImmediate(Bits32, result, 0)
	w.Return()
}
