package amd64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/platform"
)

// The routines for work that comes in pieces too small to be worth a call of Go.

const (
	opSHA256Rounds = escape0F38 | 0xCB // two rounds, of the words in XMM0
	opSHA256Msg1   = escape0F38 | 0xCC
	opSHA256Msg2   = escape0F38 | 0xCD
	vPclmulqdq     = prefix66 | escape0F3A | 0x44
	vPunpcklqdq    = prefix66 | escape0F | 0x6C
	vPunpckhqdq    = prefix66 | escape0F | 0x6D
	vShiftInts     = prefix66 | escape0F | 0x72 // by an immediate, in the direction that the register field gives
)

// The halves of its two sources that VPCLMULQDQ can multiply.
const lowLow, highLow, lowHigh, highHigh = 0x00, 0x01, 0x10, 0x11

// byteReversal returns the order for VPSHUFB that reverses each group of bytes, in a vector of any size.
func (w *routineWriter) byteReversal(group int) operand {
	order := make([]byte, zmmSize)
	for i := range order {
		order[i] = byte(i%halfSize ^ (group - 1))
	}
	return w.Constant(order)
}

// sha256 is the compression function of FIPS 180-4, 6.2.2.
func (w *routineWriter) sha256() {
	const data, index, blocks, state, constants = rsi, rdx, rcx, r8, r9
	const abef, cdgh, oldABEF, oldCDGH, temp, reversal, firstWords = xmm1, xmm2, xmm3, xmm4, xmm5, xmm5 + 1, xmm5 + 2
	const blockSize = 64
	words := func(group int32) reg { return firstWords + reg(group&3) } // four of the schedule
	abcd, efgh := w.Field(state, heap.ElementsOffset), w.Field(state, heap.ElementsOffset+halfSize)
	w.Locate(data, index, 0)
	w.loadVector(xmm, reversal, w.byteReversal(4))
	w.packedWith(vPshufd, xmm0, unused, abcd, swapNeighbors)
	w.packedWith(vPshufd, temp, unused, efgh, swapNeighbors)
	w.packed(vPunpcklqdq, abef, temp, in(xmm0))
	w.packed(vPunpckhqdq, cdgh, temp, in(xmm0))
	w.WhileAtLeast(blocks, 1, func() {
		w.loadVector(xmm, oldABEF, in(abef))
		w.loadVector(xmm, oldCDGH, in(cdgh))
		for group := range int32(16) {
			if current := words(group); group < 4 {
				w.loadVector(xmm, current, at(data, group*halfSize))
				w.packed(vPshufb, current, current, in(reversal))
			} else {
				w.encode(bits32, opSHA256Msg1, current, in(words(group-3)))
				w.packedWith(vPalignr, temp, words(group-1), in(words(group-2)), 4)
				w.packed(vPaddd, current, current, in(temp))
				w.encode(bits32, opSHA256Msg2, current, in(words(group-1)))
			}
			w.packed(vPaddd, xmm0, words(group), w.Field(constants, heap.ElementsOffset+group*halfSize))
			w.encode(bits32, opSHA256Rounds, cdgh, in(abef))
			w.packedWith(vPshufd, xmm0, unused, in(xmm0), swapQuadwords)
			w.encode(bits32, opSHA256Rounds, abef, in(cdgh))
		}
		w.packed(vPaddd, abef, abef, in(oldABEF))
		w.packed(vPaddd, cdgh, cdgh, in(oldCDGH))
		w.Advance(data, blockSize)
	})
	for i, half := range []operand{efgh, abcd} {
		w.packed(vPunpcklqdq+opcode(i), temp, abef, in(cdgh))
		w.packedWith(vPshufd, temp, unused, in(temp), swapNeighbors)
		w.storeVector(xmm, half, temp)
	}
	w.Return()
}

// chaCha20 makes several blocks (RFC 8439, 2.3). A vector holds the same row of each block in a group.
func (w *routineWriter) chaCha20() {
	const state, stream, rounds, temp, groups, blockSize = rsi, rdx, rcx, xmm0, 3, 64
	const rotateLeft, shiftRight, shiftLeft reg = 1, 2, 6
	const a, b, c, d = 0, 1, 2, 3
	size := ymmSize
	if platform.HasFastAVX512() {
		size = zmmSize
	}
	perGroup := size / halfSize
	row := func(group, r int) reg { return xmm1 + reg(4*group+r) }
	initial := func(dst reg, group, r int) {
		source := w.Field(state, heap.ElementsOffset+int32(r)*halfSize)
		if r == a {
			source = w.Constant([]byte(emit.ChaChaConstants))
		}
		w.LoadAddress(bits64, rax, source) // evex would scale a displacement by the wrong size
		if w.lanes(size, vBroadcast128&^ymm, dst, unused, at(rax, 0)); r == d {
			counts := make([]int32, 4*perGroup)
			for i := range perGroup {
				counts[4*i] = int32(group*perGroup + i)
			}
			w.lanes(size, vPaddd, dst, dst, w.Constant(counts))
		}
	}
	rotate := func(x reg, bits uint8) {
		switch {
		case size == zmmSize:
			w.lanesWith(size, vShiftInts, rotateLeft, x, x, bits)
		case bits%8 == 0:
			w.packed(ymm|vPshufb, x, x, w.repeated(emit.ByteRotation(bits)))
		default:
			w.lanesWith(size, vShiftInts, shiftRight, temp, x, 32-bits)
			w.lanesWith(size, vShiftInts, shiftLeft, x, x, bits)
			w.packed(ymm|vPor, x, x, in(temp))
		}
	}
	mix := func(sum, addend, mixed int, rotation uint8) {
		for group := range groups {
			w.lanes(size, vPaddd, row(group, sum), row(group, sum), in(row(group, addend)))
			w.lanes(size, vPxor, row(group, mixed), row(group, mixed), in(row(group, sum)))
			rotate(row(group, mixed), rotation)
		}
	}
	eachRow := func(first int, do func(x reg, group, r int)) {
		for r := first; r <= d; r++ {
			for group := range groups {
				do(row(group, r), group, r)
			}
		}
	}
	eachRow(a, initial)
	w.LoadImmediate(bits32, rounds, 20)
	w.WhileAtLeast(rounds, 2, func() {
		const turnLeft, turnRight = 0x39, 0x93 // which makes columns of the diagonals, and then puts them back
		for _, turns := range [][4]uint8{{b: turnLeft, c: swapQuadwords, d: turnRight}, {b: turnRight, c: swapQuadwords, d: turnLeft}} {
			mix(a, b, d, 16)
			mix(c, d, b, 12)
			mix(a, b, d, 8)
			mix(c, d, b, 7)
			eachRow(b, func(x reg, _, r int) { w.lanesWith(size, vPshufd, x, unused, x, turns[r]) })
		}
	})
	eachRow(a, func(x reg, group, r int) {
		initial(temp, group, r)
		w.lanes(size, vPaddd, x, x, in(temp))
		for i := range perGroup {
			w.extractLane(size, temp, x, uint8(i))
			w.storeVector(xmm, w.Field(stream, heap.ElementsOffset+int32((group*perGroup+i)*blockSize+r*halfSize)), temp)
		}
	})
	w.LoadImmediate(bits32, rax, int64(groups*perGroup*blockSize))
	w.vzeroupper()
	w.Return()
}
