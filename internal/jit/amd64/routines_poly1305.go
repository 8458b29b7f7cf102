package amd64

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
)

// Poly1305 (RFC 8439, 2.5) takes eight blocks at a time, with AVX-512's 52-bit multiplications. A number modulo 2¹³⁰-5
// is in one lane of three vectors, as limbs of 44, 44 and 42 bits that may each run a few bits over.

const (
	vMultiplyAddLow  = wide | prefix66 | escape0F38 | 0xB4
	vMultiplyAddHigh = wide | prefix66 | escape0F38 | 0xB5
	vPickLongs       = wide | prefix66 | escape0F38 | 0x76 // from both sources, by the indices in the destination
	vSpreadLong      = wide | vPbroadcastq
	vAlignLongs      = wide | prefix66 | escape0F3A | 0x03
	vMoveLongs       = wide | prefix66 | escape0F | 0x6F
	vAddLongs        = wide | prefix66 | escape0F | 0xD4
	vAndLongs        = wide | prefix66 | escape0F | 0xDB
	vShiftLongs      = wide | prefix66 | escape0F | 0x73
	vMaskFromBits    = escape0F | 0x92
)

// The first of the vectors that hold each value. A wrapped limb is one of the factor's upper two, times 2¹³² modulo the prime.
const (
	polySum, polyFactor, polyWrapped = xmm0, xmm0 + 3, xmm0 + 6
	polyLow, polyHigh, polyTemp      = xmm0 + 8, xmm0 + 11, xmm0 + 14

	polyLimbs     reg = 3
	polyLanes         = zmmSize / 8
	polyBlockSize     = 16
	polyLimbBits      = 44
	polyTopBits       = 42
)

// polyWriter has the arithmetic of that routine.
type polyWriter struct{ *routineWriter }

// poly1305 reads and writes numbers as the library holds them: in five signed limbs, each worth 2²⁶ times the one before.
func (w *routineWriter) poly1305() {
	const data, index, blocks, sum, key = rsi, rdx, rcx, r8, r9
	p, few, rest := polyWriter{w}, w.NewLabel(), w.NewLabel()
	w.Locate(data, index, 0)
	p.fetch(polySum, key)
	p.takeAsFactor()
	w.JumpIfCount(blocks, below, polyLanes, few)
	for range 3 {
		p.multiply(0)
		p.takeAsFactor()
	}
	p.fetch(polySum, sum)
	for limb := range polyLimbs {
		w.lanes(zmmSize, vAndLongs, polySum+limb, polySum+limb, w.Constant([polyLanes]int64{-1}))
	}
	p.absorbGroup(data)
	w.Advance(blocks, -polyLanes)
	w.WhileAtLeast(blocks, polyLanes, func() {
		p.multiply(0)
		p.absorbGroup(data)
	})
	p.joinLanes(key)
	w.Jump(rest)

	w.Bind(few)
	p.fetch(polySum, sum)
	w.Bind(rest)
	w.WhileAtLeast(blocks, 1, func() {
		p.spreadLong(polyLow, at(data, 0))
		p.spreadLong(polyHigh, at(data, 8))
		p.absorb()
		p.multiply(0)
		w.Advance(data, polyBlockSize)
	})
	p.deposit(sum)
	w.vzeroupper()
	w.Return()
}

// joinLanes leaves the whole sum in every lane, and the key as the factor. A lane is multiplied once for each block from
// its last one on.
func (p polyWriter) joinLanes(key reg) {
	const pending, mask reg = rdx, 1
	p.fetch(polyFactor, key)
	p.wrapFactor()
	p.LoadImmediate(bits32, pending, 1<<polyLanes-1)
	again := p.Here()
	p.vex(bits32, vMaskFromBits, mask, unused, in(pending))
	p.multiply(mask)
	p.ShiftBy(shr, bits32, pending, 1)
	p.JumpIf(notEqual, again)
	for limb := range polyLimbs {
		for distance := uint8(polyLanes / 2); distance > 0; distance /= 2 {
			p.lanesWith(zmmSize, vAlignLongs, polyTemp, polySum+limb, polySum+limb, distance)
			p.add(polySum+limb, in(polyTemp))
		}
	}
	p.carry(polySum)
}

// absorbGroup adds the next block to each lane.
func (p polyWriter) absorbGroup(data reg) {
	p.lanes(zmmSize, vMovdqu, polyTemp, unused, at(data, 0))
	for half, words := range []reg{polyLow, polyHigh} {
		var indices [polyLanes]int64
		for lane := range indices {
			indices[lane] = int64(2*lane + half)
		}
		p.lanes(zmmSize, vMovdqu, words, unused, p.Constant(indices))
		p.lanes(zmmSize, vPickLongs, words, polyTemp, at(data, zmmSize))
	}
	p.absorb()
	p.Advance(data, polyLanes*polyBlockSize)
}

// absorb adds the blocks whose halves are in polyLow and polyHigh, each with a one above it.
func (p polyWriter) absorb() {
	const middle = polyLow + 1
	p.shiftRight(middle, polyLow, polyLimbBits)
	p.addShifted(middle, polyHigh, 64-polyLimbBits)
	p.shiftRight(polyLow+2, polyHigh, 2*polyLimbBits-64)
	p.keep(polyLow, polyLow, polyLimbBits)
	p.keep(middle, middle, polyLimbBits)
	p.add(polyLow+2, p.inEveryLane(1<<(128-2*polyLimbBits)))
	for limb := range polyLimbs {
		p.add(polySum+limb, in(polyLow+limb))
	}
}

