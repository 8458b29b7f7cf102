package arm64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// The routines for BigInteger's magnitudes take two ints at a time, as a limb. An odd count is made up with the unused
// word of the array's header, which is zero and is left so.
const _ = uint(heap.ElementsOffset - heap.LengthOffset - 8)

const limbSize = 8

// swapInts turns two elements into a limb, or back.
func (a *assembler) swapInts(r reg) { a.shift(emit.Rol, bits64, r, r, 32) }

// loadLimb reads the limb before an address, and moves that to it.
func (a *assembler) loadLimb(dst, address reg) {
	a.stepThenTransfer(opLdr, bits64, dst, address, -limbSize)
	a.swapInts(dst)
}

// combineMagnitudes takes an operation that starts a chain of carries, and one that goes on with it.
func (w *routineWriter) combineMagnitudes(start, goOn opcode) {
	const x, y, z, shared, rest, limb, other = x1, x2, x3, x4, x5, x0, x6
	for _, operand := range [][2]reg{{z, rest}, {x, rest}, {y, shared}} {
		array, limbs := operand[0], operand[1]
		w.Load(bits32, limbs, w.Field(array, heap.LengthOffset))
		w.Locate(array, limbs, 2)
		w.step(limbs, 1)
		w.ShiftBy(emit.Shr, bits64, limbs, 1)
	}
	w.general(opSub, bits32, rest, rest, shared)
	w.general(start, bits64, zero, zero, zero)
	for _, part := range [][2]reg{{shared, other}, {rest, zero}} {
		count, second, done := part[0], part[1], w.NewLabel()
		w.jumpIfZero(bits32, count, true, done)
		again := w.Here()
		if w.loadLimb(limb, x); second != zero {
			w.loadLimb(second, y)
		}
		w.general(goOn, bits64, limb, limb, second)
		w.swapInts(limb)
		w.stepThenTransfer(opStr, bits64, limb, z, -limbSize)
		w.step(count, -1)
		w.jumpIfZero(bits32, count, false, again)
		w.Bind(done)
	}

	// If the count is odd, z has passed the first element and the carry has gone into the header.
	w.SetIf(emit.AboveEq.Is(start == opAdds), x0)
	w.TestImmediate(bits32, emit.In(z), heap.ObjectAlign-1)
	even := w.SkipIf(emit.Equal)
	w.Load(bits32, x0, emit.At(z, 0))
	w.Store(bits32, emit.At(z, 0), zero)
	w.Land(even)
	w.Return()
}

func (w *routineWriter) multiplyMagnitudes() {
	const x, xLength, y, yLength, z = x1, x2, x3, x4, x5
	const xEnd, row, factor, carry, high, low = x6, x7, x8, x9, x10, x0
	const limb, product, yEnd = temp, scratch, pointer
	w.Apply(emit.Cmp, bits32, xLength, emit.In(yLength))
	for _, pair := range [][2]reg{{x, y}, {xLength, yLength}} { // the inner loop takes the longer
		w.copy(bits32, temp, pair[0])
		w.MoveIf(emit.Above, bits32, pair[0], emit.In(pair[1]))
		w.MoveIf(emit.Above, bits32, pair[1], emit.In(temp))
	}
	for _, array := range []reg{x, y, z} {
		w.Locate(array, regalloc.NoReg, 0)
	}
	w.LoadAddress(bits64, xEnd, emit.Indexed(x, xLength, 2, 0))
	w.LoadAddress(bits64, row, emit.Indexed(z, xLength, 2, 0))
	eachLimb := func(body func()) { // which moves product back a limb
		w.LoadAddress(bits64, yEnd, emit.Indexed(y, yLength, 2, 0))
		w.LoadAddress(bits64, product, emit.Indexed(row, yLength, 2, 0))
		again := w.Here()
		body()
		w.Apply(emit.Cmp, bits64, product, emit.In(row))
		w.JumpIf(emit.Above, again)
	}
	eachLimb(func() { w.stepThenTransfer(opStr, bits64, zero, product, -limbSize) })

	nextRow, done := w.Here(), w.NewLabel()
	w.loadLimb(factor, xEnd)
	w.LoadImmediate(bits64, carry, 0)
	eachLimb(func() {
		w.loadLimb(limb, yEnd)
		w.general(opMul, bits64, low, limb, factor)
		w.registers(opUmulh, high, limb, factor)
		w.loadLimb(limb, product)
		for _, sum := range [][2]reg{{limb, high}, {carry, carry}} { // only the second has to wait for the limb before
			w.general(opAdds, bits64, low, low, sum[0])
			w.general(opCsinc.when(emit.Below), bits64, sum[1], high, high)
		}
		w.swapInts(low)
		w.Store(bits64, emit.At(product, 0), low)
	})
	// If both counts are odd the last carry is zero, and has no place.
	w.Apply(emit.Cmp, bits64, product, emit.In(z))
	w.JumpIf(emit.BelowEq, done)
	w.swapInts(carry)
	w.Store(bits64, emit.At(product, -limbSize), carry)
	w.step(row, -limbSize)
	w.Apply(emit.Cmp, bits64, xEnd, emit.In(x))
	w.JumpIf(emit.Above, nextRow)
	w.Bind(done)
	w.Return()
}
