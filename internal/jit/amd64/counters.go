package amd64

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// countDown leaves "less" if the counter has run out.
func (e *Emitter) countDown(counter heap.Addr) {
	e.applyImmediate(sub, bits32, at(space, int32(counter)), 1)
}

func (e *Emitter) guard(id ssa.ID) {
	fail := e.addSlowPath(id, 0, (*Emitter).trap)
	e.jumpIf(e.compare(id)^1, fail)
	if e.Fuse != 0 {
		e.countDown(e.Fuse)
		e.jumpIf(less, fail)
	}
}

func (e *Emitter) poll(id ssa.ID) {
	if ticks := heap.Addr(e.f.Value(id).Aux); ticks != 0 {
		e.countDown(ticks)
		e.slowlyIf(less, id, func(e *Emitter, id ssa.ID) { e.callGo(code.Tick, id) })
		return
	}
	e.apply(cmp, bits64, rsp, stackGuard())
	e.slowlyIf(belowEq, id, func(e *Emitter, id ssa.ID) { e.callGo(code.Poll, id) })
}

const (
	rowCount  = int32(unsafe.Offsetof(profile.Row{}.Count))
	rowSize   = int32(unsafe.Sizeof(profile.Row{}))
	rowsOther = int32(unsafe.Offsetof(profile.ClassRows{}.Others))
	rowsNull  = int32(unsafe.Offsetof(profile.ClassRows{}.Nulls))
)

// countClass tries the first row in line.
func (e *Emitter) countClass(id ssa.ID) {
	object, rows, done := e.arg(id, 0).Reg(), int32(e.f.Value(id).Aux), e.newLabel()
	slow := e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) {
		e.loadImmediate(bits32, scratch, e.f.Value(id).Aux)
		e.push(e.arg(id, 0).Reg())
		e.callStub(e.Stubs.CountClass)
	})
	e.test(bits32, object)
	e.jumpIf(equal, slow)
	e.load(bits32, scratch, field(object, heap.ClassOffset))
	e.apply(cmp, bits32, scratch, at(space, rows))
	e.jumpIf(notEqual, slow)
	e.applyImmediate(add, bits32, at(space, rows+rowCount), 1)
	e.bind(done)
}

// countClass counts the object on the stack, which it pops, in the ClassRows in the scratch register.
func (w *stubWriter) countClass() {
	const class = rax
	count := func(offset int32) {
		w.applyImmediate(add, bits32, record(scratch, offset), 1)
		w.pop(class)
		w.bytes(0xC2, 8, 0) // RET 8
	}
	w.push(class)
	w.load(bits32, class, at(rsp, 2*code.WordSize))
	w.test(bits32, class)
	present := w.skipIf(notEqual)
	count(rowsNull)
	w.land(present)
	w.load(bits32, class, field(class, heap.ClassOffset))
	for row := int32(0); row < rowsOther; row += rowSize {
		w.applyImmediate(cmp, bits32, record(scratch, row), 0)
		taken := w.skipIf(notEqual)
		w.store(bits32, record(scratch, row), class)
		w.land(taken)
		w.apply(cmp, bits32, class, record(scratch, row))
		another := w.skipIf(notEqual)
		count(row + rowCount)
		w.land(another)
	}
	count(rowsOther)
}
