package arm64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// GHASH is computed as POLYVAL on reversed blocks, with the subkey multiplied by x (RFC 8452, appendix A). The
// processor multiplies only like halves of two vectors, so each power of the key is kept with its halves swapped too.
// Blocks and the sum are only ever swapped, which is how the library holds them.

const (
	hashedData, hashedBlocks = x1, x3

	hashSum, hashPolynomial, hashBlock     = v0, v1, v2
	productLow, productMiddle, productHigh = v3, v4, v5
	hashTemps, hashKey                     = v6, v6 + 4 // the powers of the key follow it

	hashPowers = 8
	// polyvalReduction is the upper half of the polynomial, without its highest term.
	polyvalReduction = -0x3E << 56
)

func power(n int) reg        { return hashKey + reg(2*(n-1)) }
func swappedPower(n int) reg { return power(n) + 1 }

func (w *routineWriter) ghash() {
	const index, state, subkey = x2, x4, x5
	sum, few := w.Field(state, heap.ElementsOffset), w.NewLabel()
	w.Locate(hashedData, index, 0)
	w.spreadConstant(bits64, hashPolynomial, polyvalReduction)
	w.Load(bits128, hashSum, sum)
	w.loadHashKey(subkey)
	w.JumpIfCount(hashedBlocks, emit.Below, 2*hashPowers, few)
	for i := 2; i <= hashPowers; i++ {
		w.multiplyByPower(swappedPower(i/2), i-i/2, true)
		w.reduceProduct(power(i), swappedPower(i))
	}
	w.absorbBlocks(hashPowers)
	w.Bind(few)
	w.absorbBlocks(1)
	w.Store(bits128, sum, hashSum)
	w.Return()
}

// loadHashKey takes no branch on the key.
func (w *routineWriter) loadHashKey(subkey reg) {
	const high, low, overflow = x0, x2, x6
	w.transferPair(opLdp, high, low, w.Field(subkey, heap.ElementsOffset))
	w.shift(emit.Sar, bits64, overflow, high, 63)
	w.general(opAdds, bits64, low, low, low)
	w.general(opAdcs, bits64, high, high, high)
	w.general(opSub, bits64, low, low, overflow)
	w.withConstant(opAnd, bits64, overflow, overflow, polyvalReduction)
	w.general(opEor, bits64, high, high, overflow)
	w.join(power(1), low, high)
	w.swapHalves(swappedPower(1), power(1))
}

// multiplyByPower starts a product in three overlapping parts, or adds to it.
func (w *routineWriter) multiplyByPower(swapped reg, n int, first bool) {
	for i, part := range []struct {
		into, factor reg
		half         int
	}{{productLow, swappedPower(n), 1}, {productHigh, swappedPower(n), 0}, {productMiddle, power(n), 0}, {productMiddle, power(n), 1}} {
		if first && i < 3 {
			w.registers(vPmull.ofHalf(part.half), part.into, swapped, part.factor)
			continue
		}
		term := hashTemps + reg(i)
		w.registers(vPmull.ofHalf(part.half), term, swapped, part.factor)
		w.registers(vEor, part.into, part.into, term)
	}
}

// reduceProduct takes two steps, each of which folds the lowest 64 bits of the product into the 128 above them.
func (w *routineWriter) reduceProduct(result, swapped reg) {
	for _, step := range [][3]reg{{productLow, productMiddle, productMiddle}, {productMiddle, productHigh, result}} {
		w.registers(vPmull, hashTemps, step[0], hashPolynomial)
		w.swapHalves(step[0], step[0])
		w.registers(vEor, step[1], step[1], step[0])
		w.registers(vEor, step[2], step[1], hashTemps)
	}
	w.swapHalves(swapped, result)
}

// absorbBlocks takes n at a time for one reduction, by multiplying each with the power of the key that it is due.
func (w *routineWriter) absorbBlocks(n int) {
	w.WhileAtLeast(hashedBlocks, int32(n), func() {
		for i := n - 1; i >= 0; i-- { // only the first has to wait for the sum
			w.Load(bits128, hashBlock, blockAt(hashedData, reg(i)))
			if w.lanes(vRev64, bits8, hashBlock, hashBlock, none); i == 0 {
				w.registers(vEor, hashBlock, hashBlock, hashSum)
			}
			w.multiplyByPower(hashBlock, n-i, i == n-1)
		}
		w.reduceProduct(hashSum, hashSum)
		w.step(hashedData, int32(n)*aesBlockSize)
	})
}
