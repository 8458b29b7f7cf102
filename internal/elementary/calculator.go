package elementary

import "math"

// The layout of a double.
const (
	FractionBits = 52
	ExponentBias = 1023
)

// Calculator is the Arithmetic that computes.
type Calculator struct {
	// Refused says that the result is worthless.
	Refused bool
}

// Number implements Arithmetic.
func (*Calculator) Number(x float64) float64 { return x }

// Add implements Arithmetic.
func (*Calculator) Add(x, y float64) float64 { return x + y }

// Sub implements Arithmetic.
func (*Calculator) Sub(x, y float64) float64 { return x - y }

// Mul implements Arithmetic. The conversion stops Go from fusing it with an addition.
func (*Calculator) Mul(x, y float64) float64 { return float64(x * y) }

// Div implements Arithmetic.
func (*Calculator) Div(x, y float64) float64 { return x / y }

// Neg implements Arithmetic.
func (*Calculator) Neg(x float64) float64 { return -x }

// Fma implements Arithmetic.
func (*Calculator) Fma(x, y, z float64) float64 { return math.FMA(x, y, z) }

// Nearest implements Arithmetic.
func (*Calculator) Nearest(x float64) float64 { return math.RoundToEven(x) }

// Split implements Arithmetic.
func (*Calculator) Split(x, least float64) (m, k float64) {
	exponent := int64(math.Float64bits(x)-math.Float64bits(least)) >> FractionBits
	return math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<FractionBits), float64(exponent)
}

// PowerOfTwo implements Arithmetic.
func (*Calculator) PowerOfTwo(exponent float64) float64 {
	return math.Float64frombits(uint64(int(exponent)+ExponentBias) << FractionBits)
}

// RequireLess implements Arithmetic.
func (c *Calculator) RequireLess(x, y float64) { c.Refused = c.Refused || !(x < y) }

// RequireUnequal implements Arithmetic.
func (c *Calculator) RequireUnequal(x, y float64) { c.Refused = c.Refused || x == y }
