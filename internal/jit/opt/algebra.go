package opt

import (
	"math"
	"math/bits"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// simplify returns a cheaper value for id, which it may have emitted, or None. It may also improve id in place.
func (o *Optimizer) simplify(id ssa.ID, limits bounds) ssa.ID {
	f := o.f
	v := *f.Value(id)
	switch {
	case v.Op == ssa.Guard:
		o.foldGuard(id)
	case v.Op == ssa.Store:
		o.simplifyAccess(id)
	case isInteger(v.Type) && limits.low == limits.high && v.IsRemovable():
		return f.Constant(v.Type, limits.low)
	case v.Op == ssa.Load:
		o.simplifyAccess(id)
	case v.Op == ssa.Select:
		return o.simplifySelect(id)
	case !isInteger(v.Type):
	case v.Op == ssa.Narrow || v.Op == ssa.Convert:
		return o.simplifyConversion(id)
	case v.Op == ssa.Neg && f.Value(f.Arg(id, 0)).Op == ssa.Neg:
		return f.Arg(f.Arg(id, 0), 0)
	case v.Op == ssa.Neg && f.IsConstant(f.Arg(id, 0)):
		return o.cursor.Unary(ssa.Neg, f.Arg(id, 0))
	case v.Op >= ssa.Add && v.Op <= ssa.RotateLeft:
		args := f.Args(id)
		if v.Op.IsCommutative() && f.IsConstant(args[0]) {
			args[0], args[1] = args[1], args[0]
		}
		if n, ok := f.ConstantBits(args[1]); ok {
			return o.simplifyWithConstant(v.Op, args[0], n)
		}
		return o.simplifyBinary(v.Op, args[0], args[1])
	}
	return ssa.None
}

// withConstant matches x against base op n. Base is None if it is not that.
func (o *Optimizer) withConstant(x ssa.ID, op ssa.Op) (base ssa.ID, n int64, ok bool) {
	f := o.f
	if f.Value(x).Op != op {
		return ssa.None, 0, false
	}
	if n, ok = f.ConstantBits(f.Original(f.Arg(x, 1))); !ok {
		return ssa.None, 0, false
	}
	return f.Original(f.Arg(x, 0)), n, true
}

// operands matches x against a op b, and returns Nones if it is not that.
func (o *Optimizer) operands(x ssa.ID, op ssa.Op) (a, b ssa.ID) {
	if o.f.Value(x).Op != op {
		return ssa.None, ssa.None
	}
	return o.f.Arg(x, 0), o.f.Arg(x, 1)
}

func (o *Optimizer) simplifyWithConstant(op ssa.Op, x ssa.ID, n int64) ssa.ID {
	c, t := &o.cursor, o.f.TypeOf(x)
	r := o.boundsOf(x, c.Current)
	switch isPowerOfTwo := n > 0 && n&(n-1) == 0; {
	case op == ssa.Rem && r.low >= 0 && r.high < n, op == ssa.And && n&(n+1) == 0 && r.within(between(0, n)):
		return x
	case op == ssa.Rem && r.low >= 0 && isPowerOfTwo:
		return c.With(ssa.And, x, n-1)
	case op == ssa.Div && isPowerOfTwo && o.holds(ssa.If(x, ssa.NoBits, c.Constant(t, n-1)), c.Current):
		return c.With(ssa.Shr, x, int64(bits.TrailingZeros64(uint64(n))))
	case op == ssa.ShrUnsigned && n == t.Bits()-1 && o.f.Value(x).Op == ssa.Shr: // the sign is the same
		return c.With(op, o.f.Arg(x, 0), n)
	case op == ssa.Shr && t == ssa.Long && r.low >= 0: // vectors have this, and its result may need no truncation
		return c.With(ssa.ShrUnsigned, x, n)
	case op == ssa.Mul && n == -1:
		return c.Unary(ssa.Neg, x)
	}
	if simpler := c.Reduce(op, x, n); simpler != ssa.None {
		return simpler
	}
	if base, m, ok := o.withConstant(x, op); ok {
		switch op {
		case ssa.Add, ssa.Mul, ssa.And, ssa.Or, ssa.Xor:
			return c.Binary(op, base, c.With(op, c.Constant(t, m), n))
		case ssa.Shr:
			return c.With(op, base, min(m+n, t.Bits()-1))
		case ssa.Shl, ssa.ShrUnsigned:
			if m+n >= t.Bits() {
				return c.Constant(t, 0)
			}
			return c.With(op, base, m+n)
		}
	}
	if base, m, ok := o.withConstant(x, ssa.Shl); ok && op == ssa.ShrUnsigned && m == n && t.Bits()-n < 32 {
		return c.With(ssa.And, base, 1<<(t.Bits()-n)-1)
	}
	if v := o.f.Value(x); op == ssa.And && v.Op == ssa.Narrow && uint64(n) < 1<<(8*v.Kind.Size()) {
		return c.With(ssa.And, o.f.Arg(x, 0), n)
	}
	return ssa.None
}

func (o *Optimizer) simplifyBinary(op ssa.Op, x, y ssa.ID) ssa.ID {
	f, c := o.f, &o.cursor
	zero := f.Constant(f.TypeOf(x), 0)
	switch {
	case x == y && (op == ssa.Sub || op == ssa.Xor):
		return zero
	case x == y && (op == ssa.And || op == ssa.Or):
		return x
	case op == ssa.Sub && x == zero:
		return c.Unary(ssa.Neg, y)
	case op == ssa.Sub && f.Value(y).Op == ssa.Neg:
		return c.Binary(ssa.Add, x, f.Arg(y, 0))
	case op == ssa.Sub:
		if a, b := o.operands(x, ssa.Add); a == y {
			return b
		} else if b == y {
			return a
		}
	case op == ssa.Add || op == ssa.Or || op == ssa.Xor:
		if simpler := o.simplifySum(op, x, y); simpler != ssa.None {
			return simpler
		}
		return o.simplifySum(op, y, x)
	case op >= ssa.Shl:
		// The instruction masks the count itself.
		if count, mask, ok := o.withConstant(y, ssa.And); ok && ^mask&(f.TypeOf(x).Bits()-1) == 0 {
			return c.Binary(op, x, count)
		}
	}
	return ssa.None
}

// simplifySum tries one order of the operands of Add, Or or Xor.
func (o *Optimizer) simplifySum(op ssa.Op, x, y ssa.ID) ssa.ID {
	f, c := o.f, &o.cursor
	if a, b := o.operands(x, ssa.Sub); op == ssa.Add && b == y {
		return a
	}
	if op == ssa.Add && f.Value(y).Op == ssa.Neg {
		return c.Binary(ssa.Sub, x, f.Arg(y, 0))
	}
	high, left := o.operands(x, ssa.Shl)
	low, right := o.operands(y, ssa.ShrUnsigned)
	if high == ssa.None || high != low {
		return ssa.None
	}
	width := f.TypeOf(x).Bits()
	m, leftIsConstant := f.ConstantBits(left)
	n, rightIsConstant := f.ConstantBits(right)
	// Variable counts may both be zero, and only Or then yields what was rotated.
	if leftIsConstant && rightIsConstant && m+n == width ||
		op == ssa.Or && (o.negates(left, right, width) || o.negates(right, left, width)) {
		return c.Binary(ssa.RotateLeft, high, left)
	}
	return ssa.None
}

// negates reports whether x is -y, modulo width.
func (o *Optimizer) negates(x, y ssa.ID, width int64) bool {
	from, taken := o.operands(x, ssa.Sub)
	n, ok := o.f.ConstantBits(from)
	return ok && taken == y && n%width == 0 || o.f.Value(x).Op == ssa.Neg && o.f.Arg(x, 0) == y
}

func (o *Optimizer) simplifyConversion(id ssa.ID) ssa.ID {
	f, c := o.f, &o.cursor
	v, x := *f.Value(id), f.Arg(id, 0)
	switch {
	case v.Op == ssa.Narrow && o.boundsOf(x, c.Current).within(boundsOfKind(v.Kind)):
		return x
	case v.Op == ssa.Narrow && f.IsConstant(x):
		return c.Narrow(v.Kind, x)
	case v.Op == ssa.Narrow:
		f.Args(id)[0] = o.lowBytes(x, v.Kind)
	case f.TypeOf(x).IsFloating():
	case f.IsConstant(x), v.Type == ssa.Int && (o.widened(x) != ssa.None || f.Value(x).Op == ssa.ZeroExtend):
		return c.Convert(v.Type, x)
	}
	return ssa.None
}

// widened returns the int of which x is the sign extension, or None.
func (o *Optimizer) widened(x ssa.ID) ssa.ID {
	f := o.f
	if n, ok := f.ConstantBits(x); ok && math.MinInt32 <= n && n <= math.MaxInt32 {
		return f.Constant(ssa.Int, n)
	}
	if f.Value(x).Op == ssa.Convert && f.TypeOf(f.Arg(x, 0)) == ssa.Int {
		return f.Arg(x, 0)
	}
	return ssa.None
}

// lowBytes returns a value that is the same as x in the bytes that a byte, char or short keeps.
func (o *Optimizer) lowBytes(x ssa.ID, kind classfile.Kind) ssa.ID {
	if v := o.f.Value(x); v.Op == ssa.Narrow && v.Kind.Size() >= kind.Size() {
		return o.f.Arg(x, 0)
	}
	if base, mask, ok := o.withConstant(x, ssa.And); ok && ^mask&(1<<(8*kind.Size())-1) == 0 {
		return base
	}
	return x
}

func (o *Optimizer) simplifySelect(id ssa.ID) ssa.ID {
	f := o.f
	t, holds, decided := o.refineTest(id)
	if decided || f.Arg(id, 2) == f.Arg(id, 3) {
		return f.Arg(id, 2+sideFor(holds))
	}
	zero, one := f.Constant(ssa.Int, 0), f.Constant(ssa.Int, 1)
	if t.Cond <= ssa.Ne && t.Y == zero && f.Arg(id, 2+sideFor(t.Cond == ssa.Ne)) == one &&
		f.Arg(id, 2+sideFor(t.Cond == ssa.Eq)) == zero && o.boundsOf(t.X, o.cursor.Current).within(between(0, 1)) {
		return t.X
	}
	return ssa.None
}

// simplifyComparison sees through the operations that a comparison does not need.
func (o *Optimizer) simplifyComparison(t ssa.Test) ssa.Test {
	f := o.f
	if f.TypeOf(t.X) == ssa.Long && f.Value(t.X).Op == ssa.Convert {
		if x, y := o.widened(t.X), o.widened(t.Y); x != ssa.None && y != ssa.None {
			return ssa.If(f.Original(x), t.Cond, f.Original(y))
		}
	}
	if n, ok := f.ConstantBits(t.Y); ok && n == 0 && t.Cond <= ssa.Ne {
		if x, shift := o.remainderOfShift(t.X); x != ssa.None {
			return ssa.If(x, ssa.NoBits+t.Cond, f.Constant(f.TypeOf(x), 1<<shift-1))
		}
	}
	return t
}

// remainderOfShift matches a value against x % (1 << shift), as ssa.Cursor spells that. Otherwise x is None.
func (o *Optimizer) remainderOfShift(id ssa.ID) (x ssa.ID, shift int64) {
	x, multiple := o.operands(id, ssa.Sub)
	quotient, shift, _ := o.withConstant(multiple, ssa.Shl)
	biased, back, _ := o.withConstant(quotient, ssa.Shr)
	dividend, bias := o.operands(biased, ssa.Add)
	// Any bias that is less than the divisor leaves the multiples of that, and only those, without a remainder.
	if x == ssa.None || dividend != x || back != shift || !o.boundsOf(bias, o.cursor.Current).within(between(0, 1<<shift-1)) {
		return ssa.None, 0
	}
	return x, shift
}

// simplifyAccess moves a constant index into the offset, and stores no more than is kept.
func (o *Optimizer) simplifyAccess(id ssa.ID) {
	v, args := o.f.Value(id), o.f.Args(id)
	if n, ok := o.f.ConstantBits(args[1]); ok && v.Flags&(ssa.Element|ssa.Untyped) == ssa.Element && uint64(n) < ssa.MaxFoldedIndex {
		v.Aux, args[1] = v.Aux+n<<v.Shift, ssa.None
	}
	if v.Flags&ssa.RawIfNull != 0 && o.isNonNull(args[0], v.Block) {
		v.Flags &^= ssa.RawIfNull
	}
	if v.Op == ssa.Store && isTruncating(v.Kind) {
		args[2] = o.lowBytes(args[2], v.Kind)
	}
}
