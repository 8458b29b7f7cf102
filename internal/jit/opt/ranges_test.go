package opt

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

func TestBoundsHoldEveryResult(t *testing.T) {
	random, s := rand.New(rand.NewPCG(3, 4)), newSketch()
	for _, typ := range []ssa.Type{ssa.Int, ssa.Long} {
		pick := func(t ssa.Type) int64 {
			if all := boundsOfType(t); random.IntN(4) == 0 {
				return [...]int64{all.low, all.high, 0, -1, math.MaxInt32}[random.IntN(5)]
			}
			return int64(random.Uint64()) >> (64 - t.Bits() + random.Int64N(t.Bits()))
		}
		around := func(t ssa.Type, n int64) bounds {
			if other := pick(t); random.IntN(3) > 0 {
				return between(min(n, other), max(n, other))
			}
			return between(n, n)
		}
		for _, op := range []ssa.Op{ssa.Add, ssa.Sub, ssa.Mul, ssa.Div, ssa.Rem, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.ShrUnsigned} {
			right := typ
			if op >= ssa.Shl {
				right = ssa.Int
			}
			for range 5000 {
				x, y := pick(typ), pick(right)
				result, ok := s.ConstantBits(s.Binary(op, s.Constant(typ, x), s.Constant(right, y)))
				xs, ys := around(typ, x), around(right, y)
				if r := combine(op, typ, xs, ys); ok && r.within(boundsOfType(typ)) && (result < r.low || result > r.high) {
					t.Fatalf("%s %d %s %d = %d, but %v and %v give %v", typ, x, op, y, result, xs, ys, r)
				}
			}
		}
	}
}
