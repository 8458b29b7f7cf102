package amd64

import "github.com/bromo-vm/bromo/internal/heap"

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

// byteReversal returns the order for VPSHUFB that reverses each group of bytes.
func (w *routineWriter) byteReversal(group int) operand {
	order := make([]byte, halfSize)
	for i := range order {
		order[i] = byte(i ^ (group - 1))
	}
	return w.constant(order)
}

// sha256 is the compression function of FIPS 180-4, 6.2.2.
func (w *routineWriter) sha256() {
	const data, index, blocks, state, constants = rsi, rdx, rcx, r8, r9
	const abef, cdgh, oldABEF, oldCDGH, temp, reversal, firstWords = xmm1, xmm2, xmm3, xmm4, xmm5, xmm5 + 1, xmm5 + 2
	const blockSize = 64
	words := func(group int32) reg { return firstWords + reg(group&3) } // four of the schedule
	abcd, efgh := field(state, heap.ElementsOffset), field(state, heap.ElementsOffset+halfSize)
	w.locate(data, index, 0)
	w.loadVector(xmm, reversal, w.byteReversal(4))
	w.packedWith(vPshufd, xmm0, unused, abcd, swapNeighbors)
	w.packedWith(vPshufd, temp, unused, efgh, swapNeighbors)
	w.packed(vPunpcklqdq, abef, temp, in(xmm0))
	w.packed(vPunpckhqdq, cdgh, temp, in(xmm0))
	w.whileAtLeast(blocks, 1, func() {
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
			w.packed(vPaddd, xmm0, words(group), field(constants, heap.ElementsOffset+group*halfSize))
			w.encode(bits32, opSHA256Rounds, cdgh, in(abef))
			w.packedWith(vPshufd, xmm0, unused, in(xmm0), swapQuadwords)
			w.encode(bits32, opSHA256Rounds, abef, in(cdgh))
		}
		w.packed(vPaddd, abef, abef, in(oldABEF))
		w.packed(vPaddd, cdgh, cdgh, in(oldCDGH))
		w.advance(data, blockSize)
	})
	for i, half := range []operand{efgh, abcd} {
		w.packed(vPunpcklqdq+opcode(i), temp, abef, in(cdgh))
		w.packedWith(vPshufd, temp, unused, in(temp), swapNeighbors)
		w.storeVector(xmm, half, temp)
	}
	w.ret()
}

// ghash computes POLYVAL on reversed blocks, with the subkey multiplied by x (RFC 8452, appendix A).
func (w *routineWriter) ghash() {
	const data, index, blocks, state, subkey = rsi, rdx, rcx, r8, r9
	const sum, key, polynomial, low, middle, temp = xmm0, xmm1, xmm2, xmm3, xmm4, xmm5
	w.locate(data, index, 0)
	w.loadVector(xmm, polynomial, w.constant([]uint64{1, 0xC2 << 56}))
	w.load(bits64, rdx, field(subkey, heap.ElementsOffset))
	w.load(bits64, rax, field(subkey, heap.ElementsOffset+8))
	w.apply(add, bits64, rax, in(rax))
	w.apply(addWithCarry, bits64, rdx, in(rdx))
	w.vex(bits64, vFromBits, key, unused, in(rax))
	w.vex(bits64, vFromBits, temp, unused, in(rdx))
	w.packed(vPunpcklqdq, key, key, in(temp))
	fits := w.skipIf(aboveEq)
	w.packed(vPxor, key, key, in(polynomial))
	w.land(fits)

	w.packedWith(vPshufd, sum, unused, field(state, heap.ElementsOffset), swapQuadwords)
	w.whileAtLeast(blocks, 1, func() {
		w.loadVector(xmm, temp, at(data, 0))
		w.packed(vPshufb, temp, temp, w.byteReversal(halfSize))
		w.packed(vPxor, sum, sum, in(temp))
		w.packedWith(vPclmulqdq, low, sum, in(key), lowLow)
		w.packedWith(vPclmulqdq, middle, sum, in(key), highLow)
		w.packedWith(vPclmulqdq, temp, sum, in(key), lowHigh)
		w.packedWith(vPclmulqdq, sum, sum, in(key), highHigh)
		w.packed(vPxor, middle, middle, in(temp))
		// Each step of the reduction folds the lowest 64 bits into the 128 above them.
		for _, step := range [][2]reg{{low, middle}, {middle, sum}} {
			w.packedWith(vPclmulqdq, temp, step[0], in(polynomial), lowHigh)
			w.packedWith(vPshufd, step[0], unused, in(step[0]), swapQuadwords)
			w.packed(vPxor, step[1], step[1], in(step[0]))
			w.packed(vPxor, step[1], step[1], in(temp))
		}
		w.advance(data, halfSize)
	})
	w.packedWith(vPshufd, sum, unused, in(sum), swapQuadwords)
	w.storeVector(xmm, field(state, heap.ElementsOffset), sum)
	w.ret()
}

