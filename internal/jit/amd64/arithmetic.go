package amd64

import (
	"math"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// integer emits an operation on ints or longs. Its result may share a register with any argument.
func (e *Emitter) integer(id ssa.ID) {
	v := e.f.Value(id)
	s, dst, x := sizeOf(e.f.TypeOf(e.f.Arg(id, 0))), e.result(id), e.arg(id, 0)
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor:
		e.twoAddress(id)
	case ssa.Div, ssa.Rem:
		e.divide(id)
	case ssa.MulHigh:
		e.move(v.Type, regalloc.In(rax), e.arg(id, 1))
		e.multiplySigned(s, in(x.Reg()))
	case ssa.MulHighUnsigned:
		e.move(v.Type, regalloc.In(rax), e.arg(id, 1))
		e.multiplyWide(s, in(x.Reg()))
	case ssa.Shl, ssa.Shr, ssa.ShrUnsigned, ssa.RotateLeft:
		e.shift(id)
	case ssa.Neg:
		e.move(v.Type, regalloc.In(dst), x)
		e.negate(s, dst)
	case ssa.PopCount:
		e.encode(s, opPopcnt, dst, in(x.Reg()))
	case ssa.LeadingZeros:
		e.encode(s, opLzcnt, dst, in(x.Reg()))
	case ssa.TrailingZeros:
		e.encode(s, opTzcnt, dst, in(x.Reg()))
	case ssa.ReverseBytes:
		e.move(v.Type, regalloc.In(dst), x)
		e.short(s, opBswap, dst)
	case ssa.CompressBits:
		e.vex(s, vPext, dst, x.Reg(), in(e.arg(id, 1).Reg()))
	case ssa.ExpandBits:
		e.vex(s, vPdep, dst, x.Reg(), in(e.arg(id, 1).Reg()))
	case ssa.Convert:
		switch {
		case v.Type == ssa.Long:
			e.encode(bits64, opMovsxd, dst, in(x.Reg()))
		case e.isUpperHalf(e.f.Arg(id, 0)):
			e.move(ssa.Int, regalloc.In(dst), x)
		default:
			e.load(bits32, dst, in(x.Reg()))
		}
	case ssa.ZeroExtend, ssa.Reinterpret:
		e.move(ssa.Int, regalloc.In(dst), x)
	case ssa.Narrow:
		e.loadKind(v.Kind, dst, in(x.Reg()))
	case ssa.Compare:
		e.apply(cmp, s, x.Reg(), in(e.arg(id, 1).Reg()))
		e.sign(dst, greater, less)
	default:
		panic("no code for " + e.f.Describe(id))
	}
}

// isUpperHalf reports whether a long has been shifted down so far that it is an int as it stands.
func (e *Emitter) isUpperHalf(x ssa.ID) bool {
	if e.f.Value(x).Op != ssa.ShrUnsigned {
		return false
	}
	n, ok := e.f.ConstantBits(e.f.Arg(x, 1))
	return ok && n&32 != 0
}

// sign sets dst to 1, -1 or 0 by the flags.
func (e *Emitter) sign(dst reg, plus, minus condition) {
	e.setIf(plus, dst)
	e.setIf(minus, scratch)
	e.apply(sub, bits32, dst, in(scratch))
}

func (e *Emitter) setIf(c condition, dst reg) {
	e.encode(bits8, opSet|opcode(c), 0, in(dst))
	e.encode(bits8, opMovzxB, dst, in(dst))
}

