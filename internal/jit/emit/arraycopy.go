package emit

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/vm"
)

// arrayCopy is System.arraycopy for arrays that the compiler knows too little about. It leaves the arguments as they
// are until it can no longer need the bridge.
func (w *stubWriter) arrayCopy() {
	args := w.General.Arguments
	source, sourceIndex, target, targetIndex, length := args[0], args[1], args[2], args[3], args[4]
	sourceClass, targetClass, sourceElement, targetElement, spare := w.Spare[0], w.Spare[1], w.Spare[2], w.Spare[3], w.Spare[4]
	// Negative numbers read as large ones, and the sums have 64 bits.
	for _, side := range [][4]Reg{{source, sourceIndex, sourceClass, sourceElement}, {target, targetIndex, targetClass, targetElement}} {
		array, index, class, element := side[0], side[1], side[2], side[3]
		w.Test(Bits32, array)
		w.JumpIf(Equal, w.bridge)
		w.Load(Bits32, class, w.Field(array, heap.ClassOffset))
		w.Load(Bits32, element, w.Record(class, classElement))
		w.Test(Bits32, element)
		w.JumpIf(Equal, w.bridge)
		w.LoadAddress(Bits64, w.Scratch, Indexed(index, length, 0, 0))
		w.Load(Bits32, spare, w.Field(array, heap.LengthOffset))
		w.Apply(Cmp, Bits64, w.Scratch, In(spare))
		w.JumpIf(Above, w.bridge)
	}
	unchecked, primitive := w.NewLabel(), w.NewLabel()
	w.Apply(Cmp, Bits32, sourceClass, In(targetClass))
	w.JumpIf(Equal, unchecked)

	// Between different classes, the display shows whether all elements fit, or else whether each one does.
	display, i := targetClass, sourceElement
	for _, class := range []Reg{sourceClass, targetClass} {
		w.TestImmediate(Bits8, w.Record(class, shapeKind), int32(heap.RefArray))
		w.JumpIf(Equal, w.bridge)
	}
	w.Load(Bits8, display, w.Record(targetElement, classDisplayIndex))
	w.ApplyImmediate(Cmp, Bits32, In(display), vm.DisplaySize)
	w.JumpIf(AboveEq, w.bridge)
	w.LoadAddress(Bits64, display, Indexed(w.Space, display, 2, classDisplay))
	w.Apply(Cmp, Bits32, targetElement, Indexed(display, sourceElement, 0, 0))
	w.JumpIf(Equal, unchecked)
	offsetOf := func(dst, array, index Reg) {
		w.LoadAddress(Bits64, dst, Indexed(array, array, 0, 0))
		w.Apply(Add, Bits64, dst, In(index))
		w.LoadAddress(Bits64, dst, Indexed(regalloc.NoReg, dst, 2, heap.ElementsOffset))
	}
	from, to := sourceClass, spare
	offsetOf(to, target, targetIndex)
	w.Load(Bits64, from, In(to))
	w.LoadAddress(Bits64, i, Indexed(regalloc.NoReg, length, 2, 0))
	w.DirtyCards(from, i)
	offsetOf(from, source, sourceIndex)
	w.Load(Bits32, i, In(length))
	w.WhileAtLeast(i, 1, func() { // the arrays are distinct, so Go can start again after a misfit
		w.Load(Bits32, w.Scratch, w.Record(from, 0))
		w.Load(Bits32, w.FloatScratch, In(w.Scratch))
		w.Test(Bits32, w.Scratch)
		isNull := w.SkipIf(Equal)
		w.Load(Bits32, w.Scratch, w.Field(w.Scratch, heap.ClassOffset))
		w.Apply(Cmp, Bits32, targetElement, Indexed(display, w.Scratch, 0, 0))
		w.JumpIf(NotEqual, w.bridge)
		w.Land(isNull)
		w.Store(Bits32, w.Record(to, 0), w.FloatScratch)
		w.Advance(from, heap.RefSize)
		w.Advance(to, heap.RefSize)
	})
	w.Return()

	elementShift := sourceElement
	w.Bind(unchecked)
	w.Load(Bits8, elementShift, w.Record(sourceClass, shapeElementShift))
	w.ShiftLeft(Bits64, length, elementShift)
	for _, side := range [][2]Reg{{source, sourceIndex}, {target, targetIndex}} {
		w.ShiftLeft(Bits64, side[1], elementShift)
		w.LoadAddress(Bits64, side[0], Indexed(side[1], side[0], heap.RefShift, heap.ElementsOffset))
	}
	w.TestImmediate(Bits8, w.Record(sourceClass, shapeKind), int32(heap.RefArray))
	w.JumpIf(Equal, primitive)
	w.Load(Bits64, spare, In(target))
	w.DirtyCards(spare, length)
	w.Bind(primitive)
	w.Apply(Add, Bits64, source, In(w.Space))
	w.Apply(Add, Bits64, target, In(w.Space))
	w.MoveBytes(target, source, length)
}
