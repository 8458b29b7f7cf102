package arm64

import (
	"math"
	"math/bits"

	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// integer emits an operation on ints or longs. Its result may share a register with any argument. The processor
// divides, and takes the counts of shifts, as Java does.
func (e *generator) integer(id ssa.ID) {
	v := e.Func.Value(id)
	s, dst, x := emit.SizeOf(e.Func.TypeOf(e.Func.Arg(id, 0))), e.Result(id), e.Arg(id, 0).Reg()
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor:
		e.combine([...]opcode{ssa.Add: opAdd, ssa.Sub: opSub, ssa.And: opAnd, ssa.Or: opOrr, ssa.Xor: opEor}[v.Op], dst, id)
	case ssa.Mul:
		if n, ok := e.constant(e.Arg(id, 1)); ok && n > 1 && (n-1)&(n-2) == 0 {
			e.general(opAdd.shifted(emit.Shl, uint8(bits.TrailingZeros64(uint64(n-1)))), s, dst, x, x)
		} else {
			e.general(opMul, s, dst, x, e.register(id, 1, temp))
		}
	case ssa.Div:
		e.general(opSdiv, s, dst, x, e.register(id, 1, temp))
	case ssa.Rem:
		y := e.register(id, 1, temp)
		e.general(opSdiv, s, scratch, x, y)
		e.general(opMsub.plus(x), s, dst, scratch, y)
	case ssa.MulHigh:
		e.multiplyHigh(id, opSmull, opSmulh)
	case ssa.MulHighUnsigned:
		e.multiplyHigh(id, opUmull, opUmulh)
	case ssa.Shl, ssa.Shr, ssa.ShrUnsigned, ssa.RotateLeft:
		e.shiftValue(id)
	case ssa.Neg:
		e.general(opSub, s, dst, zero, x)
	case ssa.PopCount:
		e.copy(s, floatScratch, x)
		e.registers(opCountBits, floatScratch, floatScratch, none)
		e.registers(opSumBytes, floatScratch, floatScratch, none)
		e.copy(bits32, dst, floatScratch)
	case ssa.LeadingZeros:
		e.general(opClz, s, dst, x, none)
	case ssa.TrailingZeros:
		e.general(opRbit, s, dst, x, none)
		e.general(opClz, s, dst, dst, none)
	case ssa.ReverseBytes:
		e.general(opRev|isWide(s)<<10, s, dst, x, none)
	case ssa.Convert:
		if v.Type == ssa.Long {
			e.extend(true, bits64, bits32, dst, x)
		} else {
			e.copy(bits32, dst, x)
		}
	case ssa.ZeroExtend, ssa.Reinterpret:
		e.Move(ssa.Int, regalloc.In(dst), regalloc.In(x))
	case ssa.Narrow:
		e.LoadKind(v.Kind, dst, emit.In(x))
	case ssa.Compare:
		e.combine(opSubs, zero, id)
		e.sign(dst, emit.Greater, emit.Less)
	default:
		panic("no code for " + e.Func.Describe(id))
	}
}

// sign sets dst to 1, -1 or 0 by the flags.
func (a *assembler) sign(dst reg, plus, minus condition) {
	a.SetIf(plus, dst)
	a.general(opCsinv.when(minus.Is(false)), bits32, dst, dst, zero)
}

func (e *generator) multiplyHigh(id ssa.ID, ofInts, ofLongs opcode) {
	dst, x, y := e.Result(id), e.Arg(id, 0).Reg(), e.register(id, 1, temp)
	if e.Func.TypeOf(id) == ssa.Long {
		e.registers(ofLongs, dst, x, y)
		return
	}
	e.registers(ofInts, dst, x, y)
	e.ShiftBy(emit.Shr, bits64, dst, 32)
}

func (e *generator) shiftValue(id ssa.ID) {
	v := e.Func.Value(id)
	s, dst, x, y := emit.SizeOf(v.Type), e.Result(id), e.Arg(id, 0).Reg(), e.Arg(id, 1)
	switch n, isConstant := e.constant(y); {
	case isConstant:
		e.shift(emit.ShiftFor(v.Op), s, dst, x, uint8(n))
	case v.Op == ssa.RotateLeft:
		e.general(opSub, bits32, temp, zero, y.Reg())
		e.general(opRorv, s, dst, x, temp)
	default:
		e.general([...]opcode{ssa.Shl: opLslv, ssa.Shr: opAsrv, ssa.ShrUnsigned: opLsrv}[v.Op], s, dst, x, y.Reg())
	}
}

