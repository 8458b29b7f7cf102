package amd64

import (
	"encoding/binary"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Vectors is the ssa.VectorUnit of a processor. Only the first sixteen registers are used, and one mask register.
type Vectors struct{ AVX512 bool }

// Size implements ssa.VectorUnit.
func (u Vectors) Size() int {
	if u.AVX512 {
		return zmmSize
	}
	return ymmSize
}

// Saturates implements ssa.VectorUnit.
func (Vectors) Saturates() bool { return false }

// Supports implements ssa.VectorUnit.
func (u Vectors) Supports(v ssa.Value, arguments int) bool {
	switch v.Op {
	case ssa.Phi, ssa.Load, ssa.Broadcast, ssa.LaneSteps, ssa.LanePowers, ssa.Half, ssa.Select:
		return true
	case ssa.Store:
		return v.Kind.Size() >= cf.Int.Size() || arguments < maskedStoreArguments
	}
	op := laneOpcode(&v, arguments)
	return op != 0 && (u.AVX512 || op&evexOnly == 0) || isTruncation(&v)
}

const (
	xmmSize, ymmSize, zmmSize = 16, 32, 64

	evexOnly   opcode = 1 << 25
	wide       opcode = 1 << 26 // sets the W bit
	packed0F          = prefix66 | escape0F
	packed0F38        = prefix66 | escape0F38
	packed0F3A        = prefix66 | escape0F3A

	maskRegister reg = 1

	maskedStoreArguments = 4
)

// evex emits an AVX-512 instruction. Memory must be a whole vector. mask is a mask register, or zero for none.
func (a *assembler) evex(size int, op opcode, r, extra reg, rm operand, mask reg) {
	var w byte
	if op&wide != 0 {
		w = 0x80
	}
	a.Bytes(0x62, ^extensions(r, rm)<<5|0x10|byte(op>>8&3), w|^byte(extra)&15<<3|4|byte(op>>16&3),
		byte(size/ymmSize)<<5|8|byte(mask), byte(op))
	// A short displacement counts whole vectors.
	switch disp := rm.Disp; {
	case rm.Mode != emit.Indirect:
		a.modRM(r, rm)
	case int(disp)%size == 0 && fitsInt8(int64(int(disp)/size)):
		rm.Disp /= int32(size)
		a.modRM(r, rm)
	default:
		rm.Disp = 1 << 16
		a.modRM(r, rm)
		binary.LittleEndian.PutUint32(a.Code[len(a.Code)-4:], uint32(disp))
	}
}

// lanes emits an instruction on vectors of a size in bytes, in the shortest encoding that has it.
func (a *assembler) lanes(size int, op opcode, r, extra reg, rm operand) {
	if size == zmmSize || op&evexOnly != 0 {
		a.evex(size, op, r, extra, rm, 0)
		return
	}
	if size == ymmSize {
		op |= ymm
	}
	if op&wide != 0 {
		a.vex(bits64, op, r, extra, rm)
	} else {
		a.vex(bits32, op, r, extra, rm)
	}
}

// forLanes picks the opcode for a kind of lane. floats is that for floats, from which that for doubles follows.
func forLanes(lane cf.Kind, bytes, shorts, ints, longs, floats opcode) opcode {
	switch {
	case lane == cf.Float:
		return floats
	case lane == cf.Double && floats != 0:
		return floats | prefix66 | wide
	case lane == cf.Long && longs != 0:
		return longs | wide
	}
	return [...]opcode{1: bytes, 2: shorts, 4: ints, 8: 0}[lane.Size()]
}

// laneOpcode returns the one instruction that carries out an operation, or zero.
func laneOpcode(v *ssa.Value, arguments int) opcode {
	const p, q = packed0F, packed0F38
	if v.Op >= ssa.Shl && v.Op <= ssa.ShrUnsigned && arguments == 1 {
		if v.Op == ssa.Shr {
			return forLanes(v.Kind, 0, p|0x71, p|0x72, p|0x72|evexOnly, 0)
		}
		return forLanes(v.Kind, 0, p|0x71, p|0x72, p|0x73, 0)
	}
	switch v.Op {
	case ssa.Add:
		return forLanes(v.Kind, p|0xFC, p|0xFD, p|0xFE, p|0xD4, vAdd)
	case ssa.Sub:
		return forLanes(v.Kind, p|0xF8, p|0xF9, p|0xFA, p|0xFB, vSub)
	case ssa.Mul:
		return forLanes(v.Kind, 0, p|0xD5, q|0x40, q|0x40|evexOnly, vMul)
	case ssa.MulHalves:
		return p | 0xF4 | wide
	case ssa.Div:
		return forLanes(v.Kind, 0, 0, 0, 0, vDiv)
	case ssa.Sqrt:
		return forLanes(v.Kind, 0, 0, 0, 0, vSqrt)
	case ssa.Round:
		return forLanes(v.Kind, 0, 0, 0, 0, packed0F3A|0x08|opcode(v.Kind.Size()/8))
	case ssa.Fma:
		return forLanes(v.Kind, 0, 0, 0, 0, q|0xB8)
	case ssa.And:
		return p | 0xDB
	case ssa.Or:
		return p | 0xEB
	case ssa.Xor:
		return p | 0xEF
	case ssa.Shl:
		return forLanes(v.Kind, 0, 0, q|0x47, q|0x47, 0)
	case ssa.Shr:
		return forLanes(v.Kind, 0, 0, q|0x46, q|0x46|evexOnly, 0)
	case ssa.ShrUnsigned:
		return forLanes(v.Kind, 0, 0, q|0x45, q|0x45, 0)
	case ssa.Min:
		return forLanes(v.Kind, 0, 0, q|0x39, q|0x39|evexOnly, 0)
	case ssa.Max:
		return forLanes(v.Kind, 0, 0, q|0x3D, q|0x3D|evexOnly, 0)
	case ssa.PopCount:
		return forLanes(v.Kind, 0, 0, q|0x55|evexOnly, q|0x55|evexOnly, 0)
	case ssa.ZeroExtend:
		return q | 0x35
	case ssa.Convert:
		return conversionOpcode(cf.Kind(v.Aux), v.Kind)
	}
	return 0
}

func conversionOpcode(from, to cf.Kind) opcode {
	const extend, withoutSign = packed0F38 | 0x20, 0x10
	type pair struct{ from, to cf.Kind }
	switch (pair{from, to}) {
	case pair{cf.Byte, cf.Short}:
		return extend
	case pair{cf.Boolean, cf.Short}:
		return extend | withoutSign
	case pair{cf.Byte, cf.Int}:
		return extend | 1
	case pair{cf.Boolean, cf.Int}:
		return extend | withoutSign | 1
	case pair{cf.Short, cf.Int}:
		return extend | 3
	case pair{cf.Char, cf.Int}:
		return extend | withoutSign | 3
	case pair{cf.Int, cf.Long}:
		return extend | 5
	case pair{cf.Int, cf.Float}:
		return escape0F | 0x5B
	case pair{cf.Long, cf.Float}:
		return escape0F | 0x5B | wide | evexOnly
	case pair{cf.Int, cf.Double}:
		return prefixF3 | escape0F | 0xE6
	case pair{cf.Long, cf.Double}:
		return prefixF3 | escape0F | 0xE6 | wide | evexOnly
	case pair{cf.Float, cf.Double}:
		return vResize
	case pair{cf.Double, cf.Float}:
		return prefix66 | vResize | wide
	case pair{cf.Float, cf.Int}:
		return prefixF3 | escape0F | 0x5B
	case pair{cf.Double, cf.Int}:
		return packed0F | 0xE6 | wide
	case pair{cf.Float, cf.Long}:
		return packed0F | 0x7A | evexOnly
	case pair{cf.Double, cf.Long}:
		return packed0F | 0x7A | wide | evexOnly
	}
	return 0
}

func isTruncation(v *ssa.Value) bool {
	from := cf.Kind(v.Aux)
	return v.Op == ssa.Convert && !ssa.TypeFor(from).IsFloating() && !ssa.TypeFor(v.Kind).IsFloating() && from.Size() == 2*v.Kind.Size()
}

// vector emits an operation that takes or yields a vector. All its arguments are in registers.
func (e *generator) vector(id ssa.ID) {
	v, dst := e.Func.Value(id), e.Result(id)
	arg := func(i int) reg { return e.Arg(id, i).Reg() }
	size := e.Func.LargestVector(id)
	switch op := laneOpcode(v, int(v.Args.Len)); {
	case v.Op == ssa.Load:
		e.loadLanes(size, dst, e.Address(id))
	case v.Op == ssa.Store && v.Args.Len == maskedStoreArguments:
		e.storeMasked(size, e.Address(id), arg(2), arg(3))
	case v.Op == ssa.AnyLane:
		e.anyLane(size, dst, arg(0))
	case v.Op == ssa.Store:
		e.storeLanes(size, e.Address(id), arg(2))
	case v.Op == ssa.Broadcast:
		e.broadcast(size, v.Kind, dst, arg(0))
	case v.Op == ssa.LaneSteps, v.Op == ssa.LanePowers:
		e.loadLanes(size, dst, emit.AtLabel(e.LaneConstants(id)))
	case v.Op == ssa.Half && v.Aux == 0:
		e.Move(v.Type, regalloc.In(dst), e.Arg(id, 0))
	case v.Op == ssa.Half:
		e.upperHalf(size, dst, arg(0))
	case v.Op == ssa.FirstLane:
		e.Move(v.Type, regalloc.In(dst), e.Arg(id, 0))
	case v.Op == ssa.Round:
		e.lanes(size, op, dst, unused, in(arg(0)))
		e.Bytes(byte(v.Aux) | roundQuietly)
	case v.Op == ssa.Select:
		e.chooseLanes(v, dst, arg(0), arg(1), arg(2), arg(3))
	case isTruncation(v):
		e.truncate(size, cf.Kind(v.Aux), dst, arg(0))
	case v.Op == ssa.Fma:
		e.Move(v.Type, regalloc.In(dst), e.Arg(id, 2))
		e.lanes(size, op, dst, arg(0), in(arg(1)))
	case v.Args.Len == 2:
		e.lanes(size, op, dst, arg(0), in(arg(1)))
	case v.Op >= ssa.Shl && v.Op <= ssa.ShrUnsigned:
		e.shiftLanes(size, v.Op, v.Kind, dst, arg(0), uint8(v.Aux))
	default:
		e.lanes(size, op, dst, unused, in(arg(0)))
	}
}

// partSize is the operand size that moves a vector smaller than a register.
func partSize(bytes int) size {
	if bytes == ssa.MinVectorSize {
		return bits32
	}
	return bits64
}

func (a *assembler) loadLanes(size int, dst reg, src operand) {
	if size < xmmSize {
		a.vex(partSize(size), vFromBits, dst, unused, src)
	} else {
		a.lanes(size, vLoad, dst, unused, src)
	}
}

func (a *assembler) storeLanes(size int, dst operand, src reg) {
	if size < xmmSize {
		a.vex(partSize(size), vToBits, src, unused, dst)
	} else {
		a.lanes(size, vStore, src, unused, dst)
	}
}

// loadMask sets the mask register from the ints of a mask.
func (a *assembler) loadMask(mask reg) {
	a.lanes(zmmSize, packed0F38|0x27, maskRegister, mask, in(mask))
}

func (a *assembler) storeMasked(size int, dst operand, src, mask reg) {
	if size == zmmSize {
		a.loadMask(mask)
		a.evex(size, vStore, src, unused, dst, maskRegister)
	} else {
		a.lanes(size, packed0F38|0x8E, src, mask, dst)
	}
}

func (a *assembler) anyLane(size int, dst, mask reg) {
	const fromMaskRegister = escape0F | 0x93
	if size == zmmSize {
		a.loadMask(mask)
		a.vex(bits32, fromMaskRegister, dst, unused, in(maskRegister))
	} else {
		a.lanes(size, vPmovmskb, dst, unused, in(mask))
	}
}

func (e *generator) LoadVector(size int, dst reg, src operand) {
	if src.Mode == emit.Direct {
		e.lanes(size, vMovaps, dst, unused, src)
	} else {
		e.loadLanes(size, dst, src)
	}
}

func (e *generator) StoreVector(size int, dst operand, src reg) { e.storeLanes(size, dst, src) }

func (a *assembler) broadcast(size int, lane cf.Kind, dst, src reg) {
	if src < xmm0 {
		a.vex(bits64, vFromBits, dst, unused, in(src))
		src = dst
	}
	op := packed0F38 | [...]opcode{1: 0x78, 2: 0x79, 4: 0x58, 8: 0x59}[lane.Size()]
	if size == zmmSize && lane.Size() == 8 {
		op |= wide
	}
	a.lanes(size, op, dst, unused, in(src))
}

func (a *assembler) upperHalf(size int, dst, src reg) {
	const shiftBytesRight = 3
	switch size {
	case zmmSize:
		a.lanes(size, packed0F3A|0x3B|wide, src, unused, in(dst))
		a.Bytes(1)
	case ymmSize:
		a.lanes(size, packed0F3A|0x39, src, unused, in(dst))
		a.Bytes(1)
	default:
		a.lanes(size, packed0F|0x73, shiftBytesRight, dst, in(src))
		a.Bytes(byte(size / 2))
	}
}

func (a *assembler) shiftLanes(size int, op ssa.Op, lane cf.Kind, dst, src reg, count uint8) {
	digit := [...]reg{ssa.Shl: 6, ssa.Shr: 4, ssa.ShrUnsigned: 2}[op]
	a.lanes(size, laneOpcode(&ssa.Value{Op: op, Kind: lane}, 1), digit, dst, in(src))
	a.Bytes(count)
}

// truncate keeps the lower half of each integer.
func (a *assembler) truncate(size int, from cf.Kind, dst, src reg) {
	if size == zmmSize {
		a.lanes(size, prefixF3|escape0F38|[...]opcode{2: 0x30, 4: 0x33, 8: 0x35}[from.Size()], src, unused, in(dst))
		return
	}
	if from != cf.Long { // packing saturates, so make each lane fit first
		half := uint8(from.Size() * 4)
		a.shiftLanes(size, ssa.Shl, from, dst, src, half)
		a.shiftLanes(size, ssa.Shr, from, dst, dst, half)
		src = dst
	}
	upper := src
	if size == ymmSize {
		upper = floatScratch
		a.upperHalf(size, upper, src)
	}
	const shuffle, evenLanes = escape0F | 0xC6, 0x88
	a.lanes(xmmSize, forLanes(from, 0, packed0F|0x63, packed0F|0x6B, shuffle, 0), dst, src, in(upper))
	if from == cf.Long {
		a.Bytes(evenLanes)
	}
}

func (a *assembler) chooseLanes(v *ssa.Value, dst, x, y, ifTrue, ifFalse reg) {
	size, mask, cond := v.Type.VectorSize(), floatScratch, v.Cond
	if size == zmmSize {
		mask = maskRegister
	}
	if ssa.TypeFor(v.Kind).IsFloating() {
		a.lanes(size, forLanes(v.Kind, 0, 0, 0, 0, vCompare), mask, x, in(y))
		a.Bytes([...]byte{
			ssa.Eq: 0, ssa.Ne: 4, ssa.Lt: 1, ssa.Le: 2, ssa.Ge: 13, ssa.Gt: 14,
			ssa.Below: 9, ssa.BelowEq: 10, ssa.AboveEq: 5, ssa.Above: 6,
		}[cond])
	} else { // the only comparisons are equal and greater
		if cond == ssa.Ne || cond == ssa.Le || cond == ssa.Ge {
			cond, ifTrue, ifFalse = cond.Negated(ssa.Int), ifFalse, ifTrue
		}
		if cond == ssa.Lt {
			x, y = y, x
		}
		op := forLanes(v.Kind, 0, 0, packed0F|0x66, packed0F38|0x37, 0)
		if cond == ssa.Eq {
			op = forLanes(v.Kind, 0, 0, packed0F|0x76, packed0F38|0x29, 0)
		}
		a.lanes(size, op, mask, x, in(y))
	}
	if size == zmmSize {
		const blend = packed0F38 | 0x64
		a.evex(size, forLanes(v.Kind, 0, 0, blend, blend, blend), dst, ifFalse, in(ifTrue), mask)
	} else {
		a.lanes(size, packed0F3A|0x4C, dst, ifFalse, in(ifTrue))
		a.Bytes(byte(mask) << 4)
	}
}
