package arm64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// Poly1305 (RFC 8439, 2.5) takes four blocks at a time. A number modulo 2¹³⁰-5 is in one lane of five vectors of ints, as
// limbs of 26 bits that may each run a few bits over. The library's limbs are the same, but are longs and have signs.

// The first of the vectors that hold each value. A wrapped limb is one of the factor's upper four, times 2¹³⁰ modulo the
// prime. A product has longs, for the lower two lanes and the upper.
const (
	polySum, polyFactor, polyWrapped, polyLower, polyUpper = v0, v0 + 5, v0 + 10, v0 + 14, v0 + 19
	polyIntMask, polyLongMask, polyOne, polyTemp           = v0 + 24, v0 + 25, v0 + 26, v0 + 27

	polyLimbs reg = 5
)

const polyLanes, polyLimbBits = 4, 26

// polyWriter has the arithmetic of that routine.
type polyWriter struct{ *routineWriter }

// poly1305 starts with the blocks that leave a multiple of four, in the last lanes. In the end, each lane is
// multiplied by the key once for each block from its last one on.
func (w *routineWriter) poly1305() {
	const data, index, blocks, sum, key = x1, x2, x3, x4, x5
	const pending = polyUpper
	p, done := polyWriter{w}, w.NewLabel()
	w.jumpIfZero(bits32, blocks, true, done)
	w.Locate(data, index, 0)
	w.spreadConstant(bits32, polyIntMask, 1<<polyLimbBits-1)
	w.spreadConstant(bits64, polyLongMask, 1<<polyLimbBits-1)
	w.spreadConstant(bits32, polyOne, 1)
	p.raiseKey(key)

	p.fetch(pending, sum)
	p.each(func(limb reg) { w.clearVector(polySum + limb) })
	again := w.Here()
	p.absorb(pending, vLd4r, data)
	p.each(func(limb reg) {
		w.extract(polySum+limb, polySum+limb, pending+limb, 4)
		w.clearVector(pending + limb)
	})
	w.step(blocks, -1)
	w.TestImmediate(bits32, emit.In(blocks), polyLanes-1)
	w.JumpIf(emit.NotEqual, again)

	w.WhileAtLeast(blocks, polyLanes, func() {
		p.multiply(vUmullByFirst, vUmlalByFirst)
		p.absorb(polySum, vLd4, data)
	})
	p.multiply(vUmull, vUmlal)
	p.each(func(limb reg) { w.lanes(vUaddlv, bits32, polySum+limb, polySum+limb, none) })
	p.carry([]reg{polySum}, 0, 1, 2, 3, 4)
	w.LoadAddress(bits64, sum, w.Field(sum, 0))
	p.each(func(limb reg) { w.Store(bits64, limbAt(sum, limb), polySum+limb) })
	w.Bind(done)
	w.Return()
}

func (polyWriter) each(do func(limb reg)) {
	for limb := range polyLimbs {
		do(limb)
	}
}

func limbAt(array, limb reg) operand { return emit.At(array, heap.ElementsOffset+8*int32(limb)) }

// fetch puts the number in an array into the first lane. It adds a multiple of the prime that makes it positive.
func (p polyWriter) fetch(x, array reg) {
	const multiple = 64
	p.LoadAddress(bits64, x0, p.Field(array, 0))
	p.each(func(limb reg) {
		p.Load(bits64, temp, limbAt(x0, limb))
		if addend := [polyLimbs]int64{0: -5 * multiple, 4: multiple << polyLimbBits}[limb]; addend != 0 {
			p.withConstant(opAdd, bits64, temp, temp, addend)
		}
		p.copy(bits64, x+limb, temp)
	})
	p.carry([]reg{x}, 0, 1, 2, 3, 4)
}

// raiseKey makes the factor the fourth, third, second and first powers of the key, as the product of r², r², r², r and
// r², r, 1, 1.
func (p polyWriter) raiseKey(key reg) {
	takeAsFactor := func(source func(limb reg)) {
		p.each(func(limb reg) {
			if source(limb); limb > 0 { // times 4 + 1
				p.shiftLanes(vShl, bits32, polyTemp, polyFactor+limb, 2)
				p.lanes(vAdd, bits32, polyWrapped+limb-1, polyTemp, polyFactor+limb)
			}
		})
	}
	p.fetch(polySum, key)
	takeAsFactor(func(limb reg) {
		p.spread(bits32, polySum+limb, polySum+limb)
		p.copy(bits128, polyFactor+limb, polySum+limb)
	})
	p.multiply(vUmull, vUmlal)
	const nothing = polyLower
	p.clearVector(nothing)
	takeAsFactor(func(limb reg) {
		p.extract(polySum+limb, polySum+limb, polyFactor+limb, 4)
		p.extract(polyFactor+limb, polySum+limb, [...]reg{polyOne, nothing}[min(limb, 1)], 8)
	})
	p.multiply(vUmull, vUmlal)
	takeAsFactor(func(limb reg) { p.copy(bits128, polyFactor+limb, polySum+limb) })
}

// absorb adds to a number the blocks that an instruction loads, each with a one above it.
func (p polyWriter) absorb(x reg, load opcode, data reg) {
	const words = polyLower
	p.transferLanes(load, bits32, words, data)
	p.each(func(limb reg) {
		part, start := words, uint8(limb)*polyLimbBits
		if limb > 0 {
			above := words + limb
			if part = polyTemp; limb == polyLimbs-1 {
				above = polyOne
			}
			p.shiftLanes(vUshr, bits32, part, words+limb-1, start%32)
			p.shiftLanes(vSli, bits32, part, above, 32-start%32)
		}
		p.registers(vAnd, polyTemp, part, polyIntMask)
		p.lanes(vAdd, bits32, x+limb, x+limb, polyTemp)
	})
}

// multiply multiplies the sum by the factor. It takes the instructions that start a product, and add to it.
func (p polyWriter) multiply(start, goOn opcode) {
	products := []reg{polyLower, polyUpper}
	p.each(func(i reg) {
		p.each(func(limb reg) {
			factor := polyWrapped + limb + polyLimbs - 1 - i
			if i <= limb {
				factor = polyFactor + limb - i
			}
			for half, product := range products {
				p.lanes([...]opcode{start, goOn}[min(i, 1)].ofHalf(half), bits32, product+limb, polySum+i, factor)
			}
		})
	})
	p.carry(products, 3, 0, 4, 1, 2, 0, 3) // two chains, which overlap
	p.each(func(limb reg) { p.lanes(vUzp1, bits32, polySum+limb, polyLower+limb, polyUpper+limb) })
}

// carry passes on the excess of some limbs of numbers in longs. That of the top one is worth five at the bottom.
func (p polyWriter) carry(numbers []reg, limbs ...reg) {
	for _, limb := range limbs {
		for _, x := range numbers {
			if p.shiftLanes(vSsra, bits64, x+(limb+1)%polyLimbs, x+limb, polyLimbBits); limb == polyLimbs-1 {
				p.shiftLanes(vSshr, bits64, polyTemp, x+limb, polyLimbBits)
				p.shiftLanes(vShl, bits64, polyTemp, polyTemp, 2)
				p.lanes(vAdd, bits64, x, x, polyTemp)
			}
			p.registers(vAnd, x+limb, x+limb, polyLongMask)
		}
	}
}
