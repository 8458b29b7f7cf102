package amd64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// The routines for work that comes in pieces too small to be worth a call of Go.

const (
	opSHA256Rounds            = escape0F38 | 0xCB // two rounds, of the words in XMM0
	opSHA256Msg1              = escape0F38 | 0xCC
	opSHA256Msg2              = escape0F38 | 0xCD
	vAESEncrypt               = prefix66 | escape0F38 | 0xDC // the next opcode does the last round
	vAESDecrypt               = prefix66 | escape0F38 | 0xDE
	vPclmulqdq                = prefix66 | escape0F3A | 0x44
	vPunpcklqdq               = prefix66 | escape0F | 0x6C
	vPunpckhqdq               = prefix66 | escape0F | 0x6D
	vMulx                     = prefixF2 | escape0F38 | 0xF6
	addWithCarry   arithmetic = 2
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

// multiplyMagnitudes multiplies two ints at a time. An odd count is made up with the unused word of the array's header,
// which is zero and stays so.
func (w *routineWriter) multiplyMagnitudes() {
	const _ = uint(heap.ElementsOffset - heap.LengthOffset - 8)
	const x, xLength, y, yLength, z = rsi, rdx, rcx, r8, r9
	const xEnd, row, i, carry, high, low = rdi, rbx, rbp, r10, r12, rax
	swapInts := func(dst reg, src operand) {
		w.vex(bits64, vRorx, dst, unused, src)
		w.bytes(32)
	}
	w.apply(cmp, bits32, xLength, in(yLength))
	ordered := w.skipIf(belowEq) // the inner loop takes the longer
	w.encode(bits32, opXchg, x, in(y))
	w.encode(bits32, opXchg, xLength, in(yLength))
	w.land(ordered)
	for _, array := range []reg{x, y, z} {
		w.locate(array, regalloc.NoReg, 0)
	}
	w.lea(bits64, xEnd, indexed(x, xLength, 2, 0))
	w.lea(bits64, row, indexed(z, xLength, 2, 0))
	eachLimb := func(body func(product operand)) {
		w.load(bits32, i, in(yLength))
		again := w.here()
		body(indexed(row, i, 2, -8))
		w.applyImmediate(sub, bits64, in(i), 2)
		w.jumpIf(greater, again)
	}
	eachLimb(func(product operand) { w.storeImmediate(bits64, product, 0) })

	nextRow, done := w.here(), w.newLabel()
	swapInts(rdx, at(xEnd, -8))
	w.clear(carry)
	eachLimb(func(product operand) {
		swapInts(low, indexed(y, i, 2, -8))
		w.vex(bits64, vMulx, high, low, in(low))
		swapInts(scratch, product)
		for _, addend := range []reg{scratch, carry} {
			w.apply(add, bits64, low, in(addend))
			w.applyImmediate(addWithCarry, bits64, in(high), 0)
		}
		swapInts(low, in(low))
		w.store(bits64, product, low)
		w.load(bits64, carry, in(high))
	})
	// If both counts are odd the last carry is zero, and has no place.
	w.lea(bits64, scratch, indexed(row, i, 2, 0))
	w.apply(cmp, bits64, scratch, in(z))
	w.jumpIf(belowEq, done)
	swapInts(carry, in(carry))
	w.store(bits64, at(scratch, -8), carry)
	w.advance(row, -8)
	w.advance(xEnd, -8)
	w.apply(cmp, bits64, xEnd, in(x))
	w.jumpIf(above, nextRow)
	w.bind(done)
	w.ret()
}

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
	w.locate(data, index, 0)
	w.loadVector(xmm, xmm1, w.constant([]uint64{reciprocal, polynomial}))
	w.load(bits32, rax, in(sum))
	w.not(bits32, rax)
	w.whileAtLeast(n, 8, func() {
		w.apply(xor, bits64, rax, at(data, 0))
		reduce()
		w.advance(data, 8)
	})
	w.test(bits32, n)
	whole := w.skipIf(equal)
	w.lea(bits32, bits, indexed(regalloc.NoReg, n, 3, 0))
	w.vex(bits64, vShrx, sum, bits, in(rax)) // the part of the sum that no byte meets
	w.negate(bits32, bits)
	w.vex(bits64, vShrx, scratch, bits, indexed(data, n, 0, -8))
	w.apply(xor, bits64, rax, in(scratch))
	w.vex(bits64, vShlx, rax, bits, in(rax))
	reduce()
	w.apply(xor, bits32, rax, in(sum))
	w.land(whole)
	w.not(bits32, rax)
	w.ret()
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

// aesRounds enciphers or deciphers blocks in place, with the round keys in an int[]. Those are big-endian words, and
// for deciphering the last key comes first. It destroys RAX and XMM4, and expects the reversal of words in XMM5.
func (w *routineWriter) aesRounds(keys reg, decrypt bool, blocks ...reg) {
	const position, last, key = rax, scratch, xmm4
	applyKey := func(op opcode, src operand) {
		w.loadVector(xmm, key, src)
		w.packed(vPshufb, key, key, in(xmm5))
		for _, block := range blocks {
			w.packed(op, block, block, in(key))
		}
	}
	round, first, final := vAESEncrypt, field(keys, heap.ElementsOffset), at(last, 0)
	if decrypt {
		round, first, final = vAESDecrypt, field(keys, heap.ElementsOffset+halfSize), first
	}
	w.lea(bits64, position, first)
	w.load(bits32, last, field(keys, heap.LengthOffset))
	w.lea(bits64, last, indexed(position, last, 2, -halfSize))
	applyKey(vPxor, first)
	w.advance(position, halfSize)
	again := w.here()
	applyKey(round, at(position, 0))
	w.advance(position, halfSize)
	w.apply(cmp, bits64, position, in(last))
	w.jumpIf(below, again)
	applyKey(round+1, final)
}

func (w *routineWriter) aesBlock(decrypt bool) {
	const from, fromIndex, to, toIndex, keys = rsi, rdx, rcx, r8, r9
	w.locate(from, fromIndex, 0)
	w.locate(to, toIndex, 0)
	w.loadVector(xmm, xmm5, w.byteReversal(4))
	w.loadVector(xmm, xmm0, at(from, 0))
	w.aesRounds(keys, decrypt, xmm0)
	w.storeVector(xmm, at(to, 0), xmm0)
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
