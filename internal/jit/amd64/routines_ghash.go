package amd64

import (
	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// polyval writes the parts of GHASH, which it computes as POLYVAL on reversed blocks with the subkey multiplied by x
// (RFC 8452, appendix A). Each 128-bit lane of its vectors is a sum of its own.
type polyval struct {
	*routineWriter
	size int // of the vectors
}

// The registers of polyval.
const (
	hashedData, hashedBlocks, hashSubkey = rsi, rcx, r9

	hashSum, hashPolynomial, hashTemp      = xmm0, xmm1, xmm2
	productLow, productMiddle, productHigh = xmm3, xmm4, xmm5
	hashBlock, hashKey                     = xmm5 + 1, xmm5 + 2 // the powers of the key follow it
	hashPowers                             = 8
)

func (w *routineWriter) ghash() {
	const index, state = rdx, r8
	p := polyval{w, xmmSize}
	w.Locate(hashedData, index, 0)
	w.loadVector(xmm, hashPolynomial, w.Constant([]uint64{1, 0xC2 << 56}))
	w.packedWith(vPshufd, hashSum, unused, w.Field(state, heap.ElementsOffset), swapQuadwords)
	p.loadKey()
	if platform.HasFastAVX512() && cpu.X86.HasAVX512VPCLMULQDQ {
		p.ifAtLeast(2*hashPowers*blocksInZmm, p.absorbInterleaved)
	}
	p.ifAtLeast(2*hashPowers, func() {
		p.raiseKey(hashPowers)
		w.WhileAtLeast(hashedBlocks, hashPowers, func() { p.absorb(hashPowers) })
	})
	w.WhileAtLeast(hashedBlocks, 1, func() { p.absorb(1) })
	w.packedWith(vPshufd, hashSum, unused, in(hashSum), swapQuadwords)
	w.storeVector(xmm, w.Field(state, heap.ElementsOffset), hashSum)
	w.Return()
}

func (p polyval) ifAtLeast(blocks int32, body func()) {
	fewer := p.NewLabel()
	p.JumpIfCount(hashedBlocks, below, blocks, fewer)
	body()
	p.Bind(fewer)
}

func (p polyval) loadKey() {
	p.Load(bits64, rdx, p.Field(hashSubkey, heap.ElementsOffset))
	p.Load(bits64, rax, p.Field(hashSubkey, heap.ElementsOffset+8))
	p.Apply(add, bits64, rax, in(rax))
	p.Apply(addWithCarry, bits64, rdx, in(rdx))
	p.vex(bits64, vFromBits, hashKey, unused, in(rax))
	p.vex(bits64, vFromBits, hashTemp, unused, in(rdx))
	p.packed(vPunpcklqdq, hashKey, hashKey, in(hashTemp))
	fits := p.SkipIf(aboveEq)
	p.packed(vPxor, hashKey, hashKey, in(hashPolynomial))
	p.Land(fits)
}

func power(n int) reg { return hashKey + reg(n-1) }

// raiseKey computes the powers of the key up to the nth.
func (p polyval) raiseKey(n int) {
	for i := 2; i <= n; i++ {
		p.multiply(power(i/2), power(i-i/2), true)
		p.reduce(power(i))
	}
}

// multiply starts a product in three overlapping parts, or adds to it.
func (p polyval) multiply(x, y reg, first bool) {
	for _, part := range []struct {
		into   reg
		halves uint8
	}{{productLow, lowLow}, {productMiddle, highLow}, {productMiddle, lowHigh}, {productHigh, highHigh}} {
		if first && part.halves != lowHigh {
			p.lanesWith(p.size, vPclmulqdq, part.into, x, y, part.halves)
			continue
		}
		p.lanesWith(p.size, vPclmulqdq, hashTemp, x, y, part.halves)
		p.lanes(p.size, vPxor, part.into, part.into, in(hashTemp))
	}
}

// reduce takes two steps, each of which folds the lowest 64 bits of the product into the 128 above them.
func (p polyval) reduce(result reg) {
	for _, step := range [][3]reg{{productLow, productMiddle, productMiddle}, {productMiddle, productHigh, result}} {
		p.lanesWith(p.size, vPclmulqdq, hashTemp, step[0], hashPolynomial, lowHigh)
		p.lanesWith(p.size, vPshufd, step[0], unused, step[0], swapQuadwords)
		p.lanes(p.size, vPxor, step[1], step[1], in(step[0]))
		p.lanes(p.size, vPxor, step[2], step[1], in(hashTemp))
	}
}

// absorb takes n vectors of data for one reduction, by multiplying each with the power of the key that it is due.
func (p polyval) absorb(n int) {
	for i := n - 1; i >= 0; i-- { // only the first has to wait for the sum
		p.lanes(p.size, vMovdqu, hashBlock, unused, at(hashedData, int32(i*p.size)))
		if p.lanes(p.size, vPshufb, hashBlock, hashBlock, p.byteReversal(aesBlockSize)); i == 0 {
			p.lanes(p.size, vPxor, hashBlock, hashBlock, in(hashSum))
		}
		p.multiply(hashBlock, power(n-i), i == n-1)
	}
	p.reduce(hashSum)
	p.Advance(hashedData, int32(n*p.size))
}

// absorbInterleaved hashes every fourth block in each lane, with the fourth power of the key. The lanes then join the
// next four blocks, which are what they line up with.
func (p polyval) absorbInterleaved() {
	wide, laneSums := polyval{p.routineWriter, zmmSize}, power(2)
	p.raiseKey(blocksInZmm)
	p.spreadLane(hashKey, power(blocksInZmm))
	p.spreadLane(hashPolynomial, hashPolynomial)
	wide.raiseKey(hashPowers)
	p.Advance(hashedBlocks, -blocksInZmm)
	p.WhileAtLeast(hashedBlocks, hashPowers*blocksInZmm, func() { wide.absorb(hashPowers) })

	p.lanes(zmmSize, vMovdqu, laneSums, unused, in(hashSum))
	p.packed(vPxor, hashSum, hashSum, in(hashSum))
	p.loadKey()
	for lane := range uint8(blocksInZmm) {
		p.extractLane(zmmSize, hashTemp, laneSums, lane)
		p.packed(vPxor, hashSum, hashSum, in(hashTemp))
		p.absorb(1)
	}
	p.vzeroupper()
}
