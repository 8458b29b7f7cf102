package emit

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// countDown leaves "less" if the counter has run out.
func (e *Emitter) countDown(counter heap.Addr) {
	e.ApplyImmediate(Sub, Bits32, At(e.Space, int32(counter)), 1)
}

func (e *Emitter) guard(id ssa.ID) {
	fail := e.addSlowPath(id, 0, (*Emitter).trap)
	e.generator.Branch(id, false, fail)
	if e.Fuse != 0 {
		e.countDown(e.Fuse)
		e.JumpIf(Less, fail)
	}
}

func (e *Emitter) poll(id ssa.ID) {
	if ticks := heap.Addr(e.Func.Value(id).Aux); ticks != 0 {
		e.countDown(ticks)
		e.slowlyIf(Less, id, func(e *Emitter, id ssa.ID) { e.callGo(code.Tick, id) })
		return
	}
	e.Apply(Cmp, Bits64, e.Stack, e.stackGuard())
	e.slowlyIf(BelowEq, id, func(e *Emitter, id ssa.ID) { e.callGo(code.Poll, id) })
}

const (
	rowCount  = int32(unsafe.Offsetof(profile.Row{}.Count))
	rowSize   = int32(unsafe.Sizeof(profile.Row{}))
	rowsOther = int32(unsafe.Offsetof(profile.ClassRows{}.Others))
	rowsNull  = int32(unsafe.Offsetof(profile.ClassRows{}.Nulls))
)

// countClass tries the first row in line.
func (e *Emitter) countClass(id ssa.ID) {
	object, rows, done := e.Arg(id, 0).Reg(), int32(e.Func.Value(id).Aux), e.NewLabel()
	slow := e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) {
		e.LoadImmediate(Bits32, e.Scratch, e.Func.Value(id).Aux)
		e.Push(e.Arg(id, 0).Reg())
		e.CallStub(e.Stubs.CountClass)
	})
	e.Test(Bits32, object)
	e.JumpIf(Equal, slow)
	e.Load(Bits32, e.Scratch, e.Field(object, heap.ClassOffset))
	e.Apply(Cmp, Bits32, e.Scratch, At(e.Space, rows))
	e.JumpIf(NotEqual, slow)
	e.ApplyImmediate(Add, Bits32, At(e.Space, rows+rowCount), 1)
	e.Bind(done)
}

// countClass counts the object on the stack, which it pops, in the ClassRows in the scratch register.
func (w *stubWriter) countClass() {
	class := w.General.Result
	count := func(offset int32) {
		w.ApplyImmediate(Add, Bits32, w.Record(w.Scratch, offset), 1)
		w.Pop(class)
		w.ReturnAndPop()
	}
	w.Push(class)
	w.Load(Bits32, class, At(w.Stack, code.WordSize+w.CallPushes))
	w.Test(Bits32, class)
	present := w.SkipIf(NotEqual)
	count(rowsNull)
	w.Land(present)
	w.Load(Bits32, class, w.Field(class, heap.ClassOffset))
	for row := int32(0); row < rowsOther; row += rowSize {
		w.ApplyImmediate(Cmp, Bits32, w.Record(w.Scratch, row), 0)
		taken := w.SkipIf(NotEqual)
		w.Store(Bits32, w.Record(w.Scratch, row), class)
		w.Land(taken)
		w.Apply(Cmp, Bits32, class, w.Record(w.Scratch, row))
		another := w.SkipIf(NotEqual)
		count(row + rowCount)
		w.Land(another)
	}
	count(rowsOther)
}
