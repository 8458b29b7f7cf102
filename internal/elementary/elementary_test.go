package elementary

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

const precision = 200

func exactly(x float64) *big.Float { return big.NewFloat(x).SetPrec(precision) }

func exactExp(x *big.Float) *big.Float {
	const halvings, terms = 24, 14
	small, term, sum := new(big.Float).SetMantExp(x, -halvings), exactly(1), exactly(1)
	for n := 1; n <= terms; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), exactly(float64(n))))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// exactLog refines Go's logarithm by Newton's method.
func exactLog(x float64) *big.Float {
	y := exactly(math.Log(x))
	for range 2 {
		ratio := exactly(x)
		y.Add(y, ratio.Sub(ratio.Quo(ratio, exactExp(y)), exactly(1)))
	}
	return y
}

func TestErrorsStayBelowAnUlp(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	worst := map[string]float64{}
	check := func(name string, x, y float64, want *big.Float) {
		var c Calculator
		got := Function[float64](name)(&c, x, y)
		ulps, _ := new(big.Float).SetMantExp(new(big.Float).Sub(want, exactly(got)), FractionBits+1-want.MantExp(nil)).Float64()
		if c.Refused || math.Abs(ulps) > 0.9 {
			t.Fatalf("%s(%v, %v) = %v, which is %v ulps out (refused: %v)", name, x, y, got, ulps, c.Refused)
		}
		worst[name] = max(worst[name], math.Abs(ulps))
	}
	for range 5000 {
		spread := func() float64 { return (2*random.Float64() - 1) * 690 / float64(int(1)<<random.IntN(16)) }
		x, exponent := math.Exp(spread()), spread()
		logarithm := exactLog(x)
		check("exp", exponent, 0, exactExp(exactly(exponent)))
		check("log", x, 0, logarithm)
		y := exponent / math.Log(x)
		check("pow", x, y, exactExp(logarithm.Mul(logarithm, exactly(y))))
	}
	t.Log("worst errors:", worst)
}

func TestWholePowersAreExact(t *testing.T) {
	for base := 1.0; base < 2000; base++ {
		for exponent, want := 0.0, 1.0; want < 1<<53 && exponent < 60; exponent, want = exponent+1, want*base {
			var c Calculator
			if got := Function[float64]("pow")(&c, base, exponent); got != want && !c.Refused {
				t.Fatalf("pow(%v, %v) = %v", base, exponent, got)
			}
		}
	}
}
