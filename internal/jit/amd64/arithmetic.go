package amd64

import (
	"math"

	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// integer emits an operation on ints or longs. Its result may share a register with any argument.
func (e *generator) integer(id ssa.ID) {
	v := e.Func.Value(id)
	s, dst, x := emit.SizeOf(e.Func.TypeOf(e.Func.Arg(id, 0))), e.Result(id), e.Arg(id, 0)
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor:
		e.twoAddress(id)
	case ssa.Div, ssa.Rem:
		e.divide(id)
	case ssa.MulHigh:
		e.Move(v.Type, regalloc.In(rax), e.Arg(id, 1))
		e.multiplySigned(s, in(x.Reg()))
	case ssa.MulHighUnsigned:
		e.Move(v.Type, regalloc.In(rax), e.Arg(id, 1))
		e.multiplyWide(s, in(x.Reg()))
	case ssa.Shl, ssa.Shr, ssa.ShrUnsigned, ssa.RotateLeft:
		e.shift(id)
	case ssa.Neg:
		e.Move(v.Type, regalloc.In(dst), x)
		e.negate(s, dst)
	case ssa.PopCount:
		e.encode(s, opPopcnt, dst, in(x.Reg()))
	case ssa.LeadingZeros:
		e.encode(s, opLzcnt, dst, in(x.Reg()))
	case ssa.TrailingZeros:
		e.encode(s, opTzcnt, dst, in(x.Reg()))
	case ssa.ReverseBytes:
		e.Move(v.Type, regalloc.In(dst), x)
		e.short(s, opBswap, dst)
	case ssa.CompressBits:
		e.vex(s, vPext, dst, x.Reg(), in(e.Arg(id, 1).Reg()))
	case ssa.ExpandBits:
		e.vex(s, vPdep, dst, x.Reg(), in(e.Arg(id, 1).Reg()))
	case ssa.Convert:
		switch {
		case v.Type == ssa.Long:
			e.encode(bits64, opMovsxd, dst, in(x.Reg()))
		case e.isUpperHalf(e.Func.Arg(id, 0)):
			e.Move(ssa.Int, regalloc.In(dst), x)
		default:
			e.Load(bits32, dst, in(x.Reg()))
		}
	case ssa.ZeroExtend, ssa.Reinterpret:
		e.Move(ssa.Int, regalloc.In(dst), x)
	case ssa.Narrow:
		e.LoadKind(v.Kind, dst, in(x.Reg()))
	case ssa.Compare:
		e.Apply(cmp, s, x.Reg(), in(e.Arg(id, 1).Reg()))
		e.sign(dst, greater, less)
	default:
		panic("no code for " + e.Func.Describe(id))
	}
}

// isUpperHalf reports whether a long has been shifted down so far that it is an int as it stands.
func (e *generator) isUpperHalf(x ssa.ID) bool {
	if e.Func.Value(x).Op != ssa.ShrUnsigned {
		return false
	}
	n, ok := e.Func.ConstantBits(e.Func.Arg(x, 1))
	return ok && n&32 != 0
}

// sign sets dst to 1, -1 or 0 by the flags.
func (e *generator) sign(dst reg, plus, minus condition) {
	e.SetIf(plus, dst)
	e.SetIf(minus, scratch)
	e.Apply(sub, bits32, dst, in(scratch))
}

func (e *generator) twoAddress(id ssa.ID) {
	v := e.Func.Value(id)
	s, dst, x, y := emit.SizeOf(v.Type), e.Result(id), e.Arg(id, 0), e.Arg(id, 1)
	op := emit.ArithmeticFor(v.Op)
	if n, ok := e.SmallConstant(y); ok {
		switch {
		case v.Op == ssa.Mul && (n == 3 || n == 5 || n == 9):
			e.LoadAddress(s, dst, indexed(x.Reg(), x.Reg(), [...]uint8{3: 1, 5: 2, 9: 3}[n], 0))
		case v.Op == ssa.Mul:
			e.MultiplyBy(s, dst, in(x.Reg()), n)
		case v.Op == ssa.Add && dst != x.Reg():
			e.LoadAddress(s, dst, at(x.Reg(), n))
		case v.Op == ssa.And && n == math.MaxUint8:
			e.encode(bits8, opMovzxB, dst, in(x.Reg()))
		default:
			e.Move(v.Type, regalloc.In(dst), x)
			e.ApplyImmediate(op, s, in(dst), n)
		}
		return
	}
	if y == regalloc.In(dst) && x != y {
		if v.Op == ssa.Sub {
			e.negate(s, dst)
			op = add
		}
		x, y = y, x
	}
	if v.Op == ssa.Add && dst != x.Reg() && y.Kind == regalloc.Register {
		e.LoadAddress(s, dst, indexed(x.Reg(), y.Reg(), 0, 0))
		return
	}
	e.Move(v.Type, regalloc.In(dst), x)
	if v.Op == ssa.Mul {
		e.Multiply(s, dst, e.Operand(y))
	} else {
		e.Apply(op, s, dst, e.Operand(y))
	}
}

