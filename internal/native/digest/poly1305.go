package digest

import (
	"encoding/binary"
	"math/bits"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The library holds a number modulo 2¹³⁰-5 as five signed limbs, each worth 2²⁶ times the one before.
const (
	limbBits = 26
	limbMask = 1<<limbBits - 1
)

// wide is the same number in 64-bit words, which need a sixth of the multiplications.
type wide struct{ low, high, top uint64 }

// widen adds a multiple of the modulus, which must be enough to make the sum positive.
func widen(limbs []int64, multiple int64) wide {
	var l [5]uint64
	carry := -5 * multiple
	for i := range l {
		carry += limbs[i]
		l[i], carry = uint64(carry&limbMask), carry>>limbBits
	}
	return wide{l[0] | l[1]<<26 | l[2]<<52, l[2]>>12 | l[3]<<14 | l[4]<<40, l[4]>>24 + uint64(carry+multiple)<<2}
}

func (x wide) narrow(limbs []int64) {
	for i, limb := range [...]uint64{x.low & limbMask, x.low >> 26 & limbMask, (x.low>>52 | x.high<<12) & limbMask, x.high >> 14 & limbMask, x.high>>40 | x.top<<24} {
		limbs[i] = int64(limb)
	}
}

// folded brings the bits from 130 up down to the bottom, where each is worth five. It leaves top at most 4.
func (x wide) folded() wide {
	low, carry := bits.Add64(x.low, x.top>>2*5, 0)
	high, carry := bits.Add64(x.high, 0, carry)
	top, _ := bits.Add64(x.top&3, 0, carry)
	return wide{low, high, top}
}

// absorbBlocks is Poly1305's loop over whole blocks (RFC 8439, 2.5). It takes no branch on the data or the key.
func absorbBlocks(h, r wide, data []byte) wide {
	// The key is clamped to 60 bits a word, and the high word to a multiple of 4. So no sum here overflows, and
	// r.high·2¹²⁸ comes to this.
	wrapped := r.high + r.high>>2
	for ; len(data) >= 16; data = data[16:] {
		low, carry := bits.Add64(h.low, binary.LittleEndian.Uint64(data), 0)
		high, carry := bits.Add64(h.high, binary.LittleEndian.Uint64(data[8:]), carry)
		top, _ := bits.Add64(h.top, 1, carry) // one instruction, where a sum with the carry would take three

		first, above := sumOfProducts(low, r.low, high, wrapped)
		second, third := sumOfProducts(low, r.high, high, r.low)
		second, carry = bits.Add64(second, top*wrapped+above, 0)
		third, _ = bits.Add64(third, top*r.low, carry)
		h = wide{first, second, third}.folded()
	}
	return h
}

func sumOfProducts(a, b, c, d uint64) (low, high uint64) {
	high, low = bits.Mul64(a, b)
	otherHigh, otherLow := bits.Mul64(c, d)
	low, carry := bits.Add64(low, otherLow, 0)
	high, _ = bits.Add64(high, otherHigh, carry)
	return low, high
}

// processBlocks takes an array, an offset and a length, which the library has checked, and the limbs of the sum and the key.
func processBlocks(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const bytesBetweenPolls, enough = 64 << 10, 64
	for start, end := int(a.Int(2)), int(a.Int(2)+a.Int(3)); start < end; start += bytesBetweenPolls {
		sum, key := heap.Elements[int64](t.Space, a.Ref(4)), heap.Elements[int64](t.Space, a.Ref(5))
		data := heap.Elements[byte](t.Space, a.Ref(1))[start:min(start+bytesBetweenPolls, end)]
		absorbBlocks(widen(sum, enough).folded(), widen(key, 0), data).narrow(sum)
		t.Poll()
	}
	return 0, nil
}
