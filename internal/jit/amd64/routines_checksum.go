package amd64

import (
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// crc32 reduces eight bytes at a time by Barrett's method. The last few are read with the bytes before them.
func (w *routineWriter) crc32() {
	const sum, data, index, n, bits = rsi, rdx, rcx, r8, r9
	const polynomial, reciprocal = 0x1DB710641, 0xB4E5B025F7011641 // both with their bits reflected
	reduce := func() {
		w.vex(bits64, vFromBits, xmm0, unused, in(rax))
		w.packedWith(vPclmulqdq, xmm0, xmm0, in(xmm1), lowLow)
		w.packedWith(vPclmulqdq, xmm0, xmm0, in(xmm1), lowHigh)
		w.packedWith(vPshufd, xmm0, unused, in(xmm0), swapQuadwords)
		w.vex(bits32, vToBits, xmm0, unused, in(rax))
	}
	w.Locate(data, index, 0)
	w.loadVector(xmm, xmm1, w.Constant([]uint64{reciprocal, polynomial}))
	w.Load(bits32, rax, in(sum))
	w.not(bits32, rax)
	w.WhileAtLeast(n, 8, func() {
		w.Apply(xor, bits64, rax, at(data, 0))
		reduce()
		w.Advance(data, 8)
	})
	w.Test(bits32, n)
	whole := w.SkipIf(equal)
	w.LoadAddress(bits32, bits, indexed(regalloc.NoReg, n, 3, 0))
	w.vex(bits64, vShrx, sum, bits, in(rax)) // the part of the sum that no byte meets
	w.negate(bits32, bits)
	w.vex(bits64, vShrx, scratch, bits, indexed(data, n, 0, -8))
	w.Apply(xor, bits64, rax, in(scratch))
	w.vex(bits64, vShlx, rax, bits, in(rax))
	reduce()
	w.Apply(xor, bits32, rax, in(sum))
	w.Land(whole)
	w.not(bits32, rax)
	w.Return()
}

func (w *routineWriter) adler32() {
	const bytes, plain, earlier, weighted, zero = xmm0, xmm2, xmm3, xmm4, xmm5
	const vPsadbw, divideUnsigned = prefix66 | escape0F | 0xF6, 6
	w.Adler32(func(data, stretch, low, high reg) {
		for _, v := range []reg{plain, earlier, weighted, zero} {
			w.packed(vPxor, v, v, in(v))
		}
		w.WhileAtLeast(stretch, emit.AdlerGroup, func() {
			w.loadVector(ymm, bytes, at(data, 0))
			w.packed(ymm|vPaddd, earlier, earlier, in(plain))
			w.packed(ymm|vPsadbw, xmm1, bytes, in(zero))
			w.packed(ymm|vPaddd, plain, plain, in(xmm1))
			w.packed(ymm|vPmaddubsw, bytes, bytes, w.Constant(emit.AdlerWeights()))
			w.packed(ymm|vPmaddwd, bytes, bytes, w.repeated(uint16(1)))
			w.packed(ymm|vPaddd, weighted, weighted, in(bytes))
			w.Advance(data, emit.AdlerGroup)
		})
		w.packed(ymm|vPmulld, earlier, earlier, w.repeated(int32(emit.AdlerGroup)))
		w.packed(ymm|vPaddd, weighted, weighted, in(earlier))
		w.sumLanes(rax, plain)
		w.Apply(add, bits64, low, in(rax))
		w.sumLanes(rax, weighted)
		w.Apply(add, bits64, high, in(rax))
		w.vzeroupper()
	}, func(x, divisor reg) {
		w.Load(bits64, rax, in(x))
		w.clear(rdx)
		w.encode(bits64, 0xF7, divideUnsigned, in(divisor))
		w.Load(bits32, x, in(rdx))
	})
}
