package ssa

// Test is a condition applied to two values.
type Test struct {
	Cond Cond
	X, Y ID
	// Method and Flags are the Aux and Flags of a type test.
	Method int32
	Flags  Flags
}

// If returns the test x cond y.
func If(x ID, cond Cond, y ID) Test { return Test{Cond: cond, X: x, Y: y} }

// TestOf returns the test of a branch, guard or select.
func (f *Func) TestOf(id ID) Test {
	v := &f.Values[id]
	return Test{Cond: v.Cond, X: f.Arg(id, 0), Y: f.Arg(id, 1), Method: int32(v.Aux), Flags: v.Flags}
}

// SetTest replaces the test of a branch, guard or select.
func (f *Func) SetTest(id ID, t Test) {
	v := &f.Values[id]
	v.Cond, v.Aux, v.Flags = t.Cond, int64(t.Method), t.Flags
	copy(f.Args(id), []ID{t.X, t.Y})
}

// Value returns a branch, guard or select that applies the test to its first two arguments.
func (t Test) Value(op Op, result Type) Value {
	return Value{Op: op, Type: result, Cond: t.Cond, Aux: int64(t.Method), Flags: t.Flags}
}

// Not returns the test that holds exactly when t does not.
func (f *Func) Not(t Test) Test {
	t.Cond = t.Cond.Negated(f.TypeOf(t.X))
	return t
}

// Simplify puts a constant on the right, and sees through values that only carry the outcome of another comparison.
func (f *Func) Simplify(t Test) Test {
	t.X, t.Y = f.Original(t.X), f.Original(t.Y)
	if t.Cond.IsTypeTest() {
		return t
	}
	if f.IsConstant(t.X) && !f.IsConstant(t.Y) {
		t = If(t.Y, t.Cond.Swapped(), t.X)
	}
	n, ok := f.ConstantBits(t.Y)
	if !ok {
		return t
	}
	switch x := &f.Values[t.X]; {
	case x.Op == Compare && n == 0 && t.Cond <= Gt:
		inner := If(f.Arg(t.X, 0), t.Cond, f.Arg(t.X, 1))
		if f.TypeOf(inner.X).IsFloating() && t.Cond >= Lt && holds(t.Cond, Int, x.Aux, 0) {
			inner.Cond += Below - Lt // true of a NaN
		}
		return f.Simplify(inner)
	case x.Op == And && n == 0 && t.Cond <= Ne:
		return f.Simplify(If(f.Arg(t.X, 0), NoBits+t.Cond, f.Arg(t.X, 1)))
	case x.Op == Select:
		ifTrue, trueKnown := f.Decide(If(f.Arg(t.X, 2), t.Cond, t.Y))
		ifFalse, falseKnown := f.Decide(If(f.Arg(t.X, 3), t.Cond, t.Y))
		if trueKnown && falseKnown && ifTrue && !ifFalse {
			return f.TestOf(t.X)
		} else if trueKnown && falseKnown && !ifTrue && ifFalse {
			return f.Not(f.TestOf(t.X))
		}
	}
	return t
}

// Decide returns the outcome of a test, if its operands alone settle that.
func (f *Func) Decide(t Test) (outcome, known bool) {
	x, y := &f.Values[t.X], &f.Values[t.Y]
	switch {
	case t.Cond.IsTypeTest():
		return t.Cond == IsNot || t.Cond == Fits, x.Op == Const && x.Aux == 0
	case x.Type.IsFloating():
		return false, false
	case x.Op == Const && y.Op == Const:
		return holds(t.Cond, x.Type, x.Aux, y.Aux), true
	case t.X == t.Y && t.Cond < NoBits:
		return holds(t.Cond, x.Type, 0, 0), true
	case x.Type == Ref && f.IsConstant(t.X) && f.IsConstant(t.Y): // each object has one constant
		return t.Cond == Ne, true
	case x.Type == Ref && y.Op == Const && y.Aux == 0:
		return t.Cond == Ne, x.Op.Allocates() || x.Op == Caught
	}
	return false, false
}

// holds evaluates a comparison of integers.
func holds(c Cond, t Type, x, y int64) bool {
	var outcome bool
	switch c &^ 1 {
	case Eq:
		outcome = x == y
	case Lt:
		outcome = x < y
	case Le:
		outcome = x <= y
	case Below:
		outcome = unsigned(t, x) < unsigned(t, y)
	case BelowEq:
		outcome = unsigned(t, x) <= unsigned(t, y)
	case NoBits:
		outcome = x&y == 0
	}
	return outcome != (c&1 != 0)
}