// divide steers round IDIV for a divisor of -1, since it faults where Java overflows.
func (e *generator) divide(id ssa.ID) {
	s, divisor, done := emit.SizeOf(e.Func.TypeOf(id)), e.Arg(id, 1).Reg(), e.NewLabel()
	e.Load(s, rax, in(e.Arg(id, 0).Reg()))
	e.ApplyImmediate(cmp, s, in(divisor), -1)
	e.JumpIf(equal, e.Slowly(id, done, func() {
		e.negate(s, rax)
		e.clear(rdx)
	}))
	e.short(s, 0x99, rax) // CDQ or CQO
	e.divideSigned(s, in(divisor))
	e.Bind(done)
}

func (e *generator) shift(id ssa.ID) {
	v := e.Func.Value(id)
	s, dst, x, y := emit.SizeOf(v.Type), e.Result(id), e.Arg(id, 0), e.Arg(id, 1)
	n, isConstant := e.SmallConstant(y)
	switch {
	case isConstant && v.Op == ssa.RotateLeft:
		e.vex(s, vRorx, dst, unused, in(x.Reg()))
		e.Bytes(byte(int64(-n) & (v.Type.Bits() - 1)))
	case isConstant:
		e.Move(v.Type, regalloc.In(dst), x)
		e.ShiftBy(emit.ShiftFor(v.Op), s, dst, uint8(n))
	case v.Op == ssa.RotateLeft: // the count must be in CL
		e.Load(s, scratch, in(x.Reg()))
		e.encode(bits64, opXchg, rcx, in(y.Reg()))
		e.encode(s, 0xD3, reg(rol), in(scratch))
		e.encode(bits64, opXchg, rcx, in(y.Reg()))
		e.Load(s, dst, in(scratch))
	default:
		e.vex(s, [...]opcode{ssa.Shl: vShlx, ssa.Shr: vSarx, ssa.ShrUnsigned: vShrx}[v.Op], dst, y.Reg(), in(x.Reg()))
	}
}

// roundQuietly keeps a rounding from signalling that it is inexact.
const roundQuietly = 8

// scalar adds the prefix that makes an opcode work on one float or double.
func scalar(t ssa.Type, op opcode) opcode {
	if t == ssa.Float {
		return prefixF3 | op
	}
	return prefixF2 | op
}

// floating emits an operation that takes or yields a float or double.
func (e *generator) floating(id ssa.ID) {
	v := e.Func.Value(id)
	t, dst, x := v.Type, e.Result(id), e.Arg(id, 0).Reg()
	signBit := int64(1) << (t.Bits() - 1)
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div:
		op := [...]opcode{ssa.Add: vAdd, ssa.Sub: vSub, ssa.Mul: vMul, ssa.Div: vDiv}[v.Op]
		e.vex(bits32, scalar(t, op), dst, x, e.Operand(e.Arg(id, 1)))
	case ssa.Rem:
		e.remainder(t, dst, x, e.Arg(id, 1).Reg())
	case ssa.Neg:
		e.vex(bits32, vXor, dst, x, e.Literal(signBit))
	case ssa.Abs:
		e.vex(bits32, vAnd, dst, x, e.Literal(^signBit))
	case ssa.FloatMin, ssa.FloatMax:
		e.extremum(id)
	case ssa.Sqrt:
		e.vex(bits32, scalar(t, vSqrt), dst, x, in(x))
	case ssa.Fma:
		e.multiplyAdd(id)
	case ssa.Round:
		e.vex(bits32, vRoundsd, dst, x, in(x))
		e.Bytes(byte(v.Aux) | roundQuietly)
	case ssa.Reinterpret:
		e.Move(t, regalloc.In(dst), regalloc.In(x))
	case ssa.Compare:
		// Unordered sets "below", so compare in the direction that makes that the result for a NaN.
		from, y := e.Func.TypeOf(e.Func.Arg(id, 0)), e.Arg(id, 1).Reg()
		if v.Aux < 0 {
			e.compareFloats(from, x, in(y))
			e.sign(dst, above, below)
		} else {
			e.compareFloats(from, y, in(x))
			e.sign(dst, below, above)
		}
	default:
		e.convert(id)
	}
}

