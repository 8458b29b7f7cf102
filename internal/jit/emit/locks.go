package emit

import (
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Taking a lock acquires and giving it up releases, so that what its holder does stays between the two (JLS 17.4.4).
// Changing the depth of a lock that is held needs no ordering.

func mask(w heap.LockWord) int32 { return int32(w) }

// word is what CompareAndSwap expects and finds, and owner a register that the stubs borrow for the thread's id.
func (w *Writer) word() Reg  { return w.General.Result }
func (w *Writer) owner() Reg { return w.General.Arguments[0] }

func (e *Emitter) lock(id ssa.ID) {
	word, done := e.Field(e.Arg(id, 0).Reg(), heap.LockOffset), e.NewLabel()
	slow := e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) { e.lockSlowly(id, e.Stubs.Lock, code.Lock) })
	e.Load(Bits32, e.word(), word)
	e.TestImmediate(Bits32, In(e.word()), mask(^heap.AgeMask))
	e.JumpIf(NotEqual, slow) // even an exchange that fails takes the word from the other processors' caches
	e.Load(Bits32, e.Scratch, e.thread(lockID))
	e.Apply(Or, Bits32, e.Scratch, In(e.word()))
	e.CompareAndSwap(word, e.Scratch)
	e.JumpIf(NotEqual, slow)
	e.Bind(done)
}

func (e *Emitter) unlock(id ssa.ID) {
	word, done := e.Field(e.Arg(id, 0).Reg(), heap.LockOffset), e.NewLabel()
	e.Load(Bits32, e.Scratch, word)
	e.Apply(Xor, Bits32, e.Scratch, e.thread(lockID))
	e.TestImmediate(Bits32, In(e.Scratch), mask(^heap.AgeMask))
	e.JumpIf(NotEqual, e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) { e.lockSlowly(id, e.Stubs.Unlock, code.Unlock) }))
	e.StoreRelease(word, e.Scratch) // only the age is left
	e.Bind(done)
}

func (e *Emitter) lockSlowly(id ssa.ID, stub heap.Addr, kind code.SiteKind) {
	e.Load(Bits32, e.Scratch, In(e.Arg(id, 0).Reg()))
	e.CallStub(stub)
	succeeded := e.SkipIf(Equal)
	e.callGo(kind, id, e.Arg(id, 0))
	e.Land(succeeded)
}

// The locking stubs take the object in the scratch register, change no other, and leave "equal" if they succeed.

// ifNotThinlyOwned loads the lock word, and skips ahead unless this thread holds it thin.
func (w *stubWriter) ifNotThinlyOwned() Skip {
	w.Load(Bits32, w.word(), w.Field(w.Scratch, heap.LockOffset))
	w.Load(Bits32, w.owner(), w.thread(lockID))
	w.Apply(Xor, Bits32, w.owner(), In(w.word()))
	w.TestImmediate(Bits32, In(w.owner()), mask(^(heap.AgeMask | heap.DepthMask)))
	return w.SkipIf(NotEqual)
}

// findMonitor turns the lock word into its monitor in the scratch register, and loads the thread's id.
func (w *stubWriter) findMonitor(otherwise Label) {
	w.LoadAddress(Bits32, w.Scratch, At(w.word(), -mask(heap.Inflated)))
	w.TestImmediate(Bits32, In(w.Scratch), mask(heap.StateMask))
	w.JumpIf(NotEqual, otherwise)
	w.ApplyImmediate(And, Bits32, In(w.Scratch), mask(heap.PayloadMask))
	w.Load(Bits32, w.owner(), w.thread(lockID))
}

func (w *stubWriter) lockingStub(body func(succeeded, done Label)) {
	succeeded, done := w.NewLabel(), w.NewLabel()
	w.Push(w.word())
	w.Push(w.owner())
	body(succeeded, done)
	w.Bind(succeeded)
	w.Apply(Cmp, Bits32, w.word(), In(w.word()))
	w.Bind(done)
	w.Pop(w.owner())
	w.Pop(w.word())
	w.Return()
}

func (w *stubWriter) lock() {
	w.lockingStub(func(succeeded, done Label) {
		notThin := w.ifNotThinlyOwned()
		w.ApplyImmediate(Add, Bits32, In(w.owner()), mask(heap.DepthUnit))
		w.TestImmediate(Bits32, In(w.owner()), 1<<heap.OwnerShift) // the depth would overflow
		w.JumpIf(NotEqual, done)
		w.ApplyImmediate(Add, Bits32, w.Field(w.Scratch, heap.LockOffset), mask(heap.DepthUnit))
		w.Jump(succeeded)

		w.Land(notThin)
		w.findMonitor(done)
		w.LoadImmediate(Bits32, w.word(), 0)
		w.CompareAndSwap(w.Record(w.Scratch, monitorOwner), w.owner())
		w.JumpIf(Equal, done)
		w.Apply(Cmp, Bits32, w.word(), In(w.owner()))
		w.JumpIf(NotEqual, done)
		w.ApplyImmediate(Add, Bits32, w.Record(w.Scratch, monitorDepth), 1)
	})
}

func (w *stubWriter) unlock() {
	w.lockingStub(func(succeeded, done Label) {
		notThin := w.ifNotThinlyOwned() // if it is, then it is nested, or the code in line would have unlocked it
		w.ApplyImmediate(Sub, Bits32, w.Field(w.Scratch, heap.LockOffset), mask(heap.DepthUnit))
		w.Jump(succeeded)

		w.Land(notThin)
		w.findMonitor(done)
		w.Apply(Cmp, Bits32, w.owner(), w.Record(w.Scratch, monitorOwner))
		w.JumpIf(NotEqual, done)
		w.ApplyImmediate(Cmp, Bits32, w.Record(w.Scratch, monitorDepth), 0)
		outermost := w.SkipIf(Equal)
		w.ApplyImmediate(Sub, Bits32, w.Record(w.Scratch, monitorDepth), 1)
		w.Jump(succeeded)

		// If a contender turns up as the lock is released, take it back so that Go can release it and wake them.
		// Should another thread be quicker, waking them has become its duty.
		w.Land(outermost)
		w.ApplyImmediate(Cmp, Bits32, w.Record(w.Scratch, monitorContenders), 0)
		w.JumpIf(NotEqual, done)
		w.LoadImmediate(Bits32, w.word(), 0)
		w.StoreFenced(w.Record(w.Scratch, monitorOwner), w.word()) // a contender stores its flag and then loads the owner
		w.ApplyImmediate(Cmp, Bits32, w.Record(w.Scratch, monitorContenders), 0)
		w.JumpIf(Equal, done)
		w.LoadImmediate(Bits32, w.word(), 0)
		w.CompareAndSwap(w.Record(w.Scratch, monitorOwner), w.owner())
		w.JumpIf(NotEqual, succeeded)
		w.Test(Bits32, w.owner())
		w.Jump(done)
	})
}
