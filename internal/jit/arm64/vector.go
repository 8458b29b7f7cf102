package arm64

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The widest vectors of a loop take two registers: the one that is allocated, and its partner. So one instruction loads
// or stores both, the loop's own work is shared among twice as many lanes, a reduction has two chains to overlap, and
// four longs fit. What lies beyond a vector that is smaller than a register means nothing.

const pairSize = 2 * vectorSize

// partner returns the register that has the upper half of a pair.
func partner(r reg) reg {
	if r == floatScratch {
		return floatTemp
	}
	return r + (floatTemp-v0)/2
}

// neon is the ssa.VectorUnit. It has no masked stores, and leaves products of longs to the scalar code, which is faster.
type neon struct{}

// Vectors implements emit.Target.
func (Target) Vectors() ssa.VectorUnit { return neon{} }

func (neon) Size() int       { return pairSize }
func (neon) Saturates() bool { return true }

func (neon) Supports(v ssa.Value, arguments int) bool {
	switch v.Op {
	case ssa.Phi, ssa.Load, ssa.Broadcast, ssa.LaneSteps, ssa.LanePowers, ssa.Half, ssa.Select, ssa.ZeroExtend, ssa.PopCount,
		ssa.Shl, ssa.Shr, ssa.ShrUnsigned, ssa.ReverseBytes:
		return true
	case ssa.Store:
		return arguments == 3
	case ssa.Convert: // by way of a double, it would be rounded twice
		return cf.Kind(v.Aux) != cf.Long || v.Kind != cf.Float
	}
	return laneOpcode(&v) != 0
}

func isReal(lane cf.Kind) bool { return ssa.TypeFor(lane).IsFloating() }

// laneOpcode returns the one instruction that carries out an operation, complete with its size, or zero.
func laneOpcode(v *ssa.Value) opcode {
	either := func(integers, reals opcode) opcode {
		switch s := emit.SizeIn(v.Kind); {
		case isReal(v.Kind) && reals != 0:
			return reals | isWide(s)<<22
		case !isReal(v.Kind) && integers != 0 && (s < bits64 || integers == vAdd || integers == vSub):
			return integers | opcode(s)<<22
		}
		return 0
	}
	switch v.Op {
	case ssa.And, ssa.Or, ssa.Xor:
		return [...]opcode{ssa.And: vAnd, ssa.Or: vOrr, ssa.Xor: vEor}[v.Op]
	case ssa.Add:
		return either(vAdd, vFadd)
	case ssa.Sub:
		return either(vSub, vFsub)
	case ssa.Mul:
		return either(vMul, vFmul)
	case ssa.Min, ssa.FloatMin:
		return either(vSmin, vFmin)
	case ssa.Max, ssa.FloatMax:
		return either(vSmax, vFmax)
	case ssa.Div:
		return either(0, vFdiv)
	case ssa.Sqrt:
		return either(0, vFsqrt)
	case ssa.Fma:
		return either(0, vFmla)
	case ssa.Round:
		return either(0, [...]opcode{ssa.ToNearestEven: vFrintn, ssa.TowardNegative: vFrintm, ssa.TowardPositive: vFrintp}[v.Aux])
	}
	return 0
}