// multiplyAdd picks the form of x*y + z that overwrites the right operand, and can read another from memory.
func (e *generator) multiplyAdd(id ssa.ID) {
	const vFmadd132s, vFmadd213s = vFmadd231s - 0x20, vFmadd231s - 0x10
	t, dst, x, y, z := e.Func.TypeOf(id), regalloc.In(e.Result(id)), e.Arg(id, 0), e.Arg(id, 1), e.Arg(id, 2)
	if z == dst {
		e.vex(emit.SizeOf(t), vFmadd231s, dst.Reg(), x.Reg(), e.Operand(y))
		return
	}
	if y == dst {
		x, y = y, x
	}
	e.Move(t, dst, x)
	if y.Kind == regalloc.Register {
		e.vex(emit.SizeOf(t), vFmadd213s, dst.Reg(), y.Reg(), e.Operand(z))
		return
	}
	if z.Kind != regalloc.Register {
		e.Move(t, regalloc.In(floatScratch), z)
		z = regalloc.In(floatScratch)
	}
	e.vex(emit.SizeOf(t), vFmadd132s, dst.Reg(), z.Reg(), e.Operand(y))
}

// extremum uses the processor's minimum or maximum only for distinct numbers, since it differs from Java's on the rest.
func (e *generator) extremum(id ssa.ID) {
	t, dst, x, y, done := e.Func.TypeOf(id), e.Result(id), e.Arg(id, 0).Reg(), e.Arg(id, 1).Reg(), e.NewLabel()
	ofDistinct, ofEqual := vMin, vPor // which picks the zero with the right sign
	if e.Func.Value(id).Op == ssa.FloatMax {
		ofDistinct, ofEqual = vMax, vPand
	}
	e.compareFloats(t, x, in(y))
	e.JumpIf(equal, e.Slowly(id, done, func() {
		eitherIsNaN := e.SkipIf(unordered)
		e.packed(ofEqual, dst, x, in(y))
		e.Jump(done)
		e.Land(eitherIsNaN)
		e.vex(bits32, scalar(t, vAdd), dst, x, in(y))
	}))
	e.vex(bits32, scalar(t, ofDistinct), dst, x, in(y))
	e.Bind(done)
}

func (e *generator) compareFloats(t ssa.Type, x reg, y operand) {
	op := vUcomis
	if t == ssa.Double {
		op |= prefix66
	}
	e.vex(bits32, op, x, unused, y)
}

func (e *generator) convert(id ssa.ID) {
	from, to, dst, x := e.Func.TypeOf(e.Func.Arg(id, 0)), e.Func.TypeOf(id), e.Result(id), e.Arg(id, 0).Reg()
	switch {
	case !from.IsFloating():
		e.vex(bits32, vXor, dst, dst, in(dst)) // or the conversion would wait for the register's last writer
		e.vex(emit.SizeOf(from), scalar(to, vFromInt), dst, dst, in(x))
	case to.IsFloating():
		e.vex(bits32, scalar(from, vResize), dst, x, in(x))
	default:
		// What does not fit converts to the minimum, which alone overflows when one is taken from it.
		e.vex(emit.SizeOf(to), scalar(from, vToInt), dst, unused, in(x))
		e.ApplyImmediate(cmp, emit.SizeOf(to), in(dst), 1)
		done := e.NewLabel()
		e.JumpIf(overflow, e.Slowly(id, done, func() { e.saturate(id) }))
		e.Bind(done)
	}
}

// saturate corrects a conversion that gave the minimum: to zero for a NaN, and to the maximum for a positive number.
func (e *generator) saturate(id ssa.ID) {
	dst := e.Result(id)
	e.compareFloats(e.Func.TypeOf(e.Func.Arg(id, 0)), e.Arg(id, 0).Reg(), e.Literal(0))
	notPositive := e.SkipIf(belowEq)
	e.not(emit.SizeOf(e.Func.TypeOf(id)), dst) // leaves the flags
	e.Land(notPositive)
	number := e.SkipIf(ordered)
	e.clear(dst)
	e.Land(number)
}

// remainder uses the x87 unit, whose partial remainder is exact and truncates as Java's does.
func (e *generator) remainder(t ssa.Type, dst, x, y reg) {
	const load, storeAndPop, incomplete = 0, 3, 0x400
	s, temp, x87 := emit.SizeOf(t), at(rsp, -8), opcode(0xD9)
	if t == ssa.Double {
		x87 = 0xDD
	}
	for _, r := range []reg{y, x} {
		e.vex(s, vToBits, r, unused, temp)
		e.encode(bits32, x87, load, temp)
	}
	again := e.Here()
	e.Bytes(0xD9, 0xF8, 0xDF, 0xE0) // FPREM; FNSTSW AX
	e.TestImmediate(bits32, in(rax), incomplete)
	e.JumpIf(notEqual, again)
	e.encode(bits32, x87, storeAndPop, temp)
	e.Bytes(0xDD, 0xD8) // FSTP ST0
	e.vex(s, vFromBits, dst, unused, temp)
}