// multiply multiplies the sum by the factor, in the lanes of a mask register or else in all.
func (p polyWriter) multiply(mask reg) {
	const productBits = 52
	for limb := range polyLimbs {
		for half, product := range []reg{polyLow + limb, polyHigh + limb} {
			p.packed(vPxor, product, product, in(product))
			for i := range polyLimbs {
				factor := polyWrapped + limb + 2 - i
				if i <= limb {
					factor = polyFactor + limb - i
				}
				p.lanes(zmmSize, []opcode{vMultiplyAddLow, vMultiplyAddHigh}[half], product, polySum+i, in(factor))
			}
		}
	}
	p.addShifted(polyLow+1, polyHigh, productBits-polyLimbBits)
	p.addShifted(polyLow+2, polyHigh+1, productBits-polyLimbBits)
	p.addShifted(polyLow, polyHigh+2, productBits-polyTopBits) // five times
	p.addShifted(polyLow, polyHigh+2, productBits-polyTopBits+2)
	p.carry(polyLow)
	for limb := range polyLimbs {
		p.evex(zmmSize, vMoveLongs, polySum+limb, unused, in(polyLow+limb), mask)
	}
}

// carry passes on the excess of each limb, which may be negative but for the top one's. That is worth five at the bottom.
func (p polyWriter) carry(x reg) {
	for limb := x; limb < x+2; limb++ {
		p.shiftSigned(polyTemp, limb, polyLimbBits)
		p.keep(limb, limb, polyLimbBits)
		p.add(limb+1, in(polyTemp))
	}
	p.shiftRight(polyTemp, x+2, polyTopBits)
	p.keep(x+2, x+2, polyTopBits)
	p.add(x, in(polyTemp))
	p.addShifted(x, polyTemp, 2)
}

func (p polyWriter) takeAsFactor() {
	for limb := range polyLimbs {
		p.lanes(zmmSize, vMoveLongs, polyFactor+limb, unused, in(polySum+limb))
	}
	p.wrapFactor()
}

func (p polyWriter) wrapFactor() {
	for i := range reg(2) { // times 4 + 16
		p.shiftLeft(polyWrapped+i, polyFactor+1+i, 2)
		p.addShifted(polyWrapped+i, polyFactor+1+i, 4)
	}
}

// fetch puts the number in an array into every lane. It adds a multiple of the prime that makes it positive.
func (p polyWriter) fetch(x, array reg) {
	const multiple, narrow = 64, polyLow // narrow is the first of five
	for i := range reg(5) {
		p.spreadLong(narrow+i, p.Field(array, heap.ElementsOffset+8*int32(i)))
	}
	p.lanes(zmmSize, vAddLongs, x, narrow, p.inEveryLane(-5*multiple))
	p.addShifted(x, narrow+1, 26)
	p.shiftLeft(x+1, narrow+2, 8)
	p.shiftSigned(x+2, narrow+3, 10)
	p.keep(narrow+3, narrow+3, 10)
	p.addShifted(x+1, narrow+3, 34)
	p.addShifted(x+2, narrow+4, 16)
	p.add(x+2, p.inEveryLane(multiple<<polyTopBits))
	p.carry(x)
}

// deposit writes the sum of the first lane to an array.
func (p polyWriter) deposit(array reg) {
	const narrow = polyLow
	p.keep(narrow, polySum, 26)
	p.keep(narrow+1, polySum+1, 8)
	p.shiftLeft(narrow+1, narrow+1, 18)
	p.shiftRight(polyTemp, polySum, 26)
	p.add(narrow+1, in(polyTemp))
	p.shiftRight(narrow+2, polySum+1, 8)
	p.keep(narrow+2, narrow+2, 26)
	p.shiftRight(narrow+3, polySum+1, 34)
	p.keep(polyTemp, polySum+2, 16)
	p.addShifted(narrow+3, polyTemp, 10)
	p.shiftRight(narrow+4, polySum+2, 16)
	for i := range reg(5) {
		p.vex(bits64, vToBits, narrow+i, unused, p.Field(array, heap.ElementsOffset+8*int32(i)))
	}
}

func (p polyWriter) spreadLong(dst reg, source operand) {
	p.LoadAddress(bits64, rax, source) // evex would scale a displacement by the wrong size
	p.lanes(zmmSize, vSpreadLong, dst, unused, at(rax, 0))
}

func (p polyWriter) inEveryLane(n int64) operand {
	return p.Constant(slices.Repeat([]int64{n}, polyLanes))
}

func (p polyWriter) add(dst reg, src operand) { p.lanes(zmmSize, vAddLongs, dst, dst, src) }

// keep copies the lowest bits of each lane.
func (p polyWriter) keep(dst, src reg, bits uint8) {
	p.lanes(zmmSize, vAndLongs, dst, src, p.inEveryLane(1<<bits-1))
}

func (p polyWriter) addShifted(dst, src reg, bits uint8) {
	p.shiftLeft(polyTemp, src, bits)
	p.add(dst, in(polyTemp))
}

func (p polyWriter) shiftLeft(dst, src reg, bits uint8) {
	p.lanesWith(zmmSize, vShiftLongs, 6, dst, src, bits)
}

func (p polyWriter) shiftRight(dst, src reg, bits uint8) {
	p.lanesWith(zmmSize, vShiftLongs, 2, dst, src, bits)
}

func (p polyWriter) shiftSigned(dst, src reg, bits uint8) {
	p.lanesWith(zmmSize, wide|vShiftInts, 4, dst, src, bits)
}
