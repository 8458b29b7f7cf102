package arm64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// The routines for work that comes in pieces too small to be worth a call of Go.

// sha256 is the compression function of FIPS 180-4, 6.2.2.
func (w *routineWriter) sha256() {
	const data, index, blocks, state, constants = x1, x2, x3, x4, x5
	const abcd, efgh, old, addend, before, firstWords = v0, v1, v2, v4, v5, v6
	const groups = 16
	words := func(group reg) reg { return firstWords + group&3 } // four of the schedule
	w.Locate(data, index, 0)
	w.Locate(constants, regalloc.NoReg, 0)
	w.transferVectors(opLdr, abcd, 2, w.Field(state, heap.ElementsOffset))
	w.WhileAtLeast(blocks, 1, func() {
		w.transferVectors(opLdr, firstWords, 4, emit.At(data, 0))
		w.copy(bits128, old, abcd)
		w.copy(bits128, old+1, efgh)
		for group := range reg(groups) {
			if current := words(group); group < 4 {
				w.lanes(vRev32, bits8, current, current, none)
			} else {
				w.registers(vSha256su0, current, words(group-3), none)
				w.registers(vSha256su1, current, words(group-2), words(group-1))
			}
			w.Load(bits128, addend, emit.At(constants, int32(group)*vectorSize))
			w.lanes(vAdd, bits32, addend, addend, words(group))
			w.copy(bits128, before, abcd)
			w.registers(vSha256h, abcd, efgh, addend)
			w.registers(vSha256h2, efgh, before, addend)
		}
		w.lanes(vAdd, bits32, abcd, abcd, old)
		w.lanes(vAdd, bits32, efgh, efgh, old+1)
		w.step(data, 4*vectorSize)
	})
	w.transferVectors(opStr, abcd, 2, w.Field(state, heap.ElementsOffset))
	w.Return()
}

// chaCha20 makes four blocks (RFC 8439, 2.3). A vector holds the same word of each.
func (w *routineWriter) chaCha20() {
	const state, stream, rounds, chaChaSize, counterWord = x1, x2, x3, 64, 12
	const spares, rotation, counts, rows, words = v0, v4, v5, v6, v6 + 4
	const a, b, c, d = 0, 1, 2, 3
	word := func(row, column reg) reg { return words + 4*row + column&3 }
	w.Locate(state, regalloc.NoReg, 0)
	w.Locate(stream, regalloc.NoReg, 0)
	w.Load(bits128, rows, w.Constant([]byte(emit.ChaChaConstants)))
	w.transferVectors(opLdr, rows+b, 3, emit.At(state, vectorSize))
	w.Load(bits128, rotation, w.Constant(emit.ByteRotation(8)))
	w.Load(bits128, counts, w.Constant([]int32{0, 1, 2, 3}))
	for i := range reg(16) {
		w.spreadLane(bits32, words+i, rows+i/4, int(i%4))
	}
	w.lanes(vAdd, bits32, words+counterWord, words+counterWord, counts)

	// mix does a step of four quarter rounds, which go down the columns, or slant by one along the diagonals.
	mix := func(slant, sum, addend, mixed reg, bits uint8) {
		each := func(do func(at func(row reg) reg, spare reg)) {
			for column := range reg(4) {
				do(func(row reg) reg { return word(row, column+slant*row) }, spares+column)
			}
		}
		each(func(at func(reg) reg, _ reg) { w.lanes(vAdd, bits32, at(sum), at(sum), at(addend)) })
		each(func(at func(reg) reg, spare reg) { w.registers(vEor, spare, at(mixed), at(sum)) })
		switch bits {
		case 16:
			each(func(at func(reg) reg, spare reg) { w.lanes(vRev32, bits16, at(mixed), spare, none) })
		case 8:
			each(func(at func(reg) reg, spare reg) { w.registers(vTbl, at(mixed), spare, rotation) })
		default:
			each(func(at func(reg) reg, spare reg) { w.shiftLanes(vShl, bits32, at(mixed), spare, bits) })
			each(func(at func(reg) reg, spare reg) { w.shiftLanes(vSri, bits32, at(mixed), spare, 32-bits) })
		}
	}
	w.LoadImmediate(bits32, rounds, 20)
	w.WhileAtLeast(rounds, 2, func() {
		for slant := range reg(2) {
			mix(slant, a, b, d, 16)
			mix(slant, c, d, b, 12)
			mix(slant, a, b, d, 8)
			mix(slant, c, d, b, 7)
		}
	})

	w.lanes(vAdd, bits32, words+counterWord, words+counterWord, counts)
	for row := range reg(4) {
		w.transpose(word(row, 0), spares)
		for block := range reg(4) {
			w.lanes(vAdd, bits32, word(row, block), word(row, block), rows+row)
			w.Store(bits128, emit.At(stream, int32(block)*chaChaSize+int32(row)*vectorSize), word(row, block))
		}
	}
	w.LoadImmediate(bits32, x0, 4*chaChaSize)
	w.Return()
}

// transpose swaps the rows and columns of the ints in four registers, by way of four others.
func (a *assembler) transpose(first, spares reg) {
	for _, pass := range [][2]reg{{spares, first}, {first, spares}} {
		for i := range reg(4) {
			a.lanes([...]opcode{vZip1, vZip2}[i%2], bits32, pass[0]+i, pass[1]+i/2, pass[1]+i/2+2)
		}
	}
}