// vector emits an operation that takes or yields a vector. All its arguments are in registers.
func (e *generator) vector(id ssa.ID) {
	v, dst, bytes := e.Func.Value(id), e.Result(id), e.Func.LargestVector(id)
	var args [4]reg
	for i := range e.Func.Args(id) {
		if l := e.Arg(id, i); l.Kind == regalloc.Register {
			args[i] = l.Reg()
		}
	}
	switch x := args[0]; v.Op {
	case ssa.Load:
		e.LoadVector(bytes, dst, e.Address(id))
	case ssa.Store:
		e.StoreVector(bytes, e.Address(id), args[2])
	case ssa.LaneSteps, ssa.LanePowers:
		e.LoadVector(bytes, dst, emit.AtLabel(e.LaneConstants(id)))
	case ssa.Broadcast:
		if e.spread(emit.SizeIn(v.Kind), dst, x); bytes == pairSize {
			e.copy(bits128, partner(dst), dst)
		}
	case ssa.FirstLane, ssa.Half:
		switch {
		case v.Aux == 0:
			e.Move(v.Type, regalloc.In(dst), regalloc.In(x))
		case bytes == pairSize:
			e.copy(bits128, dst, partner(x))
		default:
			e.extract(dst, x, x, bytes/2)
		}
	case ssa.AnyLane:
		e.anyLane(bytes, dst, x)
	case ssa.ZeroExtend:
		e.widenLanes(false, bits32, bytes, dst, x)
	case ssa.Convert:
		e.convertLanes(cf.Kind(v.Aux), v.Kind, bytes, dst, x)
	default:
		if e.eachLane(v, dst, args); bytes == pairSize {
			for i := range e.Func.Args(id) {
				args[i] = partner(args[i])
			}
			e.eachLane(v, partner(dst), args)
		}
	}
}

// sizeOfBytes returns the size of an access to a vector that fits in a register.
func sizeOfBytes(bytes int) size { return bits32 + size(bytes/8) }

func (a *assembler) LoadVector(bytes int, dst reg, src operand) {
	switch {
	case src.Mode == emit.Direct:
		if a.copy(bits128, dst, src.Base); bytes == pairSize {
			a.copy(bits128, partner(dst), partner(src.Base))
		}
	case bytes == pairSize:
		a.transferPair(opLdp, dst, partner(dst), src)
	default:
		a.Load(sizeOfBytes(bytes), dst, src)
	}
}

func (a *assembler) StoreVector(bytes int, dst operand, src reg) {
	if bytes == pairSize {
		a.transferPair(opStp, src, partner(src), dst)
	} else {
		a.Store(sizeOfBytes(bytes), dst, src)
	}
}

// anyLane takes a mask of four ints or eight.
func (a *assembler) anyLane(bytes int, dst, mask reg) {
	if bytes == pairSize {
		a.registers(vOrr, floatScratch, mask, partner(mask))
		mask = floatScratch
	}
	a.lanes(vUmaxv, bits32, floatScratch, mask, none)
	a.copy(bits32, dst, floatScratch)
}

// eachLane emits, for one register, an operation that keeps lanes where they are. A missing argument is none.
func (a *assembler) eachLane(v *ssa.Value, dst reg, args [4]reg) {
	switch s, x, y := emit.SizeIn(v.Kind), args[0], args[1]; v.Op {
	case ssa.Select:
		a.chooseLanes(v, dst, x, y, args[2], args[3])
	case ssa.Shl, ssa.Shr, ssa.ShrUnsigned:
		if y == none {
			a.shiftByConstant(v.Op, s, dst, x, uint8(v.Aux))
		} else {
			a.shiftByLanes(v.Op, s, dst, x, y)
		}
	case ssa.PopCount:
		a.lanes(vCnt, bits8, dst, x, none)
		for part := range s {
			a.lanes(vUaddlp, part, dst, dst, none)
		}
	case ssa.ReverseBytes:
		a.lanes([...]opcode{bits32: vRev32, bits64: vRev64}[s], bits8, dst, x, none)
	case ssa.Fma:
		a.copy(bits128, dst, args[2])
		fallthrough
	default:
		a.registers(laneOpcode(v), dst, x, y)
	}
}

// shiftByConstant may be given all the bits of a lane to shift right by, and more to the left if ints have narrow lanes.
func (a *assembler) shiftByConstant(op ssa.Op, s size, dst, x reg, count uint8) {
	switch {
	case count == 0:
		a.copy(bits128, dst, x)
	case op == ssa.Shl && count >= 8<<s:
		a.clearVector(dst)
	default:
		a.shiftLanes([...]opcode{ssa.Shl: vShl, ssa.Shr: vSshr, ssa.ShrUnsigned: vUshr}[op], s, dst, x, count)
	}
}

