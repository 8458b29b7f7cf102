// Package elementary computes Math.exp, Math.log and Math.pow, within an ulp and nearly always rounded correctly.
//
// Each function is written once, as straight-line steps of an [Arithmetic]. The interpreter carries those out and the
// compiler emits them, so every tier gives the same bits. Unusual arguments are refused, and left to StrictMath.
package elementary

import "math"

// Arithmetic is that of IEEE 754 doubles, on whatever stands for them.
type Arithmetic[T any] interface {
	Number(x float64) T
	Add(x, y T) T
	Sub(x, y T) T
	Mul(x, y T) T
	Div(x, y T) T
	Neg(x T) T
	// Fma rounds x*y + z once.
	Fma(x, y, z T) T
	// Nearest rounds to a whole number, and ties to even.
	Nearest(x T) T
	// Split returns m and k for which a positive normal number is m * 2^k, with m from least up to twice that.
	Split(x T, least float64) (m, k T)
	// PowerOfTwo takes the exponent of a normal number.
	PowerOfTwo(exponent T) T
	// RequireLess and RequireUnequal refuse the arguments unless they hold. A NaN is less than nothing.
	RequireLess(x, y T)
	RequireUnequal(x, y T)
}

// Function returns the function of Math with a name, or nil. One of a single argument ignores y.
func Function[T any](name string) func(a Arithmetic[T], x, y T) T {
	switch name {
	case "exp":
		return func(a Arithmetic[T], x, _ T) T { return steps[T]{a}.exp(x, a.Number(0)) }
	case "log":
		return func(a Arithmetic[T], x, _ T) T { return steps[T]{a}.log(x) }
	case "pow":
		return func(a Arithmetic[T], x, y T) T { return steps[T]{a}.pow(x, y) }
	}
	return nil
}

// ln2High is short enough that its product with an exponent is exact.
const ln2High, ln2Low = 0x1.62E42FEFA38p-1, math.Ln2 - 0x1.62E42FEFA38p-1

type steps[T any] struct{ Arithmetic[T] }

// exactSum returns a rounded sum and its error. x must be zero, or have no smaller an exponent than y.
func (a steps[T]) exactSum(x, y T) (sum, rest T) {
	sum = a.Add(x, y)
	return sum, a.Add(a.Sub(x, sum), y)
}

func (a steps[T]) exactProduct(x, y T) (product, rest T) {
	product = a.Mul(x, y)
	return product, a.Fma(x, y, a.Neg(product))
}

// polynomial has its constant term first. It runs Horner's rule on the odd and even terms side by side.
func (a steps[T]) polynomial(x, square T, coefficients ...float64) T {
	var halves [2]T
	for i := len(coefficients) - 1; i >= 0; i-- {
		if term := a.Number(coefficients[i]); i+2 >= len(coefficients) {
			halves[i%2] = term
		} else {
			halves[i%2] = a.Fma(halves[i%2], square, term)
		}
	}
	return a.Fma(halves[1], x, halves[0])
}

// exp raises e to x + rest, where rest is tiny. It takes out a power of two, and sums Taylor's series for what is left.
func (a steps[T]) exp(x, rest T) T {
	const limit = 700
	a.RequireLess(a.Mul(x, x), a.Number(limit*limit))
	k := a.Nearest(a.Mul(x, a.Number(math.Log2E)))
	r, rest := a.Fma(k, a.Number(-ln2High), x), a.Fma(k, a.Number(-ln2Low), rest)
	square := a.Mul(r, r)
	linear, tail := a.exactSum(a.Number(1), r)
	tail = a.Fma(square, a.polynomial(r, square, 1./2, 1./6, 1./24, 1./120, 1./720, 1./5040, 1./40320, 1./362880, 1./3628800,
		1./39916800, 1./479001600, 1./6227020800, 1./87178291200), tail)
	tail = a.Fma(rest, a.Add(linear, tail), tail)
	return a.Mul(a.Add(linear, tail), a.PowerOfTwo(k))
}

// reduce prepares a logarithm. With x = m * 2^k and s = (m-1)/(m+1), that is k ln 2 + 2s + 2s³/3 + 2s⁵/5 + ...
// It returns s, and the first two terms as two numbers that make up for the rounding of s in the others too.
func (a steps[T]) reduce(x T) (s, high, low T) {
	a.RequireLess(a.Number(0x1p-1022), x)
	a.RequireLess(x, a.Number(math.Inf(1)))
	one := a.Number(1)
	m, k := a.Split(x, 1/math.Sqrt2)
	numerator := a.Sub(m, one)
	denominator, denominatorLow := a.exactSum(one, m)
	s = a.Div(numerator, denominator)
	minusS := a.Neg(s)
	remainder := a.Fma(minusS, denominatorLow, a.Fma(minusS, denominator, numerator))
	high, low = a.exactSum(a.Mul(k, a.Number(ln2High)), a.Add(s, s))
	// The error of s is remainder/(m+1), and the series has the derivative 2/(1-s²), whose product is this.
	return s, high, a.Fma(remainder, a.Div(denominator, a.Add(m, m)), a.Fma(k, a.Number(ln2Low), low))
}

// logSeries returns the coefficients of the odd powers of s, from one power to another.
func logSeries(first, last int) (coefficients []float64) {
	coefficients = make([]float64, 0, (last-first)/2+1)
	for power := first; power <= last; power += 2 {
		coefficients = append(coefficients, 2/float64(power))
	}
	return coefficients
}

func (a steps[T]) log(x T) T {
	s, high, low := a.reduce(x)
	square := a.Mul(s, s)
	return a.Add(high, a.Fma(a.Mul(s, square), a.polynomial(square, a.Mul(square, square), logSeries(3, 21)...), low))
}

// longLog returns two numbers whose sum is the logarithm to about 64 bits.
func (a steps[T]) longLog(x T) (high, low T) {
	const twoThirds, twoThirdsLow = 2. / 3, 2./3 - 0x1.5555555555555p-1
	s, high, low := a.reduce(x)
	square, squareLow := a.exactProduct(s, s)
	cube, cubeLow := a.exactProduct(s, square)
	term, termLow := a.exactProduct(cube, a.Number(twoThirds))
	termLow = a.Fma(a.Fma(s, squareLow, cubeLow), a.Number(twoThirds), a.Fma(cube, a.Number(twoThirdsLow), termLow))
	high, rest := a.exactSum(high, term)
	series := a.polynomial(square, a.Mul(square, square), logSeries(5, 25)...)
	return high, a.Fma(a.Mul(cube, square), series, a.Add(a.Add(low, termLow), rest))
}

// pow refuses squares and square roots, which StrictMath rounds correctly.
func (a steps[T]) pow(x, y T) T {
	a.RequireUnequal(y, a.Number(2))
	a.RequireUnequal(y, a.Number(0.5))
	high, low := a.longLog(x)
	high, rest := a.exactProduct(y, high)
	return a.exp(a.exactSum(high, a.Fma(y, low, rest)))
}