// compare sets the flags for the test of a branch, guard or select, and returns the condition that says it holds.
func (e *generator) compare(id ssa.ID) condition {
	c, t, x, y := e.Func.Value(id).Cond, e.Func.TypeOf(e.Func.Arg(id, 0)), e.Arg(id, 0), e.Arg(id, 1)
	switch {
	case c.IsTypeTest():
		return e.TestType(id)
	case t.IsFloating():
		return e.compareFloating(c, t, x, y)
	}
	s, masks := emit.SizeOf(t), c >= ssa.NoBits
	n, isSmall := e.SmallConstant(y)
	if !isSmall && x.Kind != regalloc.Register {
		e.Move(t, regalloc.In(scratch), x)
		x = regalloc.In(scratch)
	}
	switch {
	case masks && isSmall:
		e.TestImmediate(s, e.Operand(x), n)
	case masks:
		e.encode(s, opTest, x.Reg(), e.Operand(y))
	case isSmall && n == 0 && x.Kind == regalloc.Register:
		e.Test(s, x.Reg())
	case isSmall:
		e.ApplyImmediate(cmp, s, e.Operand(x), n)
	default:
		e.Apply(cmp, s, x.Reg(), e.Operand(y))
	}
	return emit.ConditionFor(c)
}

// compareFloating arranges that one condition is enough. Unordered sets the flags of both "below" and "equal".
func (e *generator) compareFloating(c ssa.Cond, t ssa.Type, x, y regalloc.Loc) condition {
	if y.Kind != regalloc.Register && c != ssa.Gt && c != ssa.Ge && c != ssa.Below && c != ssa.BelowEq {
		e.Move(t, regalloc.In(floatScratch), y)
		y = regalloc.In(floatScratch)
	}
	switch c {
	case ssa.Eq, ssa.Ne:
		const orderedAndEqual = 0
		e.vex(bits32, scalar(t, vCompare), floatScratch, x.Reg(), in(y.Reg()))
		e.Bytes(orderedAndEqual)
		e.vex(bits32, vToBits, floatScratch, unused, in(scratch))
		e.Test(bits32, scratch)
		return notEqual ^ condition(c&1)
	case ssa.Lt, ssa.Le, ssa.Above, ssa.AboveEq:
		c, x, y = c.Swapped(), y, x
	}
	e.compareFloats(t, x.Reg(), e.Operand(y))
	return [...]condition{ssa.Gt: above, ssa.Ge: aboveEq, ssa.Below: below, ssa.BelowEq: belowEq}[c]
}

// chooseFloating treats its operands as the first lanes of vectors.
func (e *generator) chooseFloating(id ssa.ID) {
	const xmmSize = 16
	v, arg := *e.Func.Value(id), func(i int) reg { return e.Arg(id, i).Reg() }
	v.Type, v.Kind = ssa.VectorOf(xmmSize), v.Type.Kind()
	e.chooseLanes(&v, e.Result(id), arg(0), arg(1), arg(2), arg(3))
}

func (e *generator) choose(id ssa.ID) {
	if e.Func.TypeOf(id).IsFloating() {
		e.chooseFloating(id)
		return
	}
	t, c, dst, ifTrue, ifFalse := e.Func.TypeOf(id), e.compare(id), e.Result(id), e.Arg(id, 2), e.Arg(id, 3)
	one, trueIsSmall := e.SmallConstant(ifTrue)
	zero, falseIsSmall := e.SmallConstant(ifFalse)
	if trueIsSmall && falseIsSmall && one|zero == 1 && one != zero {
		e.SetIf(c^condition(zero), dst)
		return
	}
	if ifTrue == regalloc.In(dst) || trueIsSmall && ifFalse != regalloc.In(dst) {
		c, ifTrue, ifFalse = c^1, ifFalse, ifTrue
	}
	if ifTrue.Kind == regalloc.Constant {
		e.Move(t, regalloc.In(scratch), ifTrue)
		ifTrue = regalloc.In(scratch)
	}
	e.Move(t, regalloc.In(dst), ifFalse)
	e.MoveIf(c, emit.SizeOf(t), dst, e.Operand(ifTrue))
}
