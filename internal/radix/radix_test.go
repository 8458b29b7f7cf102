package radix

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func agrees[W Word](t *testing.T, words []W, floating bool, compare func(a, b W) int) {
	t.Helper()
	want := slices.SortedFunc(slices.Values(words), compare)
	if Sort(words, floating); !slices.Equal(words, want) {
		t.Fatalf("%d words of %T are out of order (floating: %v)", len(words), words, floating)
	}
}

func TestSortAgreesWithComparison(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		n, skew := random.IntN(1<<random.IntN(14)), 1+random.IntN(64)
		ints, longs, floats, doubles := make([]uint32, n), make([]uint64, n), make([]uint32, n), make([]uint64, n)
		for i := range n {
			x := int64(random.Uint64()) >> (64 - skew + random.IntN(skew))
			ints[i], longs[i], floats[i], doubles[i] = uint32(x), uint64(x), math.Float32bits(float32(x)/3), math.Float64bits(float64(x)/3)
		}
		if runs := random.IntN(80); runs > 0 && runs < 40 {
			for run := range slices.Chunk(ints, n/runs+1) {
				slices.Sort(run)
			}
		}
		agrees(t, ints, false, func(a, b uint32) int { return cmp.Compare(int32(a), int32(b)) })
		agrees(t, longs, false, func(a, b uint64) int { return cmp.Compare(int64(a), int64(b)) })
		agrees(t, floats, true, func(a, b uint32) int { return cmp.Compare(math.Float32frombits(a), math.Float32frombits(b)) })
		agrees(t, doubles, true, func(a, b uint64) int { return cmp.Compare(math.Float64frombits(a), math.Float64frombits(b)) })
	}
}
