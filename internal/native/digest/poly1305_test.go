package digest

import (
	"bytes"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func valueOf(limbs []int64) *big.Int {
	sum := new(big.Int)
	for _, limb := range slices.Backward(limbs) {
		sum.Lsh(sum, limbBits).Add(sum, big.NewInt(limb))
	}
	return sum
}

func TestPoly1305AgreesWithItsDefinition(t *testing.T) {
	random, modulus := rand.NewChaCha8([32]byte{}), valueOf([]int64{-5, 0, 0, 0, 1 << limbBits})
	for round := range 2000 {
		r, data := wide{low: random.Uint64(), high: random.Uint64()}, make([]byte, 16*(round%7))
		_, _ = random.Read(data) // it never fails
		if round%3 == 0 {
			r, data = wide{low: ^uint64(0), high: ^uint64(0)}, bytes.Repeat([]byte{0xFF}, len(data))
		}
		r.low, r.high = r.low&0x0FFFFFFC0FFFFFFF, r.high&0x0FFFFFFC0FFFFFFC
		sum, key := make([]int64, 5), make([]int64, 5)
		for i := range sum {
			sum[i] = int64(random.Uint64()) >> 35
		}
		r.narrow(key)
		key[0], key[1] = key[0]-1<<limbBits, key[1]+1

		want := valueOf(sum)
		for block := range slices.Chunk(data, 16) {
			number := append(slices.Clone(block), 1)
			slices.Reverse(number)
			want.Add(want, new(big.Int).SetBytes(number)).Mul(want, valueOf(key))
		}
		absorbBlocks(widen(sum, 64).folded(), widen(key, 0), data).narrow(sum)
		if got := valueOf(sum); got.Mod(got, modulus).Cmp(want.Mod(want, modulus)) != 0 {
			t.Fatalf("round %d gives %x, want %x", round, got, want)
		}
	}
}
