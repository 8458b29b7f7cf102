package ssa

import (
	"math"
	"math/bits"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
)

// Cursor appends values to a block, folding constants and applying algebraic identities as it goes.
type Cursor struct {
	*Func
	Current BlockID
	At      code.Position
}

// Emit appends a value as it is.
func (c *Cursor) Emit(v Value, args ...ID) ID {
	v.At = c.At
	return c.Append(c.Current, v, args...)
}

// Int returns an int constant.
func (c *Cursor) Int(n int32) ID { return c.Constant(Int, int64(n)) }

// Null returns the null constant.
func (c *Cursor) Null() ID { return c.Constant(Ref, 0) }

// Floating returns a float or double constant.
func (c *Cursor) Floating(t Type, x float64) ID {
	if t == Float {
		return c.Constant(t, int64(math.Float32bits(float32(x))))
	}
	return c.Constant(t, int64(math.Float64bits(x)))
}

func floatValue(t Type, bits int64) float64 {
	if t == Float {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

// Unary applies an operation whose result has the type of its argument.
func (c *Cursor) Unary(op Op, x ID) ID {
	t := c.TypeOf(x)
	if n, ok := c.ConstantBits(x); ok && op == Neg && !t.IsFloating() {
		return c.Constant(t, -n)
	}
	return c.Emit(Value{Op: op, Type: t}, x)
}

// Binary applies an operation whose result has the type of its first argument.
func (c *Cursor) Binary(op Op, x, y ID) ID {
	t := c.TypeOf(x)
	if op.IsCommutative() && c.IsConstant(x) {
		x, y = y, x
	}
	if n, ok := c.ConstantBits(y); ok {
		if t.IsFloating() {
			// Dividing by a power of two is exactly multiplying by its reciprocal.
			if fraction, exponent := math.Frexp(floatValue(t, n)); op == Div && fraction == 0.5 && -100 < exponent && exponent < 100 {
				op, y = Mul, c.Floating(t, 1/floatValue(t, n))
			}
		} else if simpler := c.Reduce(op, x, n); simpler != None {
			return simpler
		}
	}
	return c.Emit(Value{Op: op, Type: t}, x, y)
}

// With applies an integer operation to x and a constant.
func (c *Cursor) With(op Op, x ID, n int64) ID {
	if isShift(op) {
		return c.Binary(op, x, c.Constant(Int, n))
	}
	return c.Binary(op, x, c.Constant(c.TypeOf(x), n))
}

func isShift(op Op) bool { return op >= Shl && op <= RotateLeft }

// Reduce returns a cheaper form of the integer operation x op n, or None.
func (c *Cursor) Reduce(op Op, x ID, n int64) ID {
	t := c.TypeOf(x)
	if isShift(op) && n != n&(t.Bits()-1) {
		return c.With(op, x, n&(t.Bits()-1))
	}
	if m, ok := c.ConstantBits(x); ok {
		if result, ok := evaluate(op, t, m, n); ok {
			return c.Constant(t, result)
		}
	}
	switch {
	case n == 0 && (op == Mul || op == And):
		return c.Constant(t, 0)
	case n == 0 && (op == Add || op == Or || op == Xor || isShift(op)), n == -1 && op == And:
		return x
	case op == Sub:
		return c.With(Add, x, -n)
	case op == Mul && n > 0 && n&(n-1) == 0:
		return c.With(Shl, x, int64(bits.TrailingZeros64(uint64(n))))
	case op == Div && n != 0:
		return c.divide(t, x, n)
	case op == Rem && n != 0:
		if quotient := c.divide(t, x, n); quotient != None {
			return c.Binary(Sub, x, c.With(Mul, quotient, n))
		}
	case op == And:
		return c.mask(x, n)
	}
	return None
}

// mask simplifies x & n where x was sign-extended only to have the extension cut off again.
func (c *Cursor) mask(x ID, n int64) ID {
	if v := c.Value(x); v.Op == Convert && n == math.MaxUint32 && c.TypeOf(c.Arg(x, 0)) == Int {
		return c.Emit(Value{Op: ZeroExtend, Type: Long}, c.Arg(x, 0))
	}
	return None
}

func unsigned(t Type, n int64) uint64 {
	if t.IsWide() {
		return uint64(n)
	}
	return uint64(uint32(n))
}

func evaluate(op Op, t Type, x, y int64) (result int64, ok bool) {
	switch {
	case op == Add:
		return x + y, true
	case op == Sub:
		return x - y, true
	case op == Mul:
		return x * y, true
	case op == Div && y != 0:
		return x / y, true
	case op == Rem && y != 0:
		return x % y, true
	case op == And:
		return x & y, true
	case op == Or:
		return x | y, true
	case op == Xor:
		return x ^ y, true
	case op == Shl:
		return x << y, true
	case op == Shr:
		return x >> y, true
	case op == ShrUnsigned:
		return int64(unsigned(t, x) >> y), true
	}
	return 0, false
}

// divide returns x / n without dividing, or None.
func (c *Cursor) divide(t Type, x ID, n int64) ID {
	width := t.Bits()
	switch {
	case n == 1:
		return x
	case n == -1<<(width-1):
		return None
	case n < 0:
		return c.Unary(Neg, c.divide(t, x, -n))
	}
	log := int64(bits.Len64(uint64(n - 1))) // rounded up
	sign := c.With(Shr, x, width-1)
	if n&(n-1) == 0 {
		// A negative dividend gets n-1 added, so that the shift rounds toward zero.
		return c.With(Shr, c.Binary(Add, x, c.With(ShrUnsigned, sign, width-log)), log)
	}
	// Multiply by 2^(width+log-1) / n, rounded up. That rounds the quotient down, so add one if x is negative.
	var floor ID
	if t == Int {
		product := c.With(Mul, c.Convert(Long, x), int64(uint64(1)<<(31+log)/uint64(n)+1))
		floor = c.Convert(Int, c.With(Shr, product, 31+log))
	} else {
		reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(n))
		if reciprocal++; reciprocal%2 == 0 {
			floor = c.With(Shr, c.With(MulHigh, x, int64(reciprocal/2)), log-2)
		} else { // the multiplier reads as 2^64 too small, which adding x makes up for
			floor = c.With(Shr, c.Binary(Add, c.With(MulHigh, x, int64(reciprocal)), x), log-1)
		}
	}
	return c.Binary(Sub, floor, sign)
}

// Convert changes a number's type as Java's casts do.
func (c *Cursor) Convert(to Type, x ID) ID {
	v := c.Value(x)
	switch {
	case v.Type == to:
		return x
	case v.Op == Const && !v.Type.IsFloating() && !to.IsFloating():
		return c.Constant(to, v.Aux)
	case v.Op == Const && v.Type == Int:
		return c.Floating(to, float64(v.Aux))
	case to == Int && v.Type == Long && (v.Op == Convert || v.Op == ZeroExtend) && c.TypeOf(c.Arg(x, 0)) == Int:
		return c.Arg(x, 0)
	}
	return c.Emit(Value{Op: Convert, Type: to}, x)
}

// Narrow cuts an int down to the range of a boolean, byte, char or short. Other kinds pass unchanged.
func (c *Cursor) Narrow(kind classfile.Kind, x ID) ID {
	v := c.Value(x)
	switch {
	case kind >= classfile.Int, (v.Op == Load || v.Op == Narrow) && v.Kind == kind:
		return x
	case kind == classfile.Boolean:
		if c.isBoolean(x, 3) {
			return x
		}
		return c.With(And, x, 1)
	case v.Op != Const:
		return c.Emit(Value{Op: Narrow, Type: Int, Kind: kind}, x)
	case kind == classfile.Byte:
		return c.Int(int32(int8(v.Aux)))
	case kind == classfile.Short:
		return c.Int(int32(int16(v.Aux)))
	default:
		return c.Int(int32(uint16(v.Aux)))
	}
}

// isBoolean reports whether x is evidently 0 or 1, looking through at most depth merges.
func (c *Cursor) isBoolean(x ID, depth int) bool {
	v := c.Value(x)
	choices := c.Args(x)
	switch {
	case v.Op == Const:
		return v.Aux&^1 == 0
	case v.Op == Select:
		choices = choices[2:]
	case v.Op != Phi || v.Flags&Open != 0:
		return v.Kind == classfile.Boolean
	}
	for _, choice := range choices {
		if depth == 0 || !c.isBoolean(choice, depth-1) {
			return false
		}
	}
	return true
}

// Choose returns ifTrue if the test holds, and otherwise ifFalse. Neither may be a float or double.
func (c *Cursor) Choose(test Test, ifTrue, ifFalse ID) ID {
	test = c.Simplify(test)
	if holds, known := c.Decide(test); known && holds {
		return ifTrue
	} else if known {
		return ifFalse
	}
	return c.Emit(test.Value(Select, c.TypeOf(ifTrue)), test.X, test.Y, ifTrue, ifFalse)
}

// Boolean returns 1 if the test holds, and otherwise 0.
func (c *Cursor) Boolean(test Test) ID { return c.Choose(test, c.Int(1), c.Int(0)) }

// Goto ends the current block with a jump.
func (c *Cursor) Goto(target BlockID) {
	c.Emit(Value{Op: Jump})
	c.AddEdge(c.Current, target)
}

// Fork ends the current block with a terminator that leads to two new blocks.
func (c *Cursor) Fork(v Value, args ...ID) (first, second BlockID) {
	c.Emit(v, args...)
	first, second = c.NewBlock(), c.NewBlock()
	c.AddEdge(c.Current, first)
	c.AddEdge(c.Current, second)
	return first, second
}

// ForkOn ends the current block with a branch.
func (c *Cursor) ForkOn(test Test) (holds, fails BlockID) {
	return c.Fork(test.Value(Branch, Void), test.X, test.Y)
}

// Guard deoptimises to a state unless the test holds.
func (c *Cursor) Guard(test Test, reason code.Reason, state StateID) {
	v := test.Value(Guard, Void)
	v.State, v.Reason = state, reason
	c.Emit(v, test.X, test.Y)
}