// real emits an operation that takes or yields a float or double. The processor's minimum, maximum and conversion to an
// integer treat NaNs, zeros and overflow as Java does.
func (e *generator) real(id ssa.ID) {
	v, from := e.Func.Value(id), e.Func.TypeOf(e.Func.Arg(id, 0))
	s, dst, x := emit.SizeOf(from), e.Result(id), e.Arg(id, 0).Reg()
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div, ssa.FloatMin, ssa.FloatMax:
		op := [...]opcode{ssa.Add: opFadd, ssa.Sub: opFsub, ssa.Mul: opFmul, ssa.Div: opFdiv, ssa.FloatMin: opFmin, ssa.FloatMax: opFmax}[v.Op]
		e.floating(op, s, dst, x, e.Arg(id, 1).Reg())
	case ssa.Neg, ssa.Abs, ssa.Sqrt:
		e.floating([...]opcode{ssa.Neg: opFneg, ssa.Abs: opFabs, ssa.Sqrt: opFsqrt}[v.Op], s, dst, x, none)
	case ssa.Round:
		op := [...]opcode{ssa.ToNearestEven: opFrintn, ssa.TowardNegative: opFrintm, ssa.TowardPositive: opFrintp}[v.Aux]
		e.floating(op, s, dst, x, none)
	case ssa.Fma:
		e.floating(opFmadd.plus(e.Arg(id, 2).Reg()), s, dst, x, e.Arg(id, 1).Reg())
	case ssa.Rem:
		e.remainder(s, dst, x, e.Arg(id, 1).Reg())
	case ssa.Reinterpret:
		e.copy(s, dst, x)
	case ssa.Compare:
		if e.compareReals(id); v.Aux < 0 {
			e.sign(dst, emit.Greater, emit.Less)
		} else {
			e.sign(dst, emit.Above, emit.Negative)
		}
	default:
		e.convert(from, v.Type, dst, x)
	}
}

func (a *assembler) convert(from, to ssa.Type, dst, x reg) {
	switch {
	case !from.IsFloating():
		a.across(opScvtf, emit.SizeOf(from), emit.SizeOf(to), dst, x)
	case !to.IsFloating():
		a.across(opFcvtzs, emit.SizeOf(to), emit.SizeOf(from), dst, x)
	default:
		a.floating(opFcvt|isWide(emit.SizeOf(to))<<15, emit.SizeOf(from), dst, x, none)
	}
}

// compareReals compares the first two arguments. The second may be the constant zero.
func (e *generator) compareReals(id ssa.ID) {
	s, x, y := emit.SizeOf(e.Func.TypeOf(e.Func.Arg(id, 0))), e.Arg(id, 0).Reg(), e.Arg(id, 1)
	if y.Kind == regalloc.Constant {
		e.floating(opFcmpZero, s, none, x, none)
	} else {
		e.floating(opFcmp, s, none, x, y.Reg())
	}
}

// remainderTemps are no partners, which the allocator could not empty.
func remainderTemps() []reg { return []reg{v6, v6 + 1, v6 + 2} }

// remainder is long division, in digits so short that each quotient is a whole number which the type holds exactly. A
// quotient can then be too great only by one, and a fused multiplication gives what is left without rounding.
func (a *assembler) remainder(s size, dst, x, y reg) {
	temps := remainderTemps()
	rest, divisor, scaled, base, digit := temps[0], temps[1], temps[2], floatTemp, floatScratch
	radix := int64(math.Float32bits(1 << 20))
	if s == bits64 {
		radix = int64(math.Float64bits(1 << 48))
	}
	divide, done := a.NewLabel(), a.NewLabel()
	a.floating(opFabs, s, rest, x, none)
	a.floating(opFabs, s, divisor, y, none)
	a.floating(opFcmp, s, none, rest, divisor)
	a.JumpIf(emit.Negative, done)
	a.LoadImmediate(s, temp, radix)
	a.copy(s, base, temp)
	a.copy(s, digit, divisor)

	scaleUp := a.Here()
	a.copy(s, scaled, digit)
	a.floating(opFmul, s, digit, scaled, base)
	a.floating(opFcmpZero, s, none, digit, none)
	a.JumpIf(emit.Equal, divide) // which gives a NaN, as it does for an infinite dividend
	a.floating(opFcmp, s, none, digit, rest)
	a.JumpIf(emit.Negative, scaleUp)

	a.Bind(divide)
	a.floating(opFdiv, s, digit, rest, scaled)
	a.floating(opFrintz, s, digit, digit, none)
	a.floating(opFmsub.plus(rest), s, rest, digit, scaled)
	a.floating(opFadd, s, digit, rest, scaled)
	a.floating(opFcmpZero, s, none, rest, none)
	a.floating(opFcsel.when(emit.Negative), s, rest, digit, rest)
	a.floating(opFcmp, s, none, scaled, divisor)
	a.JumpIf(emit.LessEq, done)
	a.floating(opFdiv, s, scaled, scaled, base)
	a.Jump(divide)

	a.Bind(done)
	a.copy(s, temp, x)
	a.Test(s, temp)
	a.floating(opFneg, s, digit, rest, none)
	a.floating(opFcsel.when(emit.Negative), s, dst, digit, rest)
}
