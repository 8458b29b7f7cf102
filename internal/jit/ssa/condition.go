package ssa

// Cond is a relation between two values.
type Cond uint8

// The conditions. Between floats, Lt to Ge are false of a NaN, and Below to AboveEq true; between integers, Below to
// AboveEq are unsigned. A type test relates an object to a class id.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below
	AboveEq
	BelowEq
	Above
	NoBits // the two have no bit in common
	AnyBits
	Is // an instance of the class
	IsNot
	Fits // null, or an instance of the class
	Misfits
)

// Negated returns the condition that holds between values of type t exactly when c does not.
func (c Cond) Negated(t Type) Cond {
	if t.IsFloating() && c >= Lt {
		return [...]Cond{Lt: AboveEq, Ge: Below, Le: Above, Gt: BelowEq, Below: Ge, AboveEq: Lt, BelowEq: Gt, Above: Le}[c]
	}
	return c ^ 1
}

// Swapped returns the condition that says the same with the operands exchanged. c must not be a type test.
func (c Cond) Swapped() Cond {
	return [...]Cond{Eq, Ne, Gt, Le, Ge, Lt, Above, BelowEq, AboveEq, Below, NoBits, AnyBits}[c]
}

// IsTypeTest reports whether c relates an object to a class.
func (c Cond) IsTypeTest() bool { return c >= Is }

func (c Cond) String() string {
	return [...]string{
		"==", "!=", "<", ">=", "<=", ">", "u<", "u>=", "u<=", "u>", "nobits", "anybits", "is", "isnot", "fits", "misfits",
	}[c]
}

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

// Extreme returns Min or Max if that is what a select of integers computes, and otherwise Invalid.
func (f *Func) Extreme(selection ID) Op {
	cond, args := f.Value(selection).Cond, f.Args(selection)
	switch {
	case cond < Lt || cond > Gt || f.TypeOf(selection).IsFloating():
		return Invalid
	case args[2] == args[1] && args[3] == args[0]:
		cond = cond.Swapped()
	case args[2] != args[0] || args[3] != args[1]:
		return Invalid
	}
	if cond == Lt || cond == Le {
		return Min
	}
	return Max
}