func (e *Emitter) twoAddress(id ssa.ID) {
	v := e.f.Value(id)
	s, dst, x, y := sizeOf(v.Type), e.result(id), e.arg(id, 0), e.arg(id, 1)
	op := [...]arithmetic{ssa.Add: add, ssa.Sub: sub, ssa.And: and, ssa.Or: or, ssa.Xor: xor}[v.Op]
	if n, ok := e.smallConstant(y); ok {
		switch {
		case v.Op == ssa.Mul && (n == 3 || n == 5 || n == 9):
			e.lea(s, dst, indexed(x.Reg(), x.Reg(), [...]uint8{3: 1, 5: 2, 9: 3}[n], 0))
		case v.Op == ssa.Mul:
			e.multiplyBy(s, dst, in(x.Reg()), n)
		case v.Op == ssa.Add && dst != x.Reg():
			e.lea(s, dst, at(x.Reg(), n))
		case v.Op == ssa.And && n == math.MaxUint8:
			e.encode(bits8, opMovzxB, dst, in(x.Reg()))
		default:
			e.move(v.Type, regalloc.In(dst), x)
			e.applyImmediate(op, s, in(dst), n)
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
		e.lea(s, dst, indexed(x.Reg(), y.Reg(), 0, 0))
		return
	}
	e.move(v.Type, regalloc.In(dst), x)
	if v.Op == ssa.Mul {
		e.encode(s, opImul, dst, e.operand(y))
	} else {
		e.apply(op, s, dst, e.operand(y))
	}
}

// divide steers round IDIV for a divisor of -1, since it faults where Java overflows.
func (e *Emitter) divide(id ssa.ID) {
	s, divisor, done := sizeOf(e.f.TypeOf(id)), e.arg(id, 1).Reg(), e.newLabel()
	e.load(s, rax, in(e.arg(id, 0).Reg()))
	e.applyImmediate(cmp, s, in(divisor), -1)
	e.jumpIf(equal, e.addSlowPath(id, done, func(e *Emitter, id ssa.ID) {
		e.negate(sizeOf(e.f.TypeOf(id)), rax)
		e.clear(rdx)
	}))
	e.short(s, 0x99, rax) // CDQ or CQO
	e.divideSigned(s, in(divisor))
	e.bind(done)
}

func (e *Emitter) shift(id ssa.ID) {
	v := e.f.Value(id)
	s, dst, x, y := sizeOf(v.Type), e.result(id), e.arg(id, 0), e.arg(id, 1)
	n, isConstant := e.smallConstant(y)
	switch {
	case isConstant && v.Op == ssa.RotateLeft:
		e.vex(s, vRorx, dst, unused, in(x.Reg()))
		e.bytes(byte(int64(-n) & (v.Type.Bits() - 1)))
	case isConstant:
		e.move(v.Type, regalloc.In(dst), x)
		e.shiftBy([...]shift{ssa.Shl: shl, ssa.Shr: sar, ssa.ShrUnsigned: shr}[v.Op], s, dst, uint8(n))
	case v.Op == ssa.RotateLeft: // the count must be in CL
		e.load(s, scratch, in(x.Reg()))
		e.encode(bits64, opXchg, rcx, in(y.Reg()))
		e.encode(s, 0xD3, reg(rol), in(scratch))
		e.encode(bits64, opXchg, rcx, in(y.Reg()))
		e.load(s, dst, in(scratch))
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
func (e *Emitter) floating(id ssa.ID) {
	v := e.f.Value(id)
	t, dst, x := v.Type, e.result(id), e.arg(id, 0).Reg()
	signBit := int64(1) << (t.Bits() - 1)
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div:
		op := [...]opcode{ssa.Add: vAdd, ssa.Sub: vSub, ssa.Mul: vMul, ssa.Div: vDiv}[v.Op]
		e.vex(bits32, scalar(t, op), dst, x, e.operand(e.arg(id, 1)))
	case ssa.Rem:
		e.remainder(t, dst, x, e.arg(id, 1).Reg())
	case ssa.Neg:
		e.vex(bits32, vXor, dst, x, e.literal(signBit))
	case ssa.Abs:
		e.vex(bits32, vAnd, dst, x, e.literal(^signBit))
	case ssa.FloatMin, ssa.FloatMax:
		e.extremum(id)
	case ssa.Sqrt:
		e.vex(bits32, scalar(t, vSqrt), dst, x, in(x))
	case ssa.Fma:
		e.multiplyAdd(id)
	case ssa.Round:
		e.vex(bits32, vRoundsd, dst, x, in(x))
		e.bytes(byte(v.Aux) | roundQuietly)
	case ssa.Reinterpret:
		e.move(t, regalloc.In(dst), regalloc.In(x))
	case ssa.Compare:
		// Unordered sets "below", so compare in the direction that makes that the result for a NaN.
		from, y := e.f.TypeOf(e.f.Arg(id, 0)), e.arg(id, 1).Reg()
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
func (e *Emitter) multiplyAdd(id ssa.ID) {
	const vFmadd132s, vFmadd213s = vFmadd231s - 0x20, vFmadd231s - 0x10
	t, dst, x, y, z := e.f.TypeOf(id), regalloc.In(e.result(id)), e.arg(id, 0), e.arg(id, 1), e.arg(id, 2)
	if z == dst {
		e.vex(sizeOf(t), vFmadd231s, dst.Reg(), x.Reg(), e.operand(y))
		return
	}
	if y == dst {
		x, y = y, x
	}
	e.move(t, dst, x)
	if y.Kind == regalloc.Register {
		e.vex(sizeOf(t), vFmadd213s, dst.Reg(), y.Reg(), e.operand(z))
		return
	}
	if z.Kind != regalloc.Register {
		e.move(t, regalloc.In(floatScratch), z)
		z = regalloc.In(floatScratch)
	}
	e.vex(sizeOf(t), vFmadd132s, dst.Reg(), z.Reg(), e.operand(y))
}

// extremum uses the processor's minimum or maximum only for distinct numbers, since it differs from Java's on the rest.
func (e *Emitter) extremum(id ssa.ID) {
	t, dst, x, y, done := e.f.TypeOf(id), e.result(id), e.arg(id, 0).Reg(), e.arg(id, 1).Reg(), e.newLabel()
	ofDistinct, ofEqual := vMin, vPor // which picks the zero with the right sign
	if e.f.Value(id).Op == ssa.FloatMax {
		ofDistinct, ofEqual = vMax, vPand
	}
	e.compareFloats(t, x, in(y))
	e.jumpIf(equal, e.addSlowPath(id, done, func(e *Emitter, _ ssa.ID) {
		eitherIsNaN := e.skipIf(unordered)
		e.packed(ofEqual, dst, x, in(y))
		e.jump(done)
		e.land(eitherIsNaN)
		e.vex(bits32, scalar(t, vAdd), dst, x, in(y))
	}))
	e.vex(bits32, scalar(t, ofDistinct), dst, x, in(y))
	e.bind(done)
}

func (e *Emitter) compareFloats(t ssa.Type, x reg, y operand) {
	op := vUcomis
	if t == ssa.Double {
		op |= prefix66
	}
	e.vex(bits32, op, x, unused, y)
}

func (e *Emitter) convert(id ssa.ID) {
	from, to, dst, x := e.f.TypeOf(e.f.Arg(id, 0)), e.f.TypeOf(id), e.result(id), e.arg(id, 0).Reg()
	switch {
	case !from.IsFloating():
		e.vex(bits32, vXor, dst, dst, in(dst)) // or the conversion would wait for the register's last writer
		e.vex(sizeOf(from), scalar(to, vFromInt), dst, dst, in(x))
	case to.IsFloating():
		e.vex(bits32, scalar(from, vResize), dst, x, in(x))
	default:
		// What does not fit converts to the minimum, which alone overflows when one is taken from it.
		e.vex(sizeOf(to), scalar(from, vToInt), dst, unused, in(x))
		e.applyImmediate(cmp, sizeOf(to), in(dst), 1)
		e.slowlyIf(overflow, id, (*Emitter).saturate)
	}
}

// saturate corrects a conversion that gave the minimum: to zero for a NaN, and to the maximum for a positive number.
func (e *Emitter) saturate(id ssa.ID) {
	dst := e.result(id)
	e.compareFloats(e.f.TypeOf(e.f.Arg(id, 0)), e.arg(id, 0).Reg(), e.literal(0))
	notPositive := e.skipIf(belowEq)
	e.not(sizeOf(e.f.TypeOf(id)), dst) // leaves the flags
	e.land(notPositive)
	number := e.skipIf(ordered)
	e.clear(dst)
	e.land(number)
}

// remainder uses the x87 unit, whose partial remainder is exact and truncates as Java's does.
func (e *Emitter) remainder(t ssa.Type, dst, x, y reg) {
	const load, storeAndPop, incomplete = 0, 3, 0x400
	s, temp, x87 := sizeOf(t), at(rsp, -8), opcode(0xD9)
	if t == ssa.Double {
		x87 = 0xDD
	}
	for _, r := range []reg{y, x} {
		e.vex(s, vToBits, r, unused, temp)
		e.encode(bits32, x87, load, temp)
	}
	again := e.here()
	e.bytes(0xD9, 0xF8, 0xDF, 0xE0) // FPREM; FNSTSW AX
	e.testImmediate(bits32, in(rax), incomplete)
	e.jumpIf(notEqual, again)
	e.encode(bits32, x87, storeAndPop, temp)
	e.bytes(0xDD, 0xD8) // FSTP ST0
	e.vex(s, vFromBits, dst, unused, temp)
}

// loadKind reads a value of a kind, widening it as the operand stack does.
func (e *Emitter) loadKind(kind classfile.Kind, dst reg, src operand) {
	s := bits32
	if src.mode == direct {
		s = bits8 // to name any register's low byte
	}
	switch kind {
	case classfile.Boolean:
		e.encode(s, opMovzxB, dst, src)
	case classfile.Byte:
		e.encode(s, opMovsxB, dst, src)
	case classfile.Char:
		e.encode(bits32, opMovzxW, dst, src)
	case classfile.Short:
		e.encode(bits32, opMovsxW, dst, src)
	case classfile.Float, classfile.Double:
		e.vex(bits32, scalar(ssa.TypeFor(kind), vLoad), dst, unused, src)
	default:
		e.load(sizeOf(ssa.TypeFor(kind)), dst, src)
	}
}

// compare sets the flags for the test of a branch, guard or select, and returns the condition that says it holds.
func (e *Emitter) compare(id ssa.ID) condition {
	c, t, x, y := e.f.Value(id).Cond, e.f.TypeOf(e.f.Arg(id, 0)), e.arg(id, 0), e.arg(id, 1)
	switch {
	case c.IsTypeTest():
		e.testType(id)
		return equal ^ condition(c&1)
	case t.IsFloating():
		return e.compareFloating(c, t, x, y)
	}
	s, masks := sizeOf(t), c >= ssa.NoBits
	n, isSmall := e.smallConstant(y)
	if !isSmall && x.Kind != regalloc.Register {
		e.move(t, regalloc.In(scratch), x)
		x = regalloc.In(scratch)
	}
	switch {
	case masks && isSmall:
		e.testImmediate(s, e.operand(x), n)
	case masks:
		e.encode(s, opTest, x.Reg(), e.operand(y))
	case isSmall && n == 0 && x.Kind == regalloc.Register:
		e.test(s, x.Reg())
	case isSmall:
		e.applyImmediate(cmp, s, e.operand(x), n)
	default:
		e.apply(cmp, s, x.Reg(), e.operand(y))
	}
	return [...]condition{equal, notEqual, less, greaterEq, lessEq, greater, below, aboveEq, belowEq, above, equal, notEqual}[c]
}

// compareFloating arranges that one condition is enough. Unordered sets the flags of both "below" and "equal".
func (e *Emitter) compareFloating(c ssa.Cond, t ssa.Type, x, y regalloc.Loc) condition {
	if y.Kind != regalloc.Register && c != ssa.Gt && c != ssa.Ge && c != ssa.Below && c != ssa.BelowEq {
		e.move(t, regalloc.In(floatScratch), y)
		y = regalloc.In(floatScratch)
	}
	switch c {
	case ssa.Eq, ssa.Ne:
		const orderedAndEqual = 0
		e.vex(bits32, scalar(t, vCompare), floatScratch, x.Reg(), in(y.Reg()))
		e.bytes(orderedAndEqual)
		e.vex(bits32, vToBits, floatScratch, unused, in(scratch))
		e.test(bits32, scratch)
		return notEqual ^ condition(c&1)
	case ssa.Lt, ssa.Le, ssa.Above, ssa.AboveEq:
		c, x, y = c.Swapped(), y, x
	}
	e.compareFloats(t, x.Reg(), e.operand(y))
	return [...]condition{ssa.Gt: above, ssa.Ge: aboveEq, ssa.Below: below, ssa.BelowEq: belowEq}[c]
}

// chooseFloating treats its operands as the first lanes of vectors.
func (e *Emitter) chooseFloating(id ssa.ID) {
	const xmmSize = 16
	v, arg := *e.f.Value(id), func(i int) reg { return e.arg(id, i).Reg() }
	v.Type, v.Kind = ssa.VectorOf(xmmSize), v.Type.Kind()
	e.chooseLanes(&v, e.result(id), arg(0), arg(1), arg(2), arg(3))
}

func (e *Emitter) choose(id ssa.ID) {
	if e.f.TypeOf(id).IsFloating() {
		e.chooseFloating(id)
		return
	}
	t, c, dst, ifTrue, ifFalse := e.f.TypeOf(id), e.compare(id), e.result(id), e.arg(id, 2), e.arg(id, 3)
	one, trueIsSmall := e.smallConstant(ifTrue)
	zero, falseIsSmall := e.smallConstant(ifFalse)
	if trueIsSmall && falseIsSmall && one|zero == 1 && one != zero {
		e.setIf(c^condition(zero), dst)
		return
	}
	if ifTrue == regalloc.In(dst) || trueIsSmall && ifFalse != regalloc.In(dst) {
		c, ifTrue, ifFalse = c^1, ifFalse, ifTrue
	}
	if ifTrue.Kind == regalloc.Constant {
		e.move(t, regalloc.In(scratch), ifTrue)
		ifTrue = regalloc.In(scratch)
	}
	e.move(t, regalloc.In(dst), ifFalse)
	e.encode(sizeOf(t), opCmov|opcode(c), dst, e.operand(ifTrue))
}
