package arm64

import "github.com/bromo-vm/bromo/internal/jit/emit"

func (w *routineWriter) updateCRC() {
	const sum, data, index, n = x0, x2, x3, x4
	invert := func(src reg) { w.general(opOrn, bits32, sum, zero, src) }
	absorb := func(s size) {
		w.transferThenStep(opLdr, s, temp, data, 1<<s)
		w.crc32(s, sum, sum, temp)
	}
	w.Locate(data, index, 0)
	invert(x1)
	w.WhileAtLeast(n, 1<<bits64, func() { absorb(bits64) })
	for _, s := range []size{bits32, bits16, bits8} {
		w.TestImmediate(bits32, emit.In(n), 1<<s)
		absent := w.SkipIf(emit.Equal)
		absorb(s)
		w.Land(absent)
	}
	invert(sum)
	w.Return()
}

func (w *routineWriter) adler32() {
	const bytes, weights, plain, earlier, weighted, pairs, products = v0, v2, v4, v5, v6, v6 + 1, v6 + 2
	const vectors, groupShift = emit.AdlerGroup / vectorSize, 5
	w.Adler32(func(data, stretch, low, high reg) {
		w.transferVectors(opLdr, weights, vectors, w.Constant(emit.AdlerWeights()))
		for _, v := range []reg{plain, earlier, weighted} {
			w.clearVector(v)
		}
		w.WhileAtLeast(stretch, emit.AdlerGroup, func() {
			w.transferVectors(opLdr, bytes, vectors, emit.At(data, 0))
			w.lanes(vAdd, bits32, earlier, earlier, plain)
			for i := range reg(vectors) {
				w.lanes([...]opcode{vUaddlp, vUadalp}[i], bits8, pairs, bytes+i, none)
				w.lanes([...]opcode{vUmull, vUmlal}[i], bits8, products, bytes+i, weights+i)
				w.lanes(vUmlal.ofHalf(1), bits8, products, bytes+i, weights+i)
			}
			w.lanes(vUadalp, bits16, plain, pairs, none)
			w.lanes(vUadalp, bits16, weighted, products, none)
			w.step(data, emit.AdlerGroup)
		})
		w.shiftLanes(vShl, bits32, earlier, earlier, groupShift)
		w.lanes(vAdd, bits32, weighted, weighted, earlier)
		for _, sum := range [][2]reg{{low, plain}, {high, weighted}} {
			w.lanes(vAddv, bits32, sum[1], sum[1], none)
			w.copy(bits32, x0, sum[1])
			w.Apply(emit.Add, bits64, sum[0], emit.In(x0))
		}
	}, func(x, divisor reg) {
		w.general(opUdiv, bits64, x0, x, divisor)
		w.general(opMsub.plus(x), bits64, x, x0, divisor)
	})
}
