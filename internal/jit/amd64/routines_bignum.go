package amd64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// The routines for BigInteger's magnitudes take two ints at a time, as a limb. An odd count is made up with the unused
// word of the array's header, which is zero and is left so.
const _ = uint(heap.ElementsOffset - heap.LengthOffset - 8)

const (
	vMulx = prefixF2 | escape0F38 | 0xF6

	addWithCarry, subtractWithBorrow arithmetic = 2, 3
)

// swapInts turns two elements into a limb, or back. It leaves the flags alone.
func (a *assembler) swapInts(dst reg, src operand) {
	a.vex(bits64, vRorx, dst, unused, src)
	a.Bytes(32)
}

func (w *routineWriter) combineMagnitudes(op arithmetic) {
	const x, y, z, shared, rest, limb = rsi, rdx, rcx, r8, r9, rax
	const decrement = 1
	for _, operand := range [][2]reg{{z, rest}, {x, rest}, {y, shared}} {
		array, limbs := operand[0], operand[1]
		w.Load(bits32, limbs, w.Field(array, heap.LengthOffset))
		w.Locate(array, limbs, 2)
		w.Advance(limbs, 1)
		w.ShiftBy(shr, bits32, limbs, 1)
	}
	w.Apply(sub, bits32, rest, in(shared)) // which clears the carry
	eachLimb := func(count reg, combine func()) {
		test := w.NewLabel()
		w.Jump(test)
		w.Align(32)
		again := w.Here()
		w.LoadAddress(bits64, x, at(x, -8))
		w.LoadAddress(bits64, z, at(z, -8))
		w.swapInts(limb, at(x, 0))
		combine()
		w.swapInts(limb, in(limb))
		w.Store(bits64, at(z, 0), limb)
		w.Bind(test)
		w.encode(bits32, 0xFF, decrement, in(count)) // which keeps the carry
		w.JumpIf(emit.NotNegative, again)
	}
	eachLimb(shared, func() {
		w.LoadAddress(bits64, y, at(y, -8))
		w.swapInts(scratch, at(y, 0))
		w.Apply(op, bits64, limb, in(scratch))
	})
	eachLimb(rest, func() { w.ApplyImmediate(op, bits64, in(limb), 0) })

	// If the count is odd, z has passed the first element and the carry has gone into the header.
	w.LoadImmediate(bits32, rax, 0)
	w.ApplyImmediate(addWithCarry, bits32, in(rax), 0)
	w.TestImmediate(bits8, in(z), heap.ObjectAlign-1)
	even := w.SkipIf(equal)
	w.Load(bits32, rax, at(z, 0))
	w.StoreImmediate(bits32, at(z, 0), 0)
	w.Land(even)
	w.Return()
}

func (w *routineWriter) multiplyMagnitudes() {
	const x, xLength, y, yLength, z = rsi, rdx, rcx, r8, r9
	const xEnd, row, i, carry, high, low = rdi, rbx, rbp, r10, r12, rax
	w.Apply(cmp, bits32, xLength, in(yLength))
	ordered := w.SkipIf(belowEq) // the inner loop takes the longer
	w.encode(bits32, opXchg, x, in(y))
	w.encode(bits32, opXchg, xLength, in(yLength))
	w.Land(ordered)
	for _, array := range []reg{x, y, z} {
		w.Locate(array, regalloc.NoReg, 0)
	}
	w.LoadAddress(bits64, xEnd, indexed(x, xLength, 2, 0))
	w.LoadAddress(bits64, row, indexed(z, xLength, 2, 0))
	eachLimb := func(body func(product operand)) {
		w.Load(bits32, i, in(yLength))
		again := w.Here()
		body(indexed(row, i, 2, -8))
		w.ApplyImmediate(sub, bits64, in(i), 2)
		w.JumpIf(greater, again)
	}
	eachLimb(func(product operand) { w.StoreImmediate(bits64, product, 0) })

	nextRow, done := w.Here(), w.NewLabel()
	w.swapInts(rdx, at(xEnd, -8))
	w.clear(carry)
	eachLimb(func(product operand) {
		w.swapInts(low, indexed(y, i, 2, -8))
		w.vex(bits64, vMulx, high, low, in(low))
		w.swapInts(scratch, product)
		for _, addend := range []reg{scratch, carry} {
			w.Apply(add, bits64, low, in(addend))
			w.ApplyImmediate(addWithCarry, bits64, in(high), 0)
		}
		w.swapInts(low, in(low))
		w.Store(bits64, product, low)
		w.Load(bits64, carry, in(high))
	})
	// If both counts are odd the last carry is zero, and has no place.
	w.LoadAddress(bits64, scratch, indexed(row, i, 2, 0))
	w.Apply(cmp, bits64, scratch, in(z))
	w.JumpIf(belowEq, done)
	w.swapInts(carry, in(carry))
	w.Store(bits64, at(scratch, -8), carry)
	w.Advance(row, -8)
	w.Advance(xEnd, -8)
	w.Apply(cmp, bits64, xEnd, in(x))
	w.JumpIf(above, nextRow)
	w.Bind(done)
	w.Return()
}