// chaCha20 makes four blocks (RFC 8439, 2.3). A vector holds the same row of two of them.
func (w *routineWriter) chaCha20() {
	const state, stream, rounds, temp, pairs, blockSize = rsi, rdx, rcx, xmm0, 2, 64
	const shiftRight, shiftLeft reg = 2, 6
	const a, b, c, d = 0, 1, 2, 3
	row := func(pair, r int) reg { return xmm1 + reg(4*pair+r) }
	eachPair := func(do func(pair int)) {
		for pair := range pairs {
			do(pair)
		}
	}
	initial := func(dst reg, pair, r int) {
		if r == a { // the Java body does not read these from the state either
			w.loadVector(ymm, dst, w.repeated([]byte("expand 32-byte k")))
			return
		}
		if w.packed(vBroadcast128, dst, unused, field(state, heap.ElementsOffset+int32(r)*halfSize)); r == d {
			w.packed(ymm|vPaddd, dst, dst, w.constant([8]int32{0: int32(2 * pair), 4: int32(2*pair + 1)}))
		}
	}
	mix := func(sum, addend, mixed int, rotation uint8) {
		eachPair(func(pair int) {
			x := row(pair, mixed)
			w.packed(ymm|vPaddd, row(pair, sum), row(pair, sum), in(row(pair, addend)))
			w.packed(ymm|vPxor, x, x, in(row(pair, sum)))
			if rotation%8 == 0 {
				var order [halfSize]byte
				for i := range byte(halfSize) {
					order[i] = i&^3 | (i-rotation/8)&3
				}
				w.packed(ymm|vPshufb, x, x, w.repeated(order))
				return
			}
			w.packedWith(ymm|vShiftInts, shiftRight, temp, in(x), 32-rotation)
			w.packedWith(ymm|vShiftInts, shiftLeft, x, in(x), rotation)
			w.packed(ymm|vPor, x, x, in(temp))
		})
	}
	for r := range 4 {
		eachPair(func(pair int) { initial(row(pair, r), pair, r) })
	}
	w.loadImmediate(bits32, rounds, 20)
	w.whileAtLeast(rounds, 2, func() {
		const turnLeft, turnRight = 0x39, 0x93 // which makes columns of the diagonals, and then puts them back
		for _, turns := range [][4]uint8{{b: turnLeft, c: swapQuadwords, d: turnRight}, {b: turnRight, c: swapQuadwords, d: turnLeft}} {
			mix(a, b, d, 16)
			mix(c, d, b, 12)
			mix(a, b, d, 8)
			mix(c, d, b, 7)
			for r := b; r <= d; r++ {
				eachPair(func(pair int) { w.packedWith(ymm|vPshufd, row(pair, r), unused, in(row(pair, r)), turns[r]) })
			}
		}
	})
	for r := range 4 {
		eachPair(func(pair int) {
			initial(temp, pair, r)
			w.packed(ymm|vPaddd, temp, temp, in(row(pair, r)))
			offset := heap.ElementsOffset + int32(2*pair*blockSize+r*halfSize)
			w.storeVector(xmm, field(stream, offset), temp)
			w.packedWith(vExtract128, temp, unused, field(stream, offset+blockSize), 1)
		})
	}
	w.loadImmediate(bits32, rax, 2*pairs*blockSize)
	w.vzeroupper()
	w.ret()
}