func (a *assembler) shiftByLanes(op ssa.Op, s size, dst, x, counts reg) {
	if op != ssa.Shl {
		a.lanes(vNeg, s, floatScratch, counts, none)
		counts = floatScratch
	}
	a.lanes([...]opcode{ssa.Shl: vUshl, ssa.Shr: vSshl, ssa.ShrUnsigned: vUshl}[op], s, dst, x, counts)
}

// chooseLanes has only comparisons for equal, greater and at least, which are false of a NaN.
func (a *assembler) chooseLanes(v *ssa.Value, dst, x, y, ifTrue, ifFalse reg) {
	s, cond, mask := emit.SizeIn(v.Kind), v.Cond, dst
	if cond == ssa.Ne || cond >= ssa.Below {
		cond, ifTrue, ifFalse = cond.Negated(ssa.TypeFor(v.Kind)), ifFalse, ifTrue
	}
	if cond == ssa.Lt || cond == ssa.Le {
		cond, x, y = cond.Swapped(), y, x
	}
	if dst == ifTrue || dst == ifFalse {
		mask = floatScratch
	}
	if isReal(v.Kind) {
		a.floating([...]opcode{ssa.Eq: vFcmeq, ssa.Ge: vFcmge, ssa.Gt: vFcmgt}[cond], s, mask, x, y)
	} else {
		a.lanes([...]opcode{ssa.Eq: vCmeq, ssa.Ge: vCmge, ssa.Gt: vCmgt}[cond], s, mask, x, y)
	}
	switch dst {
	case ifTrue:
		a.registers(vBif, dst, ifFalse, mask)
	case ifFalse:
		a.registers(vBit, dst, ifTrue, mask)
	default:
		a.registers(vBsl, dst, ifTrue, ifFalse)
	}
}

// eachHalf runs do for the registers of a vector. The partner goes first, so that a result may replace its source.
func eachHalf(bytes int, r reg, do func(r reg, half int)) {
	if bytes == pairSize {
		do(partner(r), 1)
	}
	do(r, 0)
}

// widenLanes doubles the size of integers, which then fill so many bytes.
func (a *assembler) widenLanes(signed bool, from size, bytes int, dst, x reg) {
	eachHalf(bytes, dst, func(dst reg, half int) { a.widen(signed, from, dst, x, half) })
}

// convertLanes takes the size of the larger vector. Lanes change their kind while they are at their widest.
func (a *assembler) convertLanes(from, to cf.Kind, bytes int, dst, x reg) {
	s, target := emit.SizeIn(from), emit.SizeIn(to)
	for ; s < target; s, x = s+1, dst {
		if isReal(from) {
			eachHalf(bytes, dst, func(dst reg, half int) { a.registers(vFcvtl.ofHalf(half), dst, x, none) })
		} else {
			a.widenLanes(from != cf.Boolean && from != cf.Char, s, bytes>>(target-s-1), dst, x)
		}
	}
	if isReal(from) != isReal(to) {
		op := vScvtf
		if isReal(from) {
			op = vFcvtzs
		}
		if a.floating(op, s, dst, x, none); bytes == pairSize {
			a.floating(op, s, partner(dst), partner(x), none)
		}
		x = dst
	}
	narrow := vSqxtn | opcode(target)<<22
	switch {
	case s == target:
		return
	case isReal(to):
		narrow = vFcvtn
	case !isReal(from) && bytes == pairSize:
		a.lanes(vUzp1, target, dst, x, partner(x))
		return
	case !isReal(from):
		narrow = vXtn | opcode(target)<<22
	}
	if a.registers(narrow, dst, x, none); bytes == pairSize {
		a.registers(narrow.ofHalf(1), dst, partner(x), none)
	}
}
