package amd64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/vm"
)

// arrayCopy is System.arraycopy for arrays that the compiler knows too little about. It leaves the arguments as they
// are until it can no longer need the bridge.
func (w *stubWriter) arrayCopy() {
	const source, sourceIndex, target, targetIndex, length = rsi, rdx, rcx, r8, r9
	const sourceClass, targetClass, sourceElement, targetElement = rbx, rdi, r10, r12
	// Negative numbers read as large ones, and the sums have 64 bits.
	for _, side := range [][4]reg{{source, sourceIndex, sourceClass, sourceElement}, {target, targetIndex, targetClass, targetElement}} {
		array, index, class, element := side[0], side[1], side[2], side[3]
		w.test(bits32, array)
		w.jumpIf(equal, w.bridge)
		w.load(bits32, class, field(array, heap.ClassOffset))
		w.load(bits32, element, record(class, classElement))
		w.test(bits32, element)
		w.jumpIf(equal, w.bridge)
		w.lea(bits64, scratch, indexed(index, length, 0, 0))
		w.load(bits32, rbp, field(array, heap.LengthOffset))
		w.apply(cmp, bits64, scratch, in(rbp))
		w.jumpIf(above, w.bridge)
	}
	unchecked, primitive := w.newLabel(), w.newLabel()
	w.apply(cmp, bits32, sourceClass, in(targetClass))
	w.jumpIf(equal, unchecked)

	// Between different classes, the display shows whether all elements fit, or else whether each one does.
	const display, i = targetClass, sourceElement
	for _, class := range []reg{sourceClass, targetClass} {
		w.testImmediate(bits8, record(class, shapeKind), int32(heap.RefArray))
		w.jumpIf(equal, w.bridge)
	}
	w.loadUnsigned(bits8, display, record(targetElement, classDisplayIndex))
	w.applyImmediate(cmp, bits32, in(display), vm.DisplaySize)
	w.jumpIf(aboveEq, w.bridge)
	w.lea(bits64, display, indexed(space, display, 2, classDisplay))
	w.apply(cmp, bits32, targetElement, indexed(display, sourceElement, 0, 0))
	w.jumpIf(equal, unchecked)
	offsetOf := func(dst, array, index reg) {
		w.lea(bits64, dst, indexed(array, array, 0, 0))
		w.apply(add, bits64, dst, in(index))
		w.lea(bits64, dst, indexed(regalloc.NoReg, dst, 2, heap.ElementsOffset))
	}
	const from, to = rbx, rbp
	offsetOf(to, target, targetIndex)
	w.load(bits64, from, in(to))
	w.lea(bits64, i, indexed(regalloc.NoReg, length, 2, 0))
	w.dirtyCards(from, i)
	offsetOf(from, source, sourceIndex)
	w.load(bits32, i, in(length))
	w.whileAtLeast(i, 1, func() { // the arrays are distinct, so Go can start again after a misfit
		w.load(bits32, scratch, record(from, 0))
		w.vex(bits32, vFromBits, xmm0, unused, in(scratch))
		w.test(bits32, scratch)
		isNull := w.skipIf(equal)
		w.load(bits32, scratch, field(scratch, heap.ClassOffset))
		w.apply(cmp, bits32, targetElement, indexed(display, scratch, 0, 0))
		w.jumpIf(notEqual, w.bridge)
		w.land(isNull)
		w.vex(bits32, vToBits, xmm0, unused, record(to, 0))
		w.advance(from, heap.RefSize)
		w.advance(to, heap.RefSize)
	})
	w.ret()

	const elementShift = r10
	w.bind(unchecked)
	w.loadUnsigned(bits8, elementShift, record(sourceClass, shapeElementShift))
	w.vex(bits64, vShlx, length, elementShift, in(length))
	for _, side := range [][2]reg{{source, sourceIndex}, {target, targetIndex}} {
		w.vex(bits64, vShlx, side[1], elementShift, in(side[1]))
		w.lea(bits64, side[0], indexed(side[1], side[0], heap.RefShift, heap.ElementsOffset))
	}
	w.testImmediate(bits8, record(sourceClass, shapeKind), int32(heap.RefArray))
	w.jumpIf(equal, primitive)
	w.load(bits64, rax, in(target))
	w.dirtyCards(rax, length)
	w.bind(primitive)
	w.apply(add, bits64, source, in(space))
	w.apply(add, bits64, target, in(space))
	w.moveBytes(target, source, length, 0)
}
